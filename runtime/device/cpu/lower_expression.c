// Expressions and places.
#include "compiler/ir/walk.h"
#include "runtime/device/cpu/lowerer.h"

// A register, or the memory at pointer + index * scale + offset.
typedef struct {
    const Node *node;
    const Type *type;
    bool is_register, is_volatile;
    Operand pointer, index;
    uint64_t scale, offset, alignment;
    const Field *bits;
} Place;

static Operand compute(Lowerer *l, Closure *run, const Node *node, Operand a, Operand b) {
    Operand result = new_register(l);
    Op *op = add_op(l, run, node);
    op->result = result, op->a = a, op->b = b, op->kind = node->type->kind;
    return result;
}

static Op *last_op(const Lowerer *l) { return &l->program->code.items[l->program->code.count - 1]; }

void lower_move(Lowerer *l, Operand to, Operand from, const Node *node) {
    Op *op = add_op(l, op_move, node);
    op->result = to, op->a = from;
}

// A variable's register is used in place, unless what comes next might change it.
static Operand held(Lowerer *l, Operand value, const Node *node, const Node *next) {
    return value >= 0 && has_side_effects(next) ? compute(l, op_move, node, value, value) : value;
}

static Place memory_at(Lowerer *l, Operand pointer, const Type *type, const Node *node) {
    return (Place){
        .node = node, .type = type, .pointer = pointer, .index = literal(l, 0), .alignment = type->alignment};
}

static Operand temporary(Lowerer *l, const Node *node) {
    return object_operand(l, new_object(l, "(a temporary)", node->type, node->type->alignment, node), node);
}

static Op *access_op(Lowerer *l, Closure *run, Place place) {
    Op *op = add_op(l, run, place.node);
    op->a = place.pointer, op->b = place.index, op->scale = place.scale, op->offset = place.offset;
    op->kind = place.type->kind, op->size = (uint32_t)place.type->size, op->alignment = (uint32_t)place.alignment;
    op->is_volatile = place.is_volatile;
    if (!place.bits) return op;
    op->target = place.bits->bit_width * 8 + place.bits->bit_offset % 8;
    op->size = (place.bits->bit_offset % 8 + place.bits->bit_width + 7) / 8;
    op->alignment = 1;
    return op;
}

static Operand address_of(Lowerer *l, Place place) {
    if (!place.scale && !place.offset) return place.pointer;
    Operand result = new_register(l);
    access_op(l, op_offset, place)->result = result;
    return result;
}

static Place part_of_place(Place whole, const Type *type, uint64_t offset, const Field *field) {
    whole.type = type;
    whole.offset += offset;
    whole.bits = field && field->is_bit_field ? field : NULL;
    // In a packed struct a member has less than its own alignment.
    while (whole.alignment > type->alignment || offset % whole.alignment) whole.alignment /= 2;
    return whole;
}

static Operand static_operand(Lowerer *l, const Node *node) {
    uint64_t address = l->program->addresses[node->variable->id];
    if (address >> TAG_SHIFT != TAG_SHARED || !l->program->sees_clusters) return literal(l, address);
    Op *op = add_op(l, op_shared_address, node);
    op->offset = address;
    return op->result = new_register(l);
}

static Place variable_place(Lowerer *l, const Node *node) {
    const Variable *variable = node->variable;
    const Home *home = &l->homes[variable->id];
    if (variable->space != SPACE_LOCAL) return memory_at(l, static_operand(l, node), node->type, node);
    Place place = memory_at(l, home->kind == HOME_OBJECT ? object_operand(l, (uint32_t)home->index, node) : home->index,
                            node->type, node);
    place.is_register = home->kind == HOME_REGISTER;
    return place;
}

static Place lower_place(Lowerer *l, const Node *node);

// An index into an array in a place adds to that place, so that the access still knows which object it is meant for.
static Place indexed_place(Lowerer *l, const Node *node) {
    const Node *pointer = POINTER(node), *index = SUBSCRIPT(node);
    Place place = pointer->kind == NODE_DECAY ? lower_place(l, OPERAND(pointer))
                                              : memory_at(l, lower_value(l, pointer), node->type, node);
    if (index->kind == NODE_INTEGER) return part_of_place(place, node->type, index->integer * node->type->size, NULL);
    place.pointer = held(l, place.pointer, node, index);
    Operand outer = place.scale ? compute(l, op_offset, node, literal(l, 0), place.index) : 0;
    if (place.scale) last_op(l)->scale = place.scale;
    place.index = lower_value(l, index);
    if (place.scale) {
        place.index = compute(l, op_offset, node, outer, place.index);
        last_op(l)->scale = node->type->size;
    }
    place.scale = place.scale ? 1 : node->type->size;
    return part_of_place(place, node->type, 0, NULL);
}

