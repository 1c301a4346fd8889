#include "compiler/passes/passes.h"

enum { MOST_REPORTS = 20 };

typedef struct {
    Compilation *compilation;
    bool *visited; // by function
} Gates;

bool check_feature(Compilation *compilation, FeatureId id, const char *name, Position position) {
    const Feature *feature = &features[id];
    if (feature_available(feature, compilation->target)) return true;
    Buffer reason = {0};
    feature_explain(feature, compilation->target, &reason);
    REPORT_ERROR(compilation, position, "%s %s (feature '%s')", name, buffer_string(&reason), feature->name);
    buffer_free(&reason);
    return false;
}

static void check_builtin(Compilation *compilation, const Builtin *builtin, Position position) {
    const char *name = arena_printf(compilation->arena, "%s%s", scopes[builtin->scope].prefix, builtin->name);
    // The source named what is built on it.
    if (starts_with(name, "__kjit")) name = features[builtin->feature].summary;
    if (check_feature(compilation, builtin->feature, name, position) && builtin->refusal)
        REPORT_ERROR(compilation, position, "%s is not supported: %s", name, builtin->refusal);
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
    LIST_EACH (variable, compilation->module->variables)
        if ((*variable)->is_grid_constant)
            check_feature(compilation, FEATURE_grid_constant, "__grid_constant__", (*variable)->position);
    LIST_EACH (each, compilation->module->functions) {
        const Function *function = *each;
        if (function->needs_cluster)
            check_feature(compilation, FEATURE_clusters, "__cluster_dims__", function->position);
        if (function->is_kernel) check(&gates, function->body, function->position);
    }
}
