#include "compiler/analysis/affine.h"

#include "compiler/ir/build.h"
#include "compiler/ir/walk.h"

#include <stdlib.h>

// No number in a form is larger, so that a few more sums and products cannot overflow.
#define LARGEST ((int64_t)1 << 46)

// No warp could lie along a shorter one, and the threads are better left in a row.
enum { SHORTEST_AXIS = 6 };

static const Affine unknown;

int axis_number(const Nest *nest, const Variable *variable) {
    for (uint32_t i = 0; i < nest->axis_count; i++)
        if (nest->axes[i].variable == variable) return (int)i;
    return -1;
}

int64_t loop_turns(const Node *loop) {
    return loop->kind == NODE_LOOP && LOOP_STEP(loop) ? (int64_t)RIGHT(CONDITION(loop))->integer : 0;
}

Variable *loop_counter(const Node *loop) { return LEFT(CONDITION(loop))->variable; }

static void note_counter(void *data, Node *node) {
    Nest *nest = data;
    if (loop_turns(node)) nest->extents[loop_counter(node)->id] = loop_turns(node);
}

void nest_survey(Nest *nest) {
    Arena *arena = nest->module->arena;
    nest->surveyed = nest->module->variables.count;
    nest->uses = uses_in_module(nest->module);
    nest->extents = ARENA_ARRAY(arena, int64_t, nest->surveyed);
    nest->forms = ARENA_ARRAY(arena, Affine *, nest->surveyed);
    for (uint32_t i = 0; i < nest->axis_count; i++) nest->extents[nest->axes[i].variable->id] = nest->axes[i].extent;
    for (const Dimension *each = nest->dimensions; nest->joins && each < nest->dimensions + 3; each++) {
        if (!each->whole) continue;
        nest->extents[each->block->id] = each->blocks;
        nest->extents[each->thread->id] = each->size;
    }
    LIST_EACH (atom, nest->atoms) nest->extents[atom->variable->id] = atom->extent;
    walk(nest->kernel->body, note_counter, nest);
}

static bool is_small(__int128 value) { return value > -LARGEST && value < LARGEST; }

int64_t affine_factor(const Affine *form, const Variable *atom) {
    for (uint32_t i = 0; i < form->count; i++)
        if (form->terms[i].atom == atom) return form->terms[i].factor;
    return 0;
}

static void add_term(Affine *form, Variable *atom, __int128 factor) {
    uint32_t i = 0;
    while (i < form->count && form->terms[i].atom != atom) i++;
    if (i < form->count) factor += form->terms[i].factor;
    if (i == MAX_TERMS || !is_small(factor))
        form->is_known = false;
    else if (factor)
        form->terms[i] = (Term){atom, (int64_t)factor}, form->count += i == form->count;
    else if (i < form->count)
        form->terms[i] = form->terms[--form->count];
}

static void join_indices(const Nest *nest, Affine *form) {
    for (const Dimension *each = nest->dimensions; nest->joins && each < nest->dimensions + 3; each++) {
        int64_t factor = affine_factor(form, each->thread);
        if (!factor || affine_factor(form, each->block) != factor * each->size) continue;
        add_term(form, each->thread, -factor);
        add_term(form, each->block, -factor * each->size);
        add_term(form, each->whole, factor);
    }
}

Affine affine_sum(const Nest *nest, Affine left, int64_t factor, Affine right) {
    __int128 constant = left.constant + (__int128)factor * right.constant;
    if (!left.is_known || !right.is_known || right.base || !is_small(constant)) return unknown;
    left.constant = (int64_t)constant;
    for (uint32_t i = 0; i < right.count; i++)
        add_term(&left, right.terms[i].atom, (__int128)factor * right.terms[i].factor);
    join_indices(nest, &left);
    return left.is_known ? left : unknown;
}

Range affine_range(const Nest *nest, const Affine *form) {
    Range range = {form->constant, form->constant};
    for (const Term *term = form->terms; term < form->terms + form->count; term++) {
        __int128 reach = (__int128)term->factor * (nest->extents[term->atom->id] - 1);
        *(reach < 0 ? &range.least : &range.most) += reach;
    }
    return range;
}

