// NVRTC treats a value that it knows differently from one that it does not. It works out __expf(2) more exactly than
// the GPU would, and it takes 1 << 32 or x / 0 for code that never runs. So where a variant might know an operand that
// the general kernel does not, the operand is passed through something that no compiler can see into.
//
//     x << count                     x << __kjit_opaque(count)
#include "compiler/passes/veil.h"

#include "compiler/analysis/ranges.h"
#include "compiler/ir/build.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

typedef struct {
    Module *module;
    Folding folding;
    Ranges ranges;
    const Function *kernel; // NULL unless a variant is being made
    bool divides_by_zero;
} Veiler;

enum { ZEROS = 3 }; // in kjit_opaque.cuh

Node *hide_number(Module *module, Node *value, uint32_t index) {
    const Type *type = value->type, *promoted = type_promoted(module, type);
    Node *call = build_builtin(module, BUILTIN___kjit_opaque, promoted, value->position);
    call->constant = index % ZEROS;
    node_append(module, call, build_convert(module, value, promoted));
    return build_convert(module, call, type);
}

void hide_operand(Module *module, Node *operation, uint32_t index) {
    CHILD(operation, index) = hide_number(module, CHILD(operation, index), index);
}

static void veil(const Veiler *v, Node *operation, uint32_t index) {
    const Node *operand = CHILD(operation, index);
    if (type_is_number(operand->type) && folds_in_some_variants(&v->folding, operand))
        hide_operand(v->module, operation, index);
}

static bool may_fold_another_zero(const Veiler *v, const Node *call) {
    if (!builtins[call->builtin].is_extreme || !type_is_real(call->type)) return false;
    LIST_EACH (argument, call->children)
        if (!(knowledge_of(&v->folding, *argument) & MAY_FOLD)) return false;
    return true;
}

static Node *veil_extreme(void *data, Node *node) {
    if (node->kind != NODE_BUILTIN || is_approximate(node) || !may_fold_another_zero(data, node)) return node;
    for (uint32_t i = 0; i < node->children.count; i++) veil(data, node, i);
    return node;
}

static bool may_be_bad_divisor(const Veiler *v, const Node *node) {
    if ((node->op != OP_DIVIDE && node->op != OP_REMAINDER) || !type_is_integer(RIGHT(node)->type)) return false;
    Range divisor = range_of(&v->ranges, RIGHT(node));
    return range_holds(divisor, 0) || range_holds(divisor, -1);
}

static bool is_made_zero(const Veiler *v, const Node *divisor) {
    Range range = range_of(&v->ranges, divisor);
    if (!(knowledge_of(&v->folding, divisor) & IS_BOUND) || !range_holds(range, 0)) return false;
    bool is_zero = range.least == range.most;
    const Assumptions *assumptions = v->ranges.assumptions;
    for (uint32_t i = 0; i < v->kernel->parameters.count; i++)
        is_zero |= assumptions->bound & ORIGIN(i) && !assumptions->of_parameter[i] &&
                   tree_mentions(divisor, v->kernel->parameters.items[i]);
    return is_zero;
}

// From x / n, NVRTC concludes that n is not zero anywhere near. Hiding that would slow the general kernel, and no
// variant can draw the same conclusions, so a launch that makes a divisor zero is left to the general kernel.
static void veil_division(Veiler *v, Node *node) {
    if (!may_be_bad_divisor(v, node)) return;
    v->divides_by_zero |= is_made_zero(v, RIGHT(node));
    unsigned knowledge = knowledge_of(&v->folding, RIGHT(node));
    if (node->kind == NODE_BINARY && knowledge & IS_ARGUMENT && knowledge_of(&v->folding, LEFT(node)) & IS_BOUND)
        veil(v, node, 0);
    if (knowledge & IS_BOUND || !(knowledge & IS_ARGUMENT)) veil(v, node, 1);
}

static void veil_arithmetic(Veiler *v, Node *node) {
    const Type *type = node->kind == NODE_UPDATE ? node->computed : node->type;
    if (type_is_real(type) && type_is_integer(node->type)) veil(v, node, 1);
    if (operator_info[node->op].group == GROUP_SHIFT) {
        Range count = range_of(&v->ranges, RIGHT(node));
        if (count.least < 0 || count.most >= 8 * (__int128)type->size) veil(v, node, 1);
    }
    veil_division(v, node);
}

