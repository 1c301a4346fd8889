// How values differ between the lanes of a coarsened thread.
#include "compiler/passes/coarsener.h"

enum { MOST_ZEROS = 62, LONGEST_STRIDE = 1 << 20 };

static unsigned zeros_of(uint64_t value) { return (unsigned)__builtin_ctzll(value | (uint64_t)1 << MOST_ZEROS); }
static unsigned fewer(unsigned a, unsigned b) { return a < b ? a : b; }

static Shape linear(uint64_t stride, unsigned zeros) {
    return stride > LONGEST_STRIDE ? VARYING : (Shape){false, stride, fewer(zeros, MOST_ZEROS)};
}

// The least power of two above the distance from the first lane to the last.
static uint64_t group_size(const Coarsener *c, Shape shape) {
    return shape.stride ? (uint64_t)2 << (63 - __builtin_clzll(shape.stride * (c->lanes - 1))) : 1;
}

bool is_grouped(const Coarsener *c, Shape shape) {
    return !shape.varies && zeros_of(group_size(c, shape)) <= shape.zeros;
}

void hold(Coarsener *c, const Variable *variable, Shape shape) {
    Held *held = &c->held[variable->id];
    if (c->pointers.uses[variable->id].is_addressed || (held->has_shape && held->shape.stride != shape.stride))
        shape = VARYING;
    if (held->has_shape) shape.zeros = fewer(shape.zeros, held->shape.zeros);
    if (held->shape.varies || shape.varies || (variable->type->kind != TYPE_POINTER && !is_grouped(c, shape)))
        shape = VARYING;
    c->shapes_changed |= !held->has_shape || shape.varies != held->shape.varies || shape.zeros != held->shape.zeros;
    held->shape = shape, held->has_shape = true;
}

static Shape sum(Operator op, Shape a, Shape b) {
    return a.varies || b.varies
               ? VARYING
               : linear(op == OP_ADD ? a.stride + b.stride : a.stride - b.stride, fewer(a.zeros, b.zeros));
}

static Shape scaled(Shape shape, uint64_t factor) {
    return shape.varies || (shape.stride && factor > LONGEST_STRIDE)
               ? VARYING
               : linear(shape.stride * factor, shape.zeros + zeros_of(factor));
}

static Shape converted(const Coarsener *c, Shape shape, const Type *from, const Type *to) {
    bool keeps_bits = from->kind == TYPE_POINTER
                          ? to->kind == TYPE_POINTER
                          : type_is_integer(from) && type_is_integer(to) && to->kind != TYPE_BOOL;
    if (!keeps_bits) return is_uniform(shape) ? linear(0, 0) : VARYING;
    uint64_t narrower = from->size < to->size ? from->size : to->size;
    return from->size == to->size || (is_grouped(c, shape) && zeros_of(group_size(c, shape)) < 8 * narrower) ? shape
                                                                                                             : VARYING;
}

static Shape offset(const Coarsener *c, Operator op, const Node *pointer, const Node *index) {
    Shape steps = converted(c, shape_of(c, index), index->type, type_scalar(c->module, TYPE_LONG));
    return sum(op, shape_of(c, pointer), scaled(steps, pointer->type->target->size ? pointer->type->target->size : 1));
}

Shape address_shape(const Coarsener *c, const Node *place) {
    switch (place->kind) {
    case NODE_VARIABLE:
        return place->variable->space == SPACE_LOCAL ? VARYING : linear(0, zeros_of(place->variable->alignment));
    case NODE_MEMBER:
        return sum(OP_ADD, address_shape(c, OBJECT(place)), linear(0, zeros_of(member_field(place)->bit_offset / 8)));
    case NODE_DEREFERENCE: return shape_of(c, POINTER(place));
    case NODE_INDEX: return offset(c, OP_ADD, POINTER(place), SUBSCRIPT(place));
    default: return place->kind == NODE_STRING ? linear(0, 0) : VARYING;
    }
}

// Zero unless the operand is one positive number.
static uint64_t constant_of(const Coarsener *c, const Node *operand, Shape shape) {
    Range range = is_uniform(shape) ? range_of(&c->ranges, operand) : (Range){0, 1};
    return range.least == range.most && range.least > 0 ? (uint64_t)range.least : 0;
}