static Affine fitted(const Nest *nest, Affine form, const Type *type) {
    Range range = affine_range(nest, &form), limits = range_of_type(type);
    bool fits = range.least >= limits.least && range.most <= limits.most;
    return fits && is_small(range.least) && is_small(range.most) ? form : unknown;
}

static void ask_for_split(Nest *nest, const Affine *rest, int64_t divisor) {
    for (const Term *term = rest->terms; term < rest->terms + rest->count; term++) {
        if (term->factor < 0 || divisor % term->factor || axis_number(nest, term->atom) < 0) continue;
        int64_t at = divisor / term->factor, extent = nest->extents[term->atom->id];
        bool is_of_block = nest->axes[axis_number(nest, term->atom)].weight;
        bool wastes_little = extent % at == 0 || (extent > 4 * at && !is_of_block);
        if (nest->split_multiple && term->atom == nest->axes[0].variable && at % nest->split_multiple) continue;
        if (!nest->to_split && extent > at && at >= SHORTEST_AXIS && wastes_little)
            nest->to_split = term->atom, nest->split_at = at;
    }
}

// The terms that the divisor divides make the quotient, if the others add up to less than it.
static Affine divided(Nest *nest, Affine form, int64_t divisor, bool wants_remainder) {
    if (divisor <= 0 || affine_range(nest, &form).least < 0) return unknown;
    Affine rest = affine_constant(floor_remainder(form.constant, divisor));
    Affine quotient = affine_constant((form.constant - rest.constant) / divisor);
    for (const Term *term = form.terms; term < form.terms + form.count; term++) {
        if (term->factor % divisor)
            add_term(&rest, term->atom, term->factor);
        else
            add_term(&quotient, term->atom, term->factor / divisor);
    }
    Range range = affine_range(nest, &rest);
    if (range.least >= 0 && range.most < divisor) return wants_remainder ? rest : quotient;
    ask_for_split(nest, &rest, divisor);
    return unknown;
}

static Affine by_constant(Nest *nest, const Node *node, Affine left, int64_t right) {
    bool is_shift = right >= 0 && right < 8 * (int64_t)node->type->size && right < 46;
    switch (node->op) {
    case OP_MULTIPLY: return affine_sum(nest, affine_constant(0), right, left);
    case OP_DIVIDE: return divided(nest, left, right, false);
    case OP_REMAINDER: return divided(nest, left, right, true);
    case OP_SHIFT_LEFT: return is_shift ? affine_sum(nest, affine_constant(0), (int64_t)1 << right, left) : unknown;
    case OP_SHIFT_RIGHT: return is_shift ? divided(nest, left, (int64_t)1 << right, false) : unknown;
    case OP_BIT_AND:
        if (!left.count) return affine_constant(left.constant & right);
        return right & (right + 1) ? unknown : divided(nest, left, right + 1, true);
    default: return unknown;
    }
}

static Affine offset_by(Nest *nest, const Node *pointer, int64_t sign, const Node *index) {
    int64_t size = (int64_t)pointer->type->target->size;
    return size ? affine_sum(nest, affine_of(nest, pointer), sign * size, affine_of(nest, index)) : unknown;
}

static Affine of_binary(Nest *nest, const Node *node) {
    const Node *a = LEFT(node), *b = RIGHT(node);
    int64_t sign = node->op == OP_SUBTRACT ? -1 : 1;
    if (node->type->kind == TYPE_POINTER)
        return a->type->kind == TYPE_POINTER ? offset_by(nest, a, sign, b) : offset_by(nest, b, sign, a);
    if (!type_is_integer(a->type) || node->type->kind == TYPE_BOOL) return unknown;
    Affine left = affine_of(nest, a), right = left.is_known ? affine_of(nest, b) : unknown;
    if (!right.is_known) return unknown;
    if (node->op == OP_ADD || node->op == OP_SUBTRACT) return affine_sum(nest, left, sign, right);
    if (!right.count) return by_constant(nest, node, left, right.constant);
    return node->op == OP_MULTIPLY && !left.count ? by_constant(nest, node, right, left.constant) : unknown;
}

