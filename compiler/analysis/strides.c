// Sums and products hold modulo the width of their type, so they may wrap. A conversion to another width could then
// part the threads, unless they differ only in bits that are zero in the first.
#include "compiler/analysis/strides.h"

enum { LARGEST = 1 << 20, MOST_STEPS = 400 };

// What a variable that a loop steps is taken to be, while its next value is worked out.
typedef struct Hypothesis {
    const Variable *variable;
    Stride stride;
    const struct Hypothesis *outer;
} Hypothesis;

typedef struct {
    const Variation *variation;
    unsigned axis;
    int64_t count;
    int steps_left;
    const Hypothesis *hypotheses;
} Strider;

static const Stride unknown;

static Stride evaluate(Strider *s, const Node *value);

// The greatest power of two that divides it.
static int64_t power_in(int64_t bits) {
    uint64_t all = (uint64_t)bits | LARGEST;
    return (int64_t)(all & -all);
}

static Stride stride_with(int64_t step, int64_t multiple) {
    return step >= 0 && step < LARGEST ? (Stride){true, step, power_in(multiple)} : unknown;
}

static Stride of_form(const Strider *s, const Affine *form) {
    const Nest *nest = s->variation->nest;
    const Variable *axis = nest->axes[s->axis].variable;
    int64_t bits = form->constant;
    if (form->base) bits |= base_is_aligned(nest, form->base) ? WIDEST_ACCESS : 1;
    for (const Term *term = form->terms; term < form->terms + form->count; term++)
        bits |= term->atom == axis ? term->factor * s->count : term->factor;
    return stride_with(affine_factor(form, axis), bits);
}

static Stride sum(Operator op, Stride a, Stride b) {
    if (!a.is_known || !b.is_known) return unknown;
    return stride_with(op == OP_ADD ? a.step + b.step : a.step - b.step, a.alignment | b.alignment);
}

static Stride scaled(Stride stride, int64_t factor) {
    if (!stride.is_known || (stride.step && (factor < 0 || factor > LARGEST))) return unknown;
    return stride_with(stride.step * factor, stride.alignment * power_in(factor));
}

static Stride resized(const Strider *s, Stride stride) {
    return stride.step * (s->count - 1) < stride.alignment ? stride : unknown;
}

static Stride reduced(const Strider *s, Stride stride, int64_t modulus) {
    return stride.is_known ? resized(s, stride_with(stride.step, stride.alignment | modulus)) : unknown;
}

static Stride offset_by(Strider *s, const Node *pointer, Operator op, const Node *index) {
    Stride elements = resized(s, evaluate(s, index));
    int64_t size = (int64_t)pointer->type->target->size;
    return size ? sum(op, evaluate(s, pointer), scaled(elements, size)) : unknown;
}

static Stride of_address(Strider *s, const Node *place) {
    if (place->kind == NODE_DEREFERENCE) return evaluate(s, POINTER(place));
    if (place->kind == NODE_INDEX) return offset_by(s, POINTER(place), OP_ADD, SUBSCRIPT(place));
    if (place->kind != NODE_MEMBER) return unknown;
    return sum(OP_ADD, of_address(s, OBJECT(place)), stride_with(0, (int64_t)member_field(place)->bit_offset / 8));
}

static Stride product(Strider *s, const Node *left, const Node *right) {
    if (right->kind == NODE_INTEGER) return scaled(evaluate(s, left), (int64_t)right->integer);
    if (left->kind == NODE_INTEGER) return product(s, right, left);
    Stride a = evaluate(s, left), b = evaluate(s, right);
    return a.is_known && b.is_known && !a.step && !b.step ? stride_with(0, a.alignment * b.alignment) : unknown;
}

