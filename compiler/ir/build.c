#include "compiler/ir/build.h"

#include <string.h>

Node *node_make(Module *module, NodeKind kind, const Type *type, Position position, Node *const *children,
                size_t count) {
    Node *node = arena_alloc(module->arena, sizeof *node + count * sizeof(Node *));
    node->kind = kind;
    node->type = type;
    node->position = position;
    node->children = (NodeList){(Node **)(node + 1), (uint32_t)count, (uint32_t)count};
    for (size_t i = 0; i < count; i++) CHILD(node, i) = children[i];
    return node;
}

Node *node_leaf(Module *module, NodeKind kind, const Type *type, Position position) {
    return node_make(module, kind, type, position, NULL, 0);
}

Node *node_statement(Module *module, NodeKind kind, Position position) {
    return node_leaf(module, kind, type_scalar(module, TYPE_VOID), position);
}

void node_append(Module *module, Node *parent, Node *child) { LIST_ADD(module->arena, parent->children, child); }

Node *node_clone(Module *module, const Node *node) {
    if (!node) return NULL;
    Node *copy = node_make(module, node->kind, node->type, node->position, node->children.items, node->children.count);
    NodeList children = copy->children;
    *copy = *node;
    copy->children = children;
    LIST_EACH (child, copy->children) *child = node_clone(module, *child);
    return copy;
}

Node *build_integer(Module *module, const Type *type, uint64_t value, Position position) {
    Node *node = node_leaf(module, NODE_INTEGER, type, position);
    node->integer = type_wrap(type, value);
    return node;
}

Node *build_real(Module *module, const Type *type, double value, Position position) {
    Node *node = node_leaf(module, NODE_REAL, type, position);
    node->real = type->kind == TYPE_FLOAT ? (double)(float)value : value;
    return node;
}

Node *build_string(Module *module, Bytes text, Position position) {
    Node *node =
        node_leaf(module, NODE_STRING, type_array(module, type_scalar(module, TYPE_CHAR), text.size + 1), position);
    node->text = text;
    return node;
}

Node *build_zero(Module *module, const Type *type, Position position) {
    NodeKind kind = type_is_real(type) ? NODE_REAL : type_is_scalar(type) ? NODE_INTEGER : NODE_AGGREGATE;
    return node_leaf(module, kind, type, position);
}

Node *build_variable(Module *module, Variable *variable, Position position) {
    Node *node = node_leaf(module, NODE_VARIABLE, variable->type, position);
    node->variable = variable;
    return node;
}

Node *build_declare(Module *module, Variable *variable, Node *initial) {
    Node *node = STATEMENT_OF(module, NODE_DECLARE, variable->position, initial);
    node->variable = variable;
    return node;
}

Node *build_dereference(Module *module, Node *pointer) {
    if (pointer->kind == NODE_ADDRESS) return OPERAND(pointer);
    return NODE_OF(module, NODE_DEREFERENCE, pointer->type->target, pointer->position, pointer);
}

Node *build_index(Module *module, Node *pointer, Node *index) {
    index = build_convert(module, index, type_promoted(module, index->type));
    return NODE_OF(module, NODE_INDEX, pointer->type->target, pointer->position, pointer, index);
}

Node *build_member(Module *module, Node *record, uint32_t field) {
    Node *node = NODE_OF(module, NODE_MEMBER, record->type->fields.items[field].type, record->position, record);
    node->field = field;
    return node;
}

Node *build_address(Module *module, Node *place) {
    if (place->kind == NODE_DEREFERENCE) return POINTER(place);
    return NODE_OF(module, NODE_ADDRESS, type_pointer(module, place->type, place_qualifiers(place)), place->position,
                   place);
}

Node *build_decay(Module *module, Node *array) {
    return NODE_OF(module, NODE_DECAY, type_pointer(module, array->type->target, place_qualifiers(array)),
                   array->position, array);
}

Node *build_convert(Module *module, Node *value, const Type *type) {
    if (value->type == type) return value;
    if (value->kind == NODE_INTEGER && type_is_scalar(type)) {
        if (value->integer == 0) return build_zero(module, type, value->position);
        if (type_is_integer(type)) return build_integer(module, type, value->integer, value->position);
        int64_t small = (int64_t)value->integer;
        if (type_is_real(type) && small > 0 && small <= 1 << 24)
            return build_real(module, type, (double)small, value->position);
    }
    if (value->kind == NODE_REAL && type_is_real(type)) return build_real(module, type, value->real, value->position);
    return NODE_OF(module, NODE_CONVERT, type, value->position, value);
}