// `left` differs between the lanes, and the right operand is `constant`.
static Shape by_constant(const Coarsener *c, const Node *node, Shape left, uint64_t constant) {
    uint64_t group = group_size(c, left), bits = 8 * node->type->size;
    if (node->op == OP_MULTIPLY) return scaled(left, constant);
    if (node->op == OP_SHIFT_LEFT) return constant < bits ? scaled(left, (uint64_t)1 << constant) : VARYING;
    if (!is_grouped(c, left)) return VARYING;
    if (node->op == OP_SHIFT_RIGHT) return constant < bits && constant >= zeros_of(group) ? linear(0, 0) : VARYING;
    if (node->op == OP_BIT_AND)
        return constant % group == group - 1 ? left : constant % group ? VARYING : linear(0, zeros_of(constant));
    if (constant % group || range_of(&c->ranges, LEFT(node)).least < 0) return VARYING;
    return node->op == OP_DIVIDE      ? linear(0, 0)
           : node->op == OP_REMAINDER ? linear(left.stride, fewer(left.zeros, zeros_of(constant)))
                                      : VARYING;
}

// `lanes < limit` is true of a whole group or of none of it, if the limit is where a group starts.
static Shape compared(const Coarsener *c, Operator op, Shape left, Shape right) {
    bool is_mirrored = op == OP_GREATER || op == OP_LESS_EQUAL;
    Shape lanes = is_mirrored ? right : left, limit = is_mirrored ? left : right;
    bool agrees = op != OP_EQUAL && op != OP_NOT_EQUAL && is_grouped(c, lanes) && is_uniform(limit) &&
                  zeros_of(group_size(c, lanes)) <= limit.zeros;
    return agrees ? linear(0, 0) : VARYING;
}

static Shape binary_shape(const Coarsener *c, const Node *node) {
    const Node *a = LEFT(node), *b = RIGHT(node);
    if (node->type->kind == TYPE_POINTER)
        return a->type->kind == TYPE_POINTER ? offset(c, node->op, a, b) : offset(c, node->op, b, a);
    Shape left = shape_of(c, a), right = shape_of(c, b);
    bool is_integer = type_is_integer(a->type);
    if (left.varies || right.varies) return VARYING;
    if (is_integer && (node->op == OP_ADD || node->op == OP_SUBTRACT)) return sum(node->op, left, right);
    if (is_uniform(left) && is_uniform(right)) {
        uint64_t value = is_integer ? constant_of(c, node, left) : 0;
        if (value) return linear(0, zeros_of(value));
        return linear(0, node->op == OP_MULTIPLY     ? left.zeros + right.zeros
                         : node->op == OP_SHIFT_LEFT ? left.zeros
                                                     : 0);
    }
    if (!is_integer) return VARYING;
    if (operator_info[node->op].group == GROUP_COMPARE) return compared(c, node->op, left, right);
    if (node->op == OP_MULTIPLY && constant_of(c, a, left)) return scaled(right, constant_of(c, a, left));
    return constant_of(c, b, right) ? by_constant(c, node, left, constant_of(c, b, right)) : VARYING;
}

static Shape operands_shape(const Coarsener *c, const Node *node) {
    LIST_EACH (child, node->children)
        if (*child && !is_uniform(shape_of(c, *child))) return VARYING;
    return linear(0, 0);
}

Shape shape_of(const Coarsener *c, const Node *value) {
    BuiltinId builtin;
    unsigned axis;
    if (is_launch_index(value, &builtin, &axis))
        return builtin == BUILTIN_threadIdx && !axis ? linear(1, zeros_of(c->lanes)) : linear(0, 0);
    switch (value->kind) {
    case NODE_INTEGER: return linear(0, zeros_of(value->integer));
    case NODE_VARIABLE: return c->held[value->variable->id].shape;
    case NODE_INDEX:
    case NODE_DEREFERENCE: return is_uniform(address_shape(c, value)) ? linear(0, 0) : VARYING;
    case NODE_ADDRESS:
    case NODE_DECAY: return address_shape(c, OPERAND(value));
    case NODE_CONVERT: return converted(c, shape_of(c, OPERAND(value)), OPERAND(value)->type, value->type);
    case NODE_BINARY: return binary_shape(c, value);
    case NODE_BUILTIN: return builtins[value->builtin].effects & EFFECT_WRITES ? VARYING : operands_shape(c, value);
    default: return node_changes_place(value) || value->kind == NODE_CALL ? VARYING : operands_shape(c, value);
    }
}