static Place lower_place(Lowerer *l, const Node *node) {
    Place place;
    switch (node->kind) {
    case NODE_VARIABLE: place = variable_place(l, node); break;
    case NODE_STRING: place = memory_at(l, literal(l, string_address(l, node)), node->type, node); break;
    case NODE_DEREFERENCE: place = memory_at(l, lower_value(l, POINTER(node)), node->type, node); break;
    case NODE_INDEX: place = indexed_place(l, node); break;
    case NODE_MEMBER:
        place = part_of_place(lower_place(l, OBJECT(node)), node->type, member_field(node)->bit_offset / 8,
                              member_field(node));
        break;
    default: place = memory_at(l, lower_value(l, node), node->type, node);
    }
    place.node = node;
    place.is_volatile = place_qualifiers(node) & QUALIFIER_VOLATILE;
    return place;
}

static Operand read_place(Lowerer *l, Place place) {
    if (place.is_register) return place.pointer;
    if (place.type->kind == TYPE_RECORD && l->program->checks) access_op(l, op_check_promise, place);
    if (is_held_by_address(place.type)) return address_of(l, place);
    Operand result = new_register(l);
    access_op(l, place.bits ? op_load_bits : load_closure(place.type, l->program->checks || place.is_volatile), place)
        ->result = result;
    return result;
}

// A struct is copied from the address in `value`. Returns what the place then holds.
static Operand write_place(Lowerer *l, Place place, Operand value, uint64_t value_alignment) {
    if (place.is_register) return lower_move(l, place.pointer, value, place.node), place.pointer;
    bool is_copy = is_held_by_address(place.type);
    Op *op = access_op(l,
                       is_copy      ? op_copy
                       : place.bits ? op_store_bits
                                    : store_closure(place.type, l->program->checks || place.is_volatile),
                       place);
    op->c = value;
    if (is_copy) op->target = (uint32_t)value_alignment;
    return place.bits ? read_place(l, place) : is_copy ? address_of(l, place) : value;
}

void lower_store(Lowerer *l, Operand address, const Type *type, Operand value, const Node *node) {
    write_place(l, memory_at(l, address, type, node), value, 1);
}

// The alignment that a copy asks of its source. Only a pointer can be wrong about it.
static uint64_t alignment_of(const Node *value) {
    bool is_through_pointer =
        value->kind == NODE_DEREFERENCE || (value->kind == NODE_INDEX && POINTER(value)->kind != NODE_DECAY);
    return is_through_pointer ? value->type->alignment : 1;
}

static void fill(Lowerer *l, Place place, const Node *value) {
    Usage before = l->usage;
    if (value->kind != NODE_AGGREGATE) write_place(l, place, lower_value(l, value), alignment_of(value));
    for (uint32_t i = 0; value->kind == NODE_AGGREGATE && i < value->children.count; i++) {
        const Type *type = value->type;
        const Field *field = type->kind == TYPE_ARRAY ? NULL : &type->fields.items[type->is_union ? value->field : i];
        if (CHILD(value, i))
            fill(l,
                 part_of_place(place, aggregate_part_type(value, i),
                               field ? field->bit_offset / 8 : i * type->target->size, field),
                 CHILD(value, i));
    }
    l->usage = before;
}

void lower_initialization(Lowerer *l, Operand address, const Node *value) {
    Place place = memory_at(l, address, value->type, value);
    if (value->kind == NODE_AGGREGATE) access_op(l, op_clear, place);
    fill(l, place, value);
}

static Operand own_copy(Lowerer *l, const Node *value) {
    Operand address = temporary(l, value);
    lower_initialization(l, address, value);
    return address;
}

static Operand convert(Lowerer *l, Operand value, const Type *from, const Type *to, const Node *node) {
    Closure *run = from == to || to->kind == TYPE_VOID ? NULL : conversion_closure(from, to);
    if (!run) return value;
    Operand result = compute(l, run, node, value, value);
    last_op(l)->kind = to->kind;
    return result;
}

