#include "compiler/passes/passes.h"

enum { MOST_REPORTS = 20 };

typedef struct {
    Compilation *compilation;
    bool *visited; // by function
} Gates;

static void check_builtin(Compilation *compilation, const Builtin *builtin, Position position) {
    const Feature *feature = &features[builtin->feature];
    const char *prefix = scopes[builtin->scope].prefix;
    if (!feature_available(feature, compilation->target)) {
        Buffer reason = {0};
        feature_explain(feature, compilation->target, &reason);
        REPORT_ERROR(compilation, position, "%s%s %s (feature '%s')", prefix, builtin->name, buffer_string(&reason),
                     feature->name);
        buffer_free(&reason);
    } else if (builtin->refusal) {
        REPORT_ERROR(compilation, position, "%s%s is not supported: %s", prefix, builtin->name, builtin->refusal);
    }
}

// `blamed` is the nearest position in the user's own code, which is where a gate inside kjit's headers is reported.
static void check(Gates *gates, const Node *node, Position blamed) {
    if (!node || gates->compilation->error_count >= MOST_REPORTS) return;
    if (node->position.line && !gates->compilation->module->files.items[node->position.file].is_library)
        blamed = node->position;
    LIST_EACH (child, node->children) check(gates, *child, blamed);
    if (node->kind == NODE_BUILTIN) check_builtin(gates->compilation, &builtins[node->builtin], blamed);
    if (node->kind == NODE_CALL && !gates->visited[node->function->id]) {
        gates->visited[node->function->id] = true;
        check(gates, node->function->body, blamed);
    }
}

void pass_gates(Compilation *compilation) {
    Gates gates = {compilation, ARENA_ARRAY(compilation->arena, bool, compilation->module->functions.count)};
    LIST_EACH (function, compilation->module->functions)
        if ((*function)->is_kernel) check(&gates, (*function)->body, (*function)->position);
}
