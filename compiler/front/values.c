// C++'s ways with values, in C's terms: conversions, references, temporaries and members.
#include "compiler/front/translator.h"
#include "compiler/ir/walk.h"

Variable *new_temporary(Translator *t, const Type *type, Position position) {
    Variable *temporary = variable_new(t->module, "temporary", type, SPACE_LOCAL, position);
    set_trait(t, temporary, TRAIT_TEMPORARY);
    return temporary;
}

Node *as_copy(Translator *t, Node *value) {
    if (trait_of(t, value) != TRAIT_CONSTRUCTED) set_trait(t, value, TRAIT_COPY);
    return value;
}

Node *constructed(Translator *t, Node *effects, Variable *temporary) {
    if (!effects)
        effects = build_convert(t->module, build_zero(t->module, type_scalar(t->module, TYPE_INT), temporary->position),
                                type_scalar(t->module, TYPE_VOID));
    Node *value = build_comma(t->module, effects, build_variable(t->module, temporary, temporary->position));
    set_trait(t, value, TRAIT_CONSTRUCTED);
    return value;
}

// C cannot assign an array, but it can assign a struct that holds one.
static const Type *wrapper_of(Translator *t, const Type *array) {
    Type *wrapper = map_get(&t->wrappers, KEY_OF(array));
    if (wrapper) return wrapper;
    wrapper = type_new_record(t->module, "array");
    wrapper->size = array->size;
    wrapper->alignment = array->alignment;
    LIST_ADD(t->arena, wrapper->fields, ((Field){.name = "elements", .type = array}));
    map_put(t->arena, &t->wrappers, KEY_OF(array), wrapper);
    return wrapper;
}

typedef struct {
    Module *module;
    const Variable *temporary;
    const Node *place;
} Move;

static Node *move_to_place(void *data, Node *node) {
    const Move *move = data;
    return node->kind == NODE_VARIABLE && node->variable == move->temporary ? node_clone(move->module, move->place)
                                                                            : node;
}

Node *store(Translator *t, Node *place, Node *value) {
    Module *module = t->module;
    // An object may keep its own address, so it is built where it will live.
    if (trait_of(t, value) == TRAIT_CONSTRUCTED && !place_qualifiers(place))
        return rewrite(CHILD(value, 0), move_to_place, &(Move){module, CHILD(value, 1)->variable, place});
    if (place->type->kind != TYPE_ARRAY) return build_assign(module, place, value);
    const Type *wrapper = type_pointer(module, wrapper_of(t, place->type), 0);
    Node *whole =
        value->kind == NODE_AGGREGATE
            ? NODE_OF(module, NODE_AGGREGATE, wrapper->target, value->position, value)
            : build_dereference(module,
                                build_convert(module,
                                              build_address(module, node_is_place(value) ? value : as_place(t, value)),
                                              wrapper));
    return build_assign(module, build_dereference(module, build_convert(module, build_address(module, place), wrapper)),
                        whole);
}

bool is_lvalue(const Translator *t, const Node *node) {
    if (trait_of(t, node) == TRAIT_COPY || trait_of(t, node) == TRAIT_CONSTRUCTED) return false;
    switch (node->kind) {
    case NODE_MEMBER: return is_lvalue(t, CHILD(node, 0));
    case NODE_COMMA: return is_lvalue(t, CHILD(node, 1));
    case NODE_SELECT: return is_lvalue(t, CHILD(node, 1)) && is_lvalue(t, CHILD(node, 2));
    default: return node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE || node_is_place(node);
    }
}

static Node *materialize(Translator *t, Node *value) {
    Module *module = t->module;
    Variable *temporary = new_temporary(t, value->type, value->position);
    Node *effects = store(t, build_variable(module, temporary, value->position), value);
    return build_dereference(
        module,
        build_comma(module, effects, build_address(module, build_variable(module, temporary, value->position))));
}

static Node *address_of(Translator *t, Node *value) {
    Node *place = as_place(t, value);
    return build_address(t->module, node_is_bit_field(place) ? materialize(t, place) : place);
}

