#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

// Inline PTX is taken to have every other effect. These would put demands on its launch, or add nothing to those.
enum {
    ONLY_OF_BUILTINS =
        EFFECT_COOPERATIVE | EFFECT_GRID_BARRIER | EFFECT_TEXTURE | EFFECT_SURFACE_WRITE | EFFECT_TENSOR_STORE
};

static bool needs_whole_grid(const Node *call) {
    const Type *first = call->children.count ? ARGUMENT(call, 0)->type : NULL;
    bool is_on_grid = first && first->kind == TYPE_OPAQUE && first->opaque == OPAQUE_GRID;
    return call->builtin == BUILTIN_grid_is_valid || (is_on_grid && builtins[call->builtin].effects & EFFECT_BARRIER);
}

static void gather(void *data, Node *node) {
    unsigned *effects = data;
    if (node->kind == NODE_BUILTIN) *effects |= builtins[node->builtin].effects;
    if (node->kind == NODE_BUILTIN && needs_whole_grid(node)) *effects |= EFFECT_GRID_BARRIER;
    if (node->kind == NODE_ASSEMBLY) *effects |= ~(unsigned)ONLY_OF_BUILTINS;
    if (node->kind == NODE_CALL) *effects |= node->function->effects;
    if (node_is_place(node) && place_qualifiers(node) & QUALIFIER_VOLATILE) *effects |= EFFECT_VOLATILE;
}

void pass_effects(Compilation *compilation) {
    const Module *module = compilation->module;
    LIST_EACH (function, module->functions)
        if ((*function)->needs_cluster) (*function)->effects |= EFFECT_CLUSTER;
    // Callees mostly come after their callers, so going backward settles all but recursion in one round.
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = module->functions.count; i--;) {
            Function *function = module->functions.items[i];
            unsigned before = function->effects;
            walk(function->body, gather, &function->effects);
            changed |= function->effects != before;
        }
    }
}
