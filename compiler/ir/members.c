#include "compiler/ir/members.h"

#include "compiler/ir/uses.h"

#include <inttypes.h>

bool type_is_library_number(const Type *type) {
    return type->kind == TYPE_RECORD && (starts_with(type->name, "__half") || starts_with(type->name, "__nv_"));
}

static const Node *enclosing(const Node *part) {
    return part->kind == NODE_MEMBER ? OBJECT(part) : OPERAND(POINTER(part));
}

static bool is_fixed_part(const Node *node) {
    if (node->kind == NODE_INDEX)
        return POINTER(node)->kind == NODE_DECAY && SUBSCRIPT(node)->kind == NODE_INTEGER &&
               SUBSCRIPT(node)->integer < enclosing(node)->type->count;
    if (node->kind != NODE_MEMBER || node_is_bit_field(node) || member_field(node)->qualifiers) return false;
    return !OBJECT(node)->type->is_union && !type_is_library_number(OBJECT(node)->type);
}

Variable *member_root(const Node *place) {
    while (is_fixed_part(place)) place = enclosing(place);
    return place->kind == NODE_VARIABLE && !(place->variable->qualifiers & QUALIFIER_VOLATILE) ? place->variable : NULL;
}

uint64_t member_offset(const Node *place) {
    if (place->kind == NODE_VARIABLE) return 0;
    uint64_t own = place->kind == NODE_MEMBER ? member_field(place)->bit_offset / 8
                                              : SUBSCRIPT(place)->integer * place->type->size;
    return member_offset(enclosing(place)) + own;
}

const char *member_name(const Module *module, const Node *place) {
    if (place->kind == NODE_VARIABLE) return place->variable->name;
    const char *outer = member_name(module, enclosing(place));
    if (place->kind == NODE_INDEX)
        return arena_printf(module->arena, "%s[%" PRIu64 "]", outer, SUBSCRIPT(place)->integer);
    const char *name = member_field(place)->name;
    return name[0] ? arena_printf(module->arena, "%s.%s", outer, name) : outer;
}

static bool is_element(const Node *place) { return place->kind == NODE_INDEX && POINTER(place)->kind == NODE_DECAY; }

bool place_lies_in(const Node *place, const Variable *whole) {
    while (place->kind == NODE_MEMBER || is_element(place))
        place = place->kind == NODE_MEMBER ? OBJECT(place) : OPERAND(POINTER(place));
    return place->kind == NODE_VARIABLE && place->variable == whole;
}

bool tree_may_change(const Node *node, const Variable *whole) {
    if (!node) return false;
    if (is_element(node))
        return tree_may_change(OPERAND(POINTER(node)), whole) || tree_may_change(SUBSCRIPT(node), whole);
    bool exposes = node->kind == NODE_ADDRESS || node->kind == NODE_DECAY || node->kind == NODE_ASSEMBLY;
    if (node_changes_place(node) && place_lies_in(TARGET(node), whole)) return true;
    LIST_EACH (child, node->children)
        if ((exposes && place_lies_in(*child, whole)) || tree_may_change(*child, whole)) return true;
    return false;
}
