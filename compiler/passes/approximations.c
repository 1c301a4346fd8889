// The part of the veil that hides the operands of approximate functions. A wrong guess here changes the last bits of a
// valid kernel, so it also allows for what NVRTC learns from tests.
//
//     if (c == n) y = __expf(c);        if (c == n) y = __expf(__kjit_opaque((float)c));
#include "compiler/ir/walk.h"
#include "compiler/passes/veil.h"

#include <math.h>

typedef struct {
    Module *module;
    Folding folding;
    bool pins_floats;     // some test for equality could tell NVRTC a float that varies
    bool needs_unrolling; // for an operand that is left in sight to be a constant
} Veiler;

static bool is_bits_of(const Type *integer, const Type *real) {
    return type_is_integer(integer) && type_is_real(real) && integer->size == real->size;
}

// A test of the integer could then pin down the float.
static bool puns_float(const Node *node) {
    if (node->kind == NODE_MEMBER) return OBJECT(node)->type->is_union && type_is_real(node->type);
    if (node->kind != NODE_CONVERT || node->type->kind != TYPE_POINTER || OPERAND(node)->type->kind != TYPE_POINTER)
        return false;
    const Type *to = node->type->target, *from = OPERAND(node)->type->target;
    return is_bits_of(to, from) || is_bits_of(from, to);
}

// Being equal to zero leaves a float's sign open, and functions of an infinity are exact.
static void note_pinned_float(void *data, Node *node) {
    Veiler *v = data;
    v->pins_floats |= puns_float(node);
    if (node->kind != NODE_BINARY || (node->op != OP_EQUAL && node->op != OP_NOT_EQUAL)) return;
    LIST_EACH (operand, node->children) {
        bool is_harmless = (*operand)->kind == NODE_REAL && ((*operand)->real == 0 || !isfinite((*operand)->real));
        if (!type_is_real((*operand)->type) || is_harmless) return;
    }
    LIST_EACH (operand, node->children) v->pins_floats |= knowledge_of(&v->folding, *operand) & MAY_FOLD;
}

static Node *veil_approximation(void *data, Node *node) {
    const Veiler *v = data;
    for (uint32_t i = 0; is_approximate(node) && i < node->children.count; i++) {
        const Node *operand = ARGUMENT(node, i);
        unsigned knowledge = knowledge_of(&v->folding, operand);
        bool may_fold = knowledge & MAY_FOLD || v->pins_floats || type_is_integer(operand->type);
        if (type_is_number(operand->type) && knowledge & MAY_VARY && may_fold) hide_operand(v->module, node, i);
    }
    return node;
}

static void note_unrolled_operand(void *data, Node *node) {
    Veiler *v = data;
    for (uint32_t i = 0; is_approximate(node) && i < node->children.count; i++) {
        unsigned knowledge = knowledge_of(&v->folding, ARGUMENT(node, i));
        v->needs_unrolling |= knowledge & IS_UNROLLED && !(knowledge & MAY_VARY);
    }
}

bool veil_approximations(Module *module, const Folding *folding, const Function *kernel, uint64_t bound) {
    Veiler v = {.module = module, .folding = *folding};
    bool has_any = false;
    LIST_EACH (function, module->functions) has_any |= tree_contains((*function)->body, is_approximate);
    if (!has_any) return false;
    LIST_EACH (function, module->functions) walk((*function)->body, note_pinned_float, &v);
    v.folding = folding_of(folding->pointers, kernel, bound, true);
    LIST_EACH (function, module->functions) rewrite((*function)->body, veil_approximation, &v);
    if (kernel) walk_with_callees(module, kernel->body, note_unrolled_operand, &v);
    return v.needs_unrolling;
}
