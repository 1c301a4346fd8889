#include "compiler/analysis/folding.h"

#include "compiler/ir/walk.h"

enum { UNSURE = MAY_FOLD | MAY_VARY };
// NVRTC inlines a function with no more nodes than this, unless it is told not to.
enum { SURELY_INLINED = 500 };

// A store may be forwarded to a load, and a const table may be read while compiling.
static unsigned loaded(const Folding *folding, Origins origins) {
    bool may_fold = origins & (folding->holding_constants | ORIGIN_MODULE | ORIGIN_UNKNOWN) ||
                    folding->holding_constants & ORIGIN_UNKNOWN;
    return may_fold ? UNSURE : MAY_VARY;
}

static unsigned of_operands(const Folding *folding, const Node *node) {
    // One integer operand can settle the result, as in x * 0.
    bool absorbs = (node->kind == NODE_BINARY || node->kind == NODE_UPDATE) && node->op != OP_ADD &&
                   node->op != OP_SUBTRACT && type_is_integer(RIGHT(node)->type);
    unsigned all = MAY_FOLD, any = 0;
    bool is_absorbed = false;
    LIST_EACH (child, node->children) {
        unsigned knowledge = *child ? knowledge_of(folding, *child) : MAY_FOLD;
        if (folding->is_wary && *child && type_is_integer((*child)->type) && !type_is_integer(node->type) &&
            node->type->kind != TYPE_POINTER)
            knowledge |= MAY_FOLD;
        all &= knowledge, any |= knowledge;
        is_absorbed |= absorbs && (knowledge & UNSURE) == UNSURE;
    }
    return (any & ~(unsigned)MAY_FOLD) |
           (all || is_absorbed || (node->kind == NODE_AGGREGATE && any & MAY_FOLD) ? MAY_FOLD : 0);
}

unsigned knowledge_of(const Folding *folding, const Node *value) {
    Origins origins = place_origins(folding->pointers, value);
    if (origins) return loaded(folding, origins);
    switch (value->kind) {
    case NODE_VARIABLE: return folding->of_variable[value->variable->id];
    case NODE_CALL: return folding->of_result[value->function->id];
    case NODE_ASSIGN:
    case NODE_COMMA: return knowledge_of(folding, RIGHT(value));
    case NODE_SELECT:
        return (knowledge_of(folding, CONDITION(value)) & ~(unsigned)MAY_FOLD) | knowledge_of(folding, THEN(value)) |
               knowledge_of(folding, ELSE(value));
    case NODE_BUILTIN: {
        unsigned effects = builtins[value->builtin].effects;
        if (value->builtin == BUILTIN___kjit_opaque) return knowledge_of(folding, OPERAND(value)) & ~(unsigned)MAY_FOLD;
        if (effects & (EFFECT_ATOMIC | EFFECT_WARP | EFFECT_EXTERNAL | EFFECT_TEXTURE)) return MAY_VARY;
        if (effects & EFFECT_READS) return loaded(folding, pointer_origins(folding->pointers, ARGUMENT(value, 0)));
        return value->children.count ? of_operands(folding, value) : UNSURE;
    }
    default: return of_operands(folding, value);
    }
}

typedef struct {
    Folding folding;
    const Function *function;
    const Node *unrolled_step;
    bool changed;
} Solver;

static void learn(Solver *solver, uint8_t *known, unsigned knowledge) {
    solver->changed |= (knowledge & ~*known) != 0;
    *known |= (uint8_t)knowledge;
}

static void store(Solver *solver, Origins origins, unsigned knowledge) {
    if (!(knowledge & MAY_FOLD)) return;
    solver->changed |= (origins & ~solver->folding.holding_constants) != 0;
    solver->folding.holding_constants |= origins;
}

static void set(Solver *solver, const Variable *variable, unsigned knowledge) {
    learn(solver, &solver->folding.of_variable[variable->id], knowledge);
    if (solver->folding.pointers->uses[variable->id].is_addressed) store(solver, ORIGIN_LOCAL, knowledge);
}

static void follow(void *data, Node *node) {
    Solver *solver = data;
    const Folding *folding = &solver->folding;
    Counting counting;
    // Which value a changing variable has depends on the path taken, unless every variant unrolls its loop.
    if (node->kind == NODE_LOOP && node->unroll == UNROLL_FULLY &&
        loop_counts(node, folding->pointers->uses, &counting) && !(knowledge_of(folding, counting.limit) & MAY_VARY))
        solver->unrolled_step = LOOP_STEP(node);
    if (node->kind == NODE_DECLARE && INITIAL(node)) set(solver, node->variable, knowledge_of(folding, INITIAL(node)));
    if (node_changes_place(node)) {
        Origins origins = place_origins(folding->pointers, TARGET(node));
        const Variable *variable = place_variable(TARGET(node));
        unsigned knowledge = knowledge_of(folding, node) | (node == solver->unrolled_step ? IS_UNROLLED : MAY_VARY);
        if (variable && !origins) set(solver, variable, knowledge);
        store(solver, origins, knowledge);
    }
    if (node->kind == NODE_RETURN && RETURNED(node)) {
        bool is_only_path = CHILD(solver->function->body, solver->function->body->children.count - 1) == node;
        learn(solver, &folding->of_result[solver->function->id],
              knowledge_of(folding, RETURNED(node)) | (is_only_path ? 0 : MAY_VARY));
    }
    for (uint32_t i = 0; node->kind == NODE_CALL && i < node->children.count; i++)
        set(solver, node->function->parameters.items[i], knowledge_of(folding, ARGUMENT(node, i)));
    if (node->kind != NODE_BUILTIN ||
        (builtins[node->builtin].effects & (EFFECT_WRITES | EFFECT_ATOMIC | EFFECT_ASYNC)) != EFFECT_WRITES)
        return;
    LIST_EACH (argument, node->children)
        if ((*argument)->type->kind == TYPE_POINTER)
            store(solver, pointer_origins(folding->pointers, *argument), MAY_FOLD);
}

static bool may_stay_a_call(const Function *function) {
    if (function->is_kernel || function->inlining == INLINE_ALWAYS) return false;
    return function->inlining == INLINE_NEVER || tree_size(function->body) > SURELY_INLINED;
}

Folding folding_of(const Pointers *pointers, const Function *kernel, uint64_t bound, bool is_wary) {
    const Module *module = pointers->module;
    Solver solver = {.folding = {pointers, ARENA_ARRAY(module->arena, uint8_t, module->variables.count),
                                 ARENA_ARRAY(module->arena, uint8_t, module->functions.count), 0, is_wary}};
    LIST_EACH (function, module->functions) {
        if (is_wary && may_stay_a_call(*function)) {
            LIST_EACH (parameter, (*function)->parameters) set(&solver, *parameter, MAY_VARY);
            solver.folding.of_result[(*function)->id] = MAY_VARY;
        }
        for (uint32_t i = 0; (*function)->is_kernel && i < (*function)->parameters.count; i++) {
            const Variable *parameter = (*function)->parameters.items[i];
            bool is_bound = *function == kernel && bound & ORIGIN(i);
            set(&solver, parameter,
                type_is_integer(parameter->type) ? UNSURE | IS_ARGUMENT | (is_bound ? IS_BOUND : 0) : MAY_VARY);
        }
    }
    do {
        solver.changed = false;
        LIST_EACH (function, module->functions) solver.function = *function, walk((*function)->body, follow, &solver);
    } while (solver.changed);
    return solver.folding;
}