static Operand arithmetic(Lowerer *l, const Node *node, Operator op, const Type *type, Operand a, Operand b) {
    if (type->kind == TYPE_POINTER && operator_info[op].group == GROUP_ARITHMETIC) {
        Operand result = compute(l, op_offset, node, a, b);
        last_op(l)->scale = op == OP_SUBTRACT ? -type->target->size : type->target->size;
        return result;
    }
    bool divides = op == OP_DIVIDE || op == OP_REMAINDER,
         may_overflow = op == OP_NEGATE || operator_info[op].group == GROUP_ARITHMETIC;
    if (l->program->checks && type_is_integer(type) && (divides || (may_overflow && type_is_signed(type)))) {
        Op *check = add_op(l, op_check_arithmetic, node);
        check->a = a, check->b = b, check->kind = type->kind, check->target = op;
    }
    return compute(l, operator_closure(op, type), node, a, b);
}

void lower_branch(Lowerer *l, const Node *condition, bool when, Label *label) {
    if (condition->kind == NODE_UNARY) {
        lower_branch(l, OPERAND(condition), !when, label);
    } else if (condition->kind != NODE_BINARY || operator_info[condition->op].group != GROUP_LOGIC) {
        jump(l, op_branch_if_equal, label, lower_value(l, condition), when, condition);
    } else {
        // `decisive` is the value of the left side that settles the matter.
        bool decisive = condition->op == OP_OR;
        Label settled = new_label();
        lower_branch(l, LEFT(condition), decisive, decisive == when ? label : &settled);
        lower_branch(l, RIGHT(condition), when, label);
        if (settled.jumps.count) place_label(l, &settled, condition);
    }
}

// With no alternatives, the result is the condition's own value.
static Operand choose(Lowerer *l, const Node *node, const Node *condition, const Node *chosen, const Node *otherwise) {
    Label other = new_label(), end = new_label();
    Operand result = new_register(l);
    lower_branch(l, condition, false, &other);
    lower_move(l, result, chosen ? lower_value(l, chosen) : literal(l, true), node);
    jump(l, op_jump, &end, 0, 0, node);
    place_label(l, &other, node);
    lower_move(l, result, otherwise ? lower_value(l, otherwise) : literal(l, false), node);
    place_label(l, &end, node);
    return result;
}

static Operand lower_binary(Lowerer *l, const Node *node) {
    if (operator_info[node->op].group == GROUP_LOGIC) return choose(l, node, node, NULL, NULL);
    const Type *left = LEFT(node)->type, *right = RIGHT(node)->type;
    Operand a = held(l, lower_value(l, LEFT(node)), node, RIGHT(node));
    Operand b = lower_value(l, RIGHT(node));
    if (right->kind != TYPE_POINTER || operator_info[node->op].group == GROUP_COMPARE)
        return arithmetic(l, node, node->op, left, a, b);
    if (left->kind != TYPE_POINTER) return arithmetic(l, node, node->op, right, b, a);
    Operand bytes = compute(l, operator_closure(OP_SUBTRACT, node->type), node, a, b);
    return compute(l, operator_closure(OP_DIVIDE, node->type), node, bytes, literal(l, left->target->size));
}

static Operand lower_assignment(Lowerer *l, const Node *node, bool is_used) {
    const Node *target = TARGET(node), *source = node->kind == NODE_POSTFIX ? NULL : ASSIGNED(node);
    const Type *type = node->type;
    // Finding the target may change a struct that is only held by its address.
    bool is_copied = source && is_held_by_address(type) && has_side_effects(target);
    Operand value = is_copied ? own_copy(l, source)
                    : source  ? held(l, lower_value(l, source), node, target)
                              : literal(l, type->kind == TYPE_FLOAT    ? of_float(1)
                                           : type->kind == TYPE_DOUBLE ? of_double(1)
                                                                       : 1);
    Place place = lower_place(l, target);
    if (source && node->kind == NODE_ASSIGN)
        return write_place(l, place, value, is_copied ? type->alignment : alignment_of(source));
    const Type *computed = source ? node->computed : type_promoted(l->program->module, type);
    Operand old = read_place(l, place);
    if (!source && is_used) old = compute(l, op_move, node, old, old);
    value = arithmetic(l, node, node->op, computed, convert(l, old, type, computed, node), value);
    value = write_place(l, place, convert(l, value, computed, type, node), 1);
    return source ? value : old;
}

