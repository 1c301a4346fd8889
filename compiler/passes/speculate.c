// Works out a short sum of products on the right of `&&` or `||` whatever the left says, which saves a loop a branch in
// each turn. NVRTC does that for plain arithmetic, but not once kjit has fixed its rounding.
//
//     while (i < limit && x * x + y * y < 4)        while (i < limit & x * x + y * y < 4)
#include "compiler/ir/build.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

enum { LARGEST_TEST = 16 };

static bool is_fused(const Node *node) { return node->kind == NODE_BUILTIN && node->builtin == BUILTIN_fmaf; }

// Arithmetic on floats in registers is defined for any values.
static bool is_cheap_and_safe(const Node *node) {
    if (node->type->kind != TYPE_FLOAT) return false;
    if (node->kind == NODE_VARIABLE)
        return node->variable->space == SPACE_LOCAL && !(node->variable->qualifiers & QUALIFIER_VOLATILE);
    LIST_EACH (operand, node->children)
        if (!is_cheap_and_safe(*operand)) return false;
    return node->kind == NODE_REAL || node->kind == NODE_UNARY || is_fused(node) ||
           (node->kind == NODE_BINARY && node->op != OP_DIVIDE);
}

static Node *speculate_test(void *data, Node *node) {
    if (node->kind != NODE_BINARY || operator_info[node->op].group != GROUP_LOGIC || has_side_effects(LEFT(node)))
        return node;
    Node *test = RIGHT(node);
    if (test->kind != NODE_BINARY || !is_cheap_and_safe(LEFT(test)) || !is_cheap_and_safe(RIGHT(test))) return node;
    if (tree_size(test) > LARGEST_TEST || !tree_contains(test, is_fused)) return node;
    return build_convert(data, build_binary(data, node->op == OP_AND ? OP_BIT_AND : OP_BIT_OR, LEFT(node), test),
                         node->type);
}

static void speculate_in_loop(void *data, Node *node) {
    if (node->kind == NODE_LOOP) CONDITION(node) = rewrite(CONDITION(node), speculate_test, data);
    if (node->kind == NODE_DO) DO_CONDITION(node) = rewrite(DO_CONDITION(node), speculate_test, data);
}

void pass_speculate(Compilation *compilation) {
    if (compilation->request->fmad != KJIT_FMAD_KJIT) return;
    LIST_EACH (function, compilation->module->functions)
        walk((*function)->body, speculate_in_loop, compilation->module);
}
