// What the files of the veil share.
#ifndef COMPILER_PASSES_VEIL_H
#define COMPILER_PASSES_VEIL_H

#include "compiler/analysis/folding.h"

// `index` is the place of the value among its operation's operands.
Node *hide_number(Module *module, Node *value, uint32_t index);
void hide_operand(Module *module, Node *operation, uint32_t index);

static inline bool is_approximate(const Node *node) {
    return node->kind == NODE_BUILTIN && builtins[node->builtin].effects & EFFECT_APPROXIMATE;
}

// approximations.c. `kernel` is the variant's, or NULL. Returns whether it is left with an approximate function that
// NVRTC folds only as long as a loop is unrolled.
bool veil_approximations(Module *module, const Folding *folding, const Function *kernel, uint64_t bound);

// For a kernel that is to be fused behind another, once it is veiled. Returns false if a load cannot be hidden.
bool veil_loads(Module *module);

#endif
