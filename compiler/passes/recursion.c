// ptxas (seen in 13.0, from -O1 up) takes a warp to be whole again after a recursive call whose depth differs between
// threads, and then omits the wait before a barrier or shuffle. The hardware does not reunite such a warp. ptxas makes
// no such assumption about a function that may sleep, so each recursive one gets a sleep that all but never runs.
#include "compiler/ir/build.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

typedef enum { UNSEEN, OPEN, CLOSED } Progress;

typedef struct {
    Progress *progress; // by function
    bool *closes_cycle;
} Search;

static void search_from(Search *search, const Function *function);

static void follow_call(void *data, Node *node) {
    Search *search = data;
    if (node->kind != NODE_CALL) return;
    if (search->progress[node->function->id] == OPEN) search->closes_cycle[node->function->id] = true;
    search_from(search, node->function);
}

static void search_from(Search *search, const Function *function) {
    if (search->progress[function->id] != UNSEEN) return;
    search->progress[function->id] = OPEN;
    walk(function->body, follow_call, search);
    search->progress[function->id] = CLOSED;
}

static void add_sleep(Module *module, Function *function) {
    Position at = function->position;
    Node *sleep = build_builtin(module, BUILTIN___nanosleep, type_scalar(module, TYPE_VOID), at);
    node_append(module, sleep, build_zero(module, type_scalar(module, TYPE_UINT), at));
    Node *rarely =
        build_unary(module, OP_NOT, build_builtin(module, BUILTIN_clock, type_scalar(module, TYPE_LONG), at));
    Node *guard = STATEMENT_OF(module, NODE_IF, at, rarely, STATEMENT_OF(module, NODE_BLOCK, at, sleep), NULL);
    function_begin_with(module, function, guard);
}

void pass_recursion(Compilation *compilation) {
    Module *module = compilation->module;
    // Before sm_70 a warp cannot come apart in this way.
    if (!feature_available(&features[FEATURE_nanosleep], compilation->target)) return;
    Search search = {ARENA_ARRAY(module->arena, Progress, module->functions.count),
                     ARENA_ARRAY(module->arena, bool, module->functions.count)};
    LIST_EACH (function, module->functions) search_from(&search, *function);
    LIST_EACH (function, module->functions)
        if (search.closes_cycle[(*function)->id]) add_sleep(module, *function);
}