// An overflow between known values is hidden, so that it goes as in the general kernel. One with unknown data is made
// to wrap, as it does there, which costs nothing.
static Node *veil_overflow(const Veiler *v, Node *node) {
    bool can_overflow = operator_info[node->op].group == GROUP_ARITHMETIC || node->op == OP_SHIFT_LEFT;
    if (!can_overflow || node->op == OP_DIVIDE || !type_is_signed(node->type) || !type_is_integer(LEFT(node)->type) ||
        !(knowledge_of(&v->folding, node) & IS_BOUND) || !may_overflow(&v->ranges, node))
        return node;
    bool is_known = true;
    LIST_EACH (operand, node->children) {
        Range range = range_of(&v->ranges, *operand);
        is_known &= range.most - range.least < (__int128)1 << (8 * node->type->size - 2);
    }
    if (is_known) {
        for (uint32_t i = 0; i < 2; i++)
            if (knowledge_of(&v->folding, CHILD(node, i)) & IS_BOUND) veil(v, node, i);
        return node;
    }
    Node *left = build_convert(v->module, LEFT(node), type_unsigned(v->module, node->type));
    return build_convert(v->module, build_binary(v->module, node->op, left, RIGHT(node)), node->type);
}

// NVRTC makes `x > c ? x : c` a maximum if it knows c, and a maximum picks another of two zeros.
// The general kernel is spared, unless c is a constant there too, or an integer argument chooses the operand: NVRTC
// then knows that it is no NaN.
static Node *veil_comparison(void *data, Node *node) {
    const Veiler *v = data;
    if (node->kind != NODE_BINARY || operator_info[node->op].group != GROUP_COMPARE) return node;
    LIST_EACH (operand, node->children)
        if ((*operand)->kind == NODE_REAL && (*operand)->real != 0) return node;
    for (uint32_t i = 0; i < 2 && type_is_real(CHILD(node, i)->type); i++) {
        bool faces_constant = !(knowledge_of(&v->folding, CHILD(node, !i)) & MAY_VARY);
        if (v->kernel || faces_constant || knowledge_of(&v->folding, CHILD(node, i)) & IS_ARGUMENT) veil(v, node, i);
    }
    return node;
}

// A float that is made of known bits may be a NaN or an infinity, which NVRTC folds in its own way.
static void veil_bits(const Veiler *v, Node *call) {
    if (!type_is_real(call->type)) return;
    for (uint32_t i = 0; i < call->children.count; i++)
        if (type_is_integer(ARGUMENT(call, i)->type)) veil(v, call, i);
}

static Node *veil_undefined(void *data, Node *node) {
    Veiler *v = data;
    if (node->kind == NODE_BINARY || node->kind == NODE_UPDATE) veil_arithmetic(v, node);
    if (node->kind == NODE_BUILTIN && node->builtin != BUILTIN___kjit_opaque && !builtins[node->builtin].effects)
        veil_bits(v, node);
    if (node->kind == NODE_BINARY) return veil_overflow(v, node);
    if (node->kind != NODE_CONVERT) return node;
    const Node *operand = OPERAND(node);
    if (type_is_integer(node->type) && type_is_real(operand->type)) veil(v, node, 0);
    // A float that stays unknown keeps the hardware's NaNs, as in x / n with n = 0.
    if (type_is_real(node->type) && type_is_integer(operand->type)) {
        Range range = range_of(&v->ranges, operand);
        if (range.least == range.most) veil(v, node, 0);
    }
    return node;
}

void pass_veil(Compilation *compilation) {
    static const Assumptions nothing;
    Module *module = compilation->module;
    const Assumptions *assumptions = compilation->request->assumptions;
    if (!assumptions && compilation->request->goal != GOAL_LOAD) return;
    const Function *kernel = assumptions ? variant_kernel(compilation) : NULL;
    const Use *uses = uses_in_module(module);
    Pointers pointers = pointers_of(module, uses);
    uint64_t bound = assumptions ? assumptions->bound : 0;
    Veiler veiler = {.module = module,
                     .folding = folding_of(&pointers, kernel, bound, false),
                     .ranges = ranges_of(module, uses, kernel, assumptions ? assumptions : &nothing),
                     .kernel = kernel};
    // Fast maths gives up equal bits, and is chosen for speed.
    bool keeps_bits = !compilation->request->fast_math;
    compilation->must_keep_loops |= keeps_bits && veil_approximations(module, &veiler.folding, kernel, bound);
    LIST_EACH (function, module->functions) {
        if (keeps_bits) rewrite((*function)->body, veil_extreme, &veiler);
        rewrite((*function)->body, veil_comparison, &veiler);
        if (assumptions) rewrite((*function)->body, veil_undefined, &veiler);
    }
    if (!veiler.divides_by_zero) return;
    NOTE(compilation, "not for a GPU: these arguments make a divisor zero, so the general kernel runs");
    if (compilation->request->goal == GOAL_LOAD) compilation->artifact.lanes = 0;
}