static Stride of_binary(Strider *s, const Node *node) {
    const Node *left = LEFT(node), *right = RIGHT(node);
    if (node->type->kind == TYPE_POINTER)
        return left->type->kind == TYPE_POINTER ? offset_by(s, left, node->op, right)
                                                : offset_by(s, right, node->op, left);
    if (!type_is_integer(left->type)) return unknown;
    switch (node->op) {
    case OP_ADD:
    case OP_SUBTRACT: return sum(node->op, evaluate(s, left), evaluate(s, right));
    case OP_MULTIPLY: return product(s, left, right);
    case OP_SHIFT_LEFT:
        if (right->kind != NODE_INTEGER || right->integer >= 31) return unknown;
        return scaled(evaluate(s, left), (int64_t)1 << right->integer);
    case OP_BIT_AND:
        if (right->kind != NODE_INTEGER || right->integer & (right->integer + 1)) return unknown;
        return reduced(s, evaluate(s, left), (int64_t)right->integer + 1);
    case OP_REMAINDER:
        if (right->kind != NODE_INTEGER || type_is_signed(node->type) || !right->integer) return unknown;
        return reduced(s, evaluate(s, left), (int64_t)right->integer);
    default: return unknown;
    }
}

static Stride of_conversion(Strider *s, const Node *node) {
    const Type *from = OPERAND(node)->type, *to = node->type;
    if (from->kind == TYPE_POINTER && to->kind == TYPE_POINTER) return evaluate(s, OPERAND(node));
    if (!type_is_integer(from) || !type_is_integer(to) || !type_is_promoted(to)) return unknown;
    Stride stride = evaluate(s, OPERAND(node));
    return from->size == to->size ? stride : resized(s, stride);
}

// By induction over its one assignment, as in a grid-stride loop.
static Stride of_stepped(Strider *s, const Variable *variable, Stride first, const Node *next) {
    Hypothesis hypothesis = {variable, first, s->hypotheses};
    s->hypotheses = &hypothesis;
    while (hypothesis.stride.is_known) {
        Stride after = evaluate(s, next);
        if (!after.is_known || after.step != first.step) after = unknown;
        if (after.alignment >= hypothesis.stride.alignment) break;
        hypothesis.stride = after;
    }
    s->hypotheses = hypothesis.outer;
    return hypothesis.stride;
}

static Stride of_variable(Strider *s, const Variable *variable) {
    for (const Hypothesis *each = s->hypotheses; each; each = each->outer)
        if (each->variable == variable) return each->stride;
    const Use *use = &s->variation->nest->uses[variable->id];
    if (!use->declaration || !INITIAL(use->declaration) || use->is_addressed || use->changes > 1) return unknown;
    Stride first = evaluate(s, INITIAL(use->declaration));
    if (!use->changes) return first;
    const Node *assignment = s->variation->joint_assignment[variable->id];
    return assignment ? of_stepped(s, variable, first, ASSIGNED(assignment)) : unknown;
}

static Stride by_parts(Strider *s, const Node *value) {
    switch (value->kind) {
    case NODE_VARIABLE: return of_variable(s, value->variable);
    case NODE_ADDRESS:
    case NODE_DECAY: return of_address(s, OPERAND(value));
    case NODE_CONVERT: return of_conversion(s, value);
    case NODE_BINARY: return of_binary(s, value);
    default: return unknown;
    }
}

static Stride evaluate(Strider *s, const Node *value) {
    Affine form = affine_of(s->variation->nest, value);
    if (form.is_known) return of_form(s, &form);
    bool is_index = value->type->kind == TYPE_POINTER || type_is_integer(value->type);
    Stride stride = is_index && s->steps_left-- > 0 ? by_parts(s, value) : unknown;
    return stride.is_known || variation_of(s->variation, value) & AXIS(s->axis) ? stride : stride_with(0, 1);
}

Stride stride_of(const Variation *variation, const Node *value, unsigned axis, int64_t count) {
    return evaluate(&(Strider){variation, axis, count, MOST_STEPS, NULL}, value);
}

Stride stride_of_address(const Variation *variation, const Node *place, unsigned axis, int64_t count) {
    return of_address(&(Strider){variation, axis, count, MOST_STEPS, NULL}, place);
}
