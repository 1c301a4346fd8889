#include "compiler/ir/ir.h"

const NodeInfo node_info[NODE_KIND_COUNT] = {
#define NODE(kind, name, role, ...) {name, ROLE_##role, __VA_ARGS__},
    NODE_KINDS(NODE)
#undef NODE
};

const OperatorInfo operator_info[OP_COUNT] = {
#define OPERATOR(name, spelling, precedence, group) {spelling, precedence, GROUP_##group},
    OPERATORS(OPERATOR)
#undef OPERATOR
};

Module *module_new(Arena *arena) {
    Module *module = ARENA_NEW(arena, Module);
    module->arena = arena;
    types_start(module);
    return module;
}

Variable *variable_new(Module *module, const char *name, const Type *type, Space space, Position position) {
    Variable *variable = ARENA_NEW(module->arena, Variable);
    *variable = (Variable){.name = name,
                           .id = module->variables.count,
                           .position = position,
                           .type = type,
                           .space = space,
                           .alignment = type->alignment};
    LIST_ADD(module->arena, module->variables, variable);
    return variable;
}

Function *function_new(Module *module, const char *name, Position position) {
    Function *function = ARENA_NEW(module->arena, Function);
    *function = (Function){
        .name = name, .id = module->functions.count, .position = position, .result = type_scalar(module, TYPE_VOID)};
    LIST_ADD(module->arena, module->functions, function);
    return function;
}

bool node_is_place(const Node *node) {
    while (node->kind == NODE_MEMBER) node = OBJECT(node);
    return node->kind == NODE_VARIABLE || node->kind == NODE_DEREFERENCE || node->kind == NODE_INDEX ||
           node->kind == NODE_STRING;
}

unsigned place_qualifiers(const Node *place) {
    switch (place->kind) {
    case NODE_VARIABLE: return place->variable->qualifiers;
    case NODE_STRING: return QUALIFIER_CONST;
    case NODE_MEMBER: return member_field(place)->qualifiers | place_qualifiers(OBJECT(place));
    case NODE_DEREFERENCE:
    case NODE_INDEX: return POINTER(place)->type->qualifiers;
    default: return 0;
    }
}

static uint64_t place_alignment(const Node *place) {
    const Node *whole = NULL;
    uint64_t offset = place->type->alignment;
    if (place->kind == NODE_MEMBER) {
        whole = OBJECT(place);
        offset = member_field(place)->bit_offset / 8;
    } else if ((place->kind == NODE_INDEX || place->kind == NODE_DEREFERENCE) && POINTER(place)->kind == NODE_DECAY) {
        whole = OPERAND(POINTER(place));
    }
    uint64_t bits = whole ? place_alignment(whole) | offset : offset;
    return bits & -bits;
}

bool place_is_misaligned(const Node *place) { return place_alignment(place) < place->type->alignment; }

const Field *member_field(const Node *member) { return &OBJECT(member)->type->fields.items[member->field]; }

const Type *aggregate_part_type(const Node *aggregate, uint32_t index) {
    const Type *type = aggregate->type;
    if (type->kind == TYPE_ARRAY) return type->target;
    return type->fields.items[type->is_union ? aggregate->field : index].type;
}