// (value first, then the place once), as C++17 orders an assignment.
static Node *assignment_as_place(Translator *t, Node *node) {
    Module *module = t->module;
    Node *place = CHILD(node, 0), *effects = node;
    if (node_is_bit_field(place)) return materialize(t, node);
    bool is_through_name =
        place->kind == NODE_DEREFERENCE && CHILD(place, 0)->kind == NODE_VARIABLE && place->type->kind != TYPE_POINTER;
    if (place->kind == NODE_VARIABLE || is_through_name)
        return build_dereference(module,
                                 build_comma(module, effects, build_address(module, node_clone(module, place))));
    Node *address = build_address(module, place);
    Variable *pointer = new_temporary(t, address->type, node->position);
    CHILD(node, 0) =
        build_dereference(module, build_assign(module, build_variable(module, pointer, node->position), address));
    return build_dereference(module, build_comma(module, effects, build_variable(module, pointer, node->position)));
}

Node *as_place(Translator *t, Node *value) {
    Module *module = t->module;
    if (value->kind == NODE_MEMBER && trait_of(t, value) != TRAIT_COPY)
        return build_member(module, as_place(t, CHILD(value, 0)), value->field);
    if (!is_lvalue(t, value)) return materialize(t, value);
    switch (value->kind) {
    case NODE_COMMA:
        return build_dereference(module, build_comma(module, CHILD(value, 0), address_of(t, CHILD(value, 1))));
    case NODE_ASSIGN:
    case NODE_UPDATE: return assignment_as_place(t, value);
    case NODE_SELECT: {
        if (node_is_bit_field(CHILD(value, 1)) || node_is_bit_field(CHILD(value, 2)))
            REFUSE(t->compilation, value->position, "'?:' that chooses a bit-field as a place is not supported");
        Node *chosen = address_of(t, CHILD(value, 1)), *otherwise = address_of(t, CHILD(value, 2));
        const Type *pointer = type_pointer(module, value->type, chosen->type->qualifiers | otherwise->type->qualifiers);
        return build_dereference(
            module, build_select(module, CHILD(value, 0), build_convert(module, chosen, pointer), otherwise));
    }
    default: return value;
    }
}

Node *coerce(Translator *t, Node *value, const Type *type) {
    if (value->type == type) return value;
    if (value->type->kind == TYPE_ARRAY && type->kind != TYPE_ARRAY) value = build_decay(t->module, as_place(t, value));
    if (value->type != type && type->kind != TYPE_VOID && !(type_is_scalar(type) && type_is_scalar(value->type)))
        REFUSE(t->compilation, value->position, "this conversion from '%s' to '%s' is not supported; write it out",
               type_spelling(t->arena, value->type), type_spelling(t->arena, type));
    return build_convert(t->module, value, type);
}

Node *coerce_to(Translator *t, Node *value, CXType type, CXCursor user) {
    const Type *translated = translate_type(t, type, user);
    if (!is_reference(t, type)) return coerce(t, value, translated);
    if (value->type->kind != TYPE_ARRAY || translated->target->kind != TYPE_ARRAY)
        value = coerce(t, value, translated->target);
    return build_convert(t->module, address_of(t, value), translated);
}

// Looks through anonymous members too.
static Node *find_field(Translator *t, Node *object, CXCursor field) {
    const Record *record = record_of(t, object->type);
    for (uint32_t i = 0; record && i < record->fields.count; i++) {
        if (clang_equalCursors(record->fields.items[i], field)) return build_member(t->module, object, i);
        Node *inner =
            object->type->fields.items[i].name[0] ? NULL : find_field(t, build_member(t->module, object, i), field);
        if (inner) return inner;
    }
    return NULL;
}

Node *select_field(Translator *t, Node *record, CXCursor field) {
    if (clang_CXXField_isMutable(field) && place_qualifiers(record) & QUALIFIER_CONST) {
        const Type *writable = type_pointer(t->module, record->type, place_qualifiers(record) & QUALIFIER_VOLATILE);
        record = build_dereference(t->module, build_convert(t->module, address_of(t, record), writable));
    }
    Node *member = find_field(t, record, field);
    if (!member)
        REFUSE(t->compilation, record->position, "the member '%s' cannot be reached from '%s'", spelling_of(t, field),
               type_spelling(t->arena, record->type));
    return member;
}

Node *part_of(Translator *t, const Node *whole, uint32_t index) {
    Module *module = t->module;
    Node *copy = node_clone(module, whole);
    if (whole->type->kind == TYPE_RECORD) return build_member(module, copy, index);
    return build_index(module, build_decay(module, copy),
                       build_integer(module, type_scalar(module, TYPE_INT), index, whole->position));
}