static Affine of_variable(Nest *nest, Variable *variable) {
    if (variable->space != SPACE_LOCAL || variable->id >= nest->surveyed) return unknown;
    int64_t extent = nest->extents[variable->id];
    if (extent) return (Affine){.is_known = true, .count = extent > 1, .terms = {{variable, 1}}};
    const Use *use = &nest->uses[variable->id];
    if (!use_is_fixed(use)) return unknown;
    if (!use->declaration)
        return variable->type->kind == TYPE_POINTER ? (Affine){.is_known = true, .base = variable} : unknown;
    Affine **form = &nest->forms[variable->id];
    if (*form) return **form;
    *form = ARENA_NEW(nest->module->arena, Affine);
    if (INITIAL(use->declaration)) **form = affine_of(nest, INITIAL(use->declaration));
    return **form;
}

static Affine evaluate(Nest *nest, const Node *node) {
    bool is_pointer = node->type->kind == TYPE_POINTER;
    switch (node->kind) {
    case NODE_INTEGER:
        return is_pointer || !is_small((int64_t)node->integer) ? unknown : affine_constant((int64_t)node->integer);
    case NODE_VARIABLE: return of_variable(nest, node->variable);
    case NODE_ADDRESS:
    case NODE_DECAY: return affine_address(nest, OPERAND(node));
    case NODE_CONVERT:
        return is_pointer == (OPERAND(node)->type->kind == TYPE_POINTER) ? affine_of(nest, OPERAND(node)) : unknown;
    case NODE_UNARY:
        return node->op == OP_NEGATE ? affine_sum(nest, affine_constant(0), -1, affine_of(nest, OPERAND(node)))
                                     : unknown;
    case NODE_BINARY: return of_binary(nest, node);
    default: return unknown;
    }
}

Affine affine_of(Nest *nest, const Node *value) {
    if (value->type->kind == TYPE_POINTER) return evaluate(nest, value);
    return type_is_integer(value->type) ? fitted(nest, evaluate(nest, value), value->type) : unknown;
}

Affine affine_address(Nest *nest, const Node *place) {
    if (place->kind == NODE_DEREFERENCE) return affine_of(nest, POINTER(place));
    if (place->kind == NODE_INDEX) return offset_by(nest, POINTER(place), 1, SUBSCRIPT(place));
    if (place->kind == NODE_VARIABLE && place->variable->space == SPACE_SHARED)
        return (Affine){.is_known = true, .base = place->variable};
    if (place->kind != NODE_MEMBER) return unknown;
    Affine offset = affine_constant((int64_t)member_field(place)->bit_offset / 8);
    return affine_sum(nest, affine_address(nest, OBJECT(place)), 1, offset);
}

Affine affine_difference(Nest *nest, const Node *comparison) {
    if (comparison->kind != NODE_BINARY || operator_info[comparison->op].group != GROUP_COMPARE ||
        !type_is_integer(LEFT(comparison)->type))
        return unknown;
    return affine_sum(nest, affine_of(nest, LEFT(comparison)), -1, affine_of(nest, RIGHT(comparison)));
}

// The sum is signed, which lets NVRTC move its constant into the address, and so wide that no part of it overflows.
Node *affine_build(const Nest *nest, const Affine *form, const Type *type, Position position) {
    Module *module = nest->module;
    __int128 reach = llabs(form->constant);
    for (const Term *term = form->terms; term < form->terms + form->count; term++)
        reach += (__int128)llabs(term->factor) * nest->extents[term->atom->id];
    const Type *computed = type_scalar(module, type->size == 8 || reach > INT32_MAX ? TYPE_LONG : TYPE_INT);
    Node *sum = NULL;
    for (const Term *term = form->terms; term < form->terms + form->count; term++) {
        Node *part = build_convert(module, build_variable(module, term->atom, position), computed);
        Node *factor = build_integer(module, computed, (uint64_t)term->factor, position);
        if (term->factor != 1) part = build_binary(module, OP_MULTIPLY, part, factor);
        sum = sum ? build_binary(module, OP_ADD, sum, part) : part;
    }
    Node *constant = build_integer(module, computed, (uint64_t)form->constant, position);
    if (!sum || form->constant) sum = sum ? build_binary(module, OP_ADD, sum, constant) : constant;
    return build_convert(module, sum, type);
}
