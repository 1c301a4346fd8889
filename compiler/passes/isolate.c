#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

#include <string.h>

Function *variant_kernel(Compilation *compilation) {
    const StringList *names = &compilation->request->kernels;
    LIST_EACH (function, compilation->module->functions)
        if ((*function)->is_kernel && names->count == 1 && strcmp((*function)->name, names->items[0]) == 0 &&
            (*function)->parameters.count <= MAX_ASSUMED_PARAMETERS + 1)
            return *function;
    GIVE_UP(compilation, KJIT_ERROR_INTERNAL, "a bug in kjit: the kernel to specialise is not in the module");
}

typedef struct {
    bool *function_is_used, *variable_is_used;
} Usage;

static void note_usage(void *data, Node *node) {
    Usage *usage = data;
    if (node->kind == NODE_CALL) usage->function_is_used[node->function->id] = true;
    if (node->kind != NODE_VARIABLE || usage->variable_is_used[node->variable->id]) return;
    usage->variable_is_used[node->variable->id] = true;
    walk(node->variable->initial, note_usage, usage);
}

void pass_isolate(Compilation *compilation) {
    Module *module = compilation->module;
    Function *kernel = variant_kernel(compilation);
    Usage usage = {ARENA_ARRAY(module->arena, bool, module->functions.count),
                   ARENA_ARRAY(module->arena, bool, module->variables.count)};
    usage.function_is_used[kernel->id] = true;
    walk_with_callees(module, kernel->body, note_usage, &usage);
    uint32_t kept = 0;
    LIST_EACH (function, module->functions)
        if (usage.function_is_used[(*function)->id])
            (*function)->id = kept, module->functions.items[kept++] = *function;
    module->functions.count = kept;
    kept = 0;
    LIST_EACH (variable, module->variables)
        if ((*variable)->space == SPACE_LOCAL || usage.variable_is_used[(*variable)->id])
            (*variable)->id = kept, module->variables.items[kept++] = *variable;
    module->variables.count = kept;
}