Node *build_unary(Module *module, Operator op, Node *operand) {
    const Type *type = op == OP_NOT ? type_scalar(module, TYPE_BOOL) : type_promoted(module, operand->type);
    Node *node = NODE_OF(module, NODE_UNARY, type, operand->position, build_convert(module, operand, type));
    node->op = op;
    return node;
}

Node *build_binary(Module *module, Operator op, Node *left, Node *right) {
    OperatorGroup group = operator_info[op].group;
    const Type *left_type = type_promoted(module, left->type), *right_type = type_promoted(module, right->type);
    bool left_points = left_type->kind == TYPE_POINTER, right_points = right_type->kind == TYPE_POINTER;
    if (group == GROUP_LOGIC)
        left_type = right_type = type_scalar(module, TYPE_BOOL);
    else if (left_points && right_points)
        right_type = left_type;
    else if (!left_points && !right_points && group != GROUP_SHIFT)
        left_type = right_type = type_common(module, left_type, right_type);

    const Type *type = right_points ? right_type : left_type;
    if (group == GROUP_COMPARE)
        type = type_scalar(module, TYPE_BOOL);
    else if (group != GROUP_LOGIC && left_points && right_points)
        type = type_scalar(module, TYPE_LONG);
    Node *node = NODE_OF(module, NODE_BINARY, type, left->position, build_convert(module, left, left_type),
                         build_convert(module, right, right_type));
    node->op = op;
    return node;
}

Node *build_assign(Module *module, Node *place, Node *value) {
    return NODE_OF(module, NODE_ASSIGN, place->type, place->position, place, build_convert(module, value, place->type));
}

// A narrow bit-field promotes to int whatever its declared type.
static const Type *promoted_place_type(Module *module, const Node *place) {
    bool narrow = node_is_bit_field(place) && member_field(place)->bit_width < 32;
    return narrow ? type_scalar(module, TYPE_INT) : type_promoted(module, place->type);
}

Node *build_update(Module *module, Operator op, Node *place, Node *value) {
    const Type *computed = promoted_place_type(module, place), *value_type = type_promoted(module, value->type);
    if (computed->kind != TYPE_POINTER && operator_info[op].group != GROUP_SHIFT)
        computed = value_type = type_common(module, computed, value_type);
    Node *node =
        NODE_OF(module, NODE_UPDATE, place->type, place->position, place, build_convert(module, value, value_type));
    node->op = op;
    node->computed = computed;
    return node;
}

Node *build_select(Module *module, Node *condition, Node *chosen, Node *otherwise) {
    condition = build_convert(module, condition, type_scalar(module, TYPE_BOOL));
    return NODE_OF(module, NODE_SELECT, chosen->type, condition->position, condition, chosen,
                   build_convert(module, otherwise, chosen->type));
}

Node *build_comma(Module *module, Node *first, Node *second) {
    return first ? NODE_OF(module, NODE_COMMA, second->type, first->position, first, second) : second;
}

Node *build_both(Module *module, Node *first, Node *second) {
    return first ? build_convert(module, build_binary(module, OP_BIT_AND, first, second), second->type) : second;
}

Node *build_builtin(Module *module, BuiltinId builtin, const Type *type, Position position) {
    Node *node = node_leaf(module, NODE_BUILTIN, type, position);
    node->builtin = builtin;
    return node;
}

static const Type *index_type(Module *module) {
    LIST_EACH (type, module->types)
        if ((*type)->is_native && strcmp((*type)->name, "uint3") == 0) return *type;
    Type *triple = type_new_record(module, "uint3");
    triple->is_native = true, triple->size = 12, triple->alignment = 4;
    for (uint64_t axis = 0; axis < 3; axis++)
        LIST_ADD(module->arena, triple->fields,
                 ((Field){.name = arena_copy(module->arena, &"xyz"[axis], 1),
                          .type = type_scalar(module, TYPE_UINT),
                          .bit_offset = 32 * axis}));
    return triple;
}

Node *build_launch_index(Module *module, BuiltinId builtin, unsigned axis, Position position) {
    return build_member(module, build_builtin(module, builtin, index_type(module), position), axis);
}

void function_begin_with(Module *module, Function *function, Node *statement) {
    Node *body = STATEMENT_OF(module, NODE_BLOCK, function->body->position, statement);
    LIST_EACH (later, function->body->children) node_append(module, body, *later);
    function->body = body;
}

void function_declare_first(Module *module, Function *function, VariableList variables) {
    if (!variables.count) return;
    Node *body = node_statement(module, NODE_BLOCK, function->body->position);
    LIST_EACH (variable, variables) {
        Node *declaration = build_declare(module, *variable, NULL);
        declaration->position = function->position;
        node_append(module, body, declaration);
    }
    LIST_EACH (statement, function->body->children) node_append(module, body, *statement);
    function->body = body;
}