static Operand *lower_arguments(Lowerer *l, const Node *call, uint32_t spare) {
    Operand *arguments = ARENA_ARRAY(l->arena, Operand, spare + call->children.count);
    for (uint32_t i = 0; i < call->children.count; i++) {
        const Node *argument = ARGUMENT(call, i);
        Operand value = is_held_by_address(argument->type) ? own_copy(l, argument) : lower_value(l, argument);
        for (uint32_t later = i + 1; later < call->children.count; later++)
            value = held(l, value, call, ARGUMENT(call, later));
        arguments[spare + i] = value;
    }
    return arguments;
}

static Operand lower_call(Lowerer *l, const Node *node) {
    bool by_address = is_held_by_address(node->type);
    Operand *arguments = lower_arguments(l, node, by_address), result = new_register(l);
    if (by_address) arguments[0] = temporary(l, node);
    Op *op = add_op(l, op_call, node);
    op->result = result, op->arguments = arguments, op->argument_count = by_address + node->children.count;
    op->caller = l->routine, op->callee = &l->program->routines[node->function->id];
    add_op(l, op_join, node);
    return by_address ? arguments[0] : result;
}

static Operand lower_builtin(Lowerer *l, const Node *node) {
    const Meaning *meaning = meaning_of(node->builtin);
    if (!meaning) {
        note_gpu_only(l, node);
        return literal(l, 0);
    }
    if (node->children.count > MAX_BUILTIN_ARGUMENTS) refuse(l, node, "printf takes at most 32 values");
    const Operand *arguments = lower_arguments(l, node, 0);
    if (node->builtin == BUILTIN_fma || node->builtin == BUILTIN_fmaf) {
        Operand result =
            compute(l, node->type->kind == TYPE_FLOAT ? op_fma_float : op_fma_double, node, arguments[0], arguments[1]);
        last_op(l)->c = arguments[2];
        return result;
    }
    Operand result = new_register(l);
    if (is_held_by_address(node->type)) lower_move(l, result, temporary(l, node), node);
    Op *op = add_op(l, meaning->warp ? meaning->warp : op_each_lane, node);
    op->result = result, op->meaning = meaning, op->arguments = arguments, op->argument_count = node->children.count;
    return result;
}

static Operand lower_member(Lowerer *l, const Node *node) {
    const Node *object = OBJECT(node);
    if (object->kind != NODE_BUILTIN || builtins[object->builtin].scope != SCOPE_VARIABLE)
        return read_place(l, lower_place(l, node));
    Operand result = compute(l, op_index, node, 0, 0);
    last_op(l)->meaning = meaning_of(object->builtin), last_op(l)->target = node->field;
    return result;
}

Operand lower_value(Lowerer *l, const Node *node) {
    switch (node->kind) {
    case NODE_INTEGER: return literal(l, node->integer);
    case NODE_REAL:
        return literal(l, node->type->kind == TYPE_FLOAT ? float_from_double(node->real) : of_double(node->real));
    case NODE_MEMBER: return lower_member(l, node);
    case NODE_ADDRESS:
    case NODE_DECAY: return address_of(l, lower_place(l, OPERAND(node)));
    case NODE_CONVERT:
        if (node->type->kind == TYPE_VOID) return lower_effect(l, OPERAND(node)), literal(l, 0);
        return convert(l, lower_value(l, OPERAND(node)), OPERAND(node)->type, node->type, node);
    case NODE_UNARY: return arithmetic(l, node, node->op, node->type, lower_value(l, OPERAND(node)), literal(l, 0));
    case NODE_BINARY: return lower_binary(l, node);
    case NODE_ASSIGN:
    case NODE_UPDATE:
    case NODE_POSTFIX: return lower_assignment(l, node, true);
    case NODE_SELECT: return choose(l, node, CONDITION(node), THEN(node), ELSE(node));
    case NODE_COMMA: return lower_effect(l, LEFT(node)), lower_value(l, RIGHT(node));
    case NODE_CALL: return lower_call(l, node);
    case NODE_BUILTIN: return lower_builtin(l, node);
    case NODE_AGGREGATE: return own_copy(l, node);
    default: return read_place(l, lower_place(l, node));
    }
}

// A place whose value is not wanted is not read.
void lower_effect(Lowerer *l, const Node *node) {
    Usage before = l->usage;
    if (node->kind == NODE_COMMA)
        lower_effect(l, LEFT(node)), lower_effect(l, RIGHT(node));
    else if (node->kind == NODE_POSTFIX)
        lower_assignment(l, node, false);
    else if (node_is_place(node) && !(place_qualifiers(node) & QUALIFIER_VOLATILE))
        lower_place(l, node);
    else
        lower_value(l, node);
    l->usage = before;
}
