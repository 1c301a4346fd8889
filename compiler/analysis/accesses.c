#include "compiler/analysis/accesses.h"

#include <stdlib.h>

bool place_is_in_memory(const Node *place) {
    while (place->kind == NODE_MEMBER) place = OBJECT(place);
    if (place->kind == NODE_VARIABLE) return place->variable->space != SPACE_LOCAL;
    return place->kind == NODE_INDEX || place->kind == NODE_DEREFERENCE;
}

Node *accessed_place(const Node *statement) {
    Node *place = statement->kind == NODE_DECLARE || statement->kind == NODE_ASSIGN ? CHILD(statement, 0) : NULL;
    return place && place_is_in_memory(place) ? place : NULL;
}

static const Node *value_of(const Node *statement) {
    return statement->kind == NODE_DECLARE ? INITIAL(statement) : statement;
}

bool is_made_every_turn(const Access *access) {
    LIST_EACH (statement, LOOP_BODY(access->loop)->children)
        if (*statement == access->statement) return true;
    return false;
}

bool is_unsafe_to_speculate(const Node *statement) {
    const Node *value = statement->kind == NODE_DECLARE ? INITIAL(statement) : NULL;
    if (!value) return false;
    if (place_is_in_memory(value) || builtin_touches_memory(value)) return true;
    bool divides = value->kind == NODE_BINARY && (value->op == OP_DIVIDE || value->op == OP_REMAINDER);
    if (!divides || !type_is_integer(value->type)) return false;
    return RIGHT(value)->kind != NODE_INTEGER || (int64_t)RIGHT(value)->integer <= 0;
}

static void gather(Nest *nest, AccessList *list, Node *node, const Node *loop, double count) {
    if (!node) return;
    Access access = {node, accessed_place(node), .loop = loop, .count = count};
    if (access.place) access.address = affine_address(nest, access.place);
    access.is_store = node->kind == NODE_ASSIGN || builtin_writes(value_of(node));
    if (access.place || builtin_touches_memory(value_of(node))) LIST_ADD(nest->module->arena, *list, access);
    if (node->kind == NODE_LOOP)
        gather(nest, list, LOOP_BODY(node), node,
               count * (loop_turns(node) ? (double)loop_turns(node) : GUESSED_TURNS));
    if (node->kind != NODE_BLOCK && node->kind != NODE_IF) return;
    for (uint32_t i = node->kind == NODE_IF; i < node->children.count; i++)
        gather(nest, list, CHILD(node, i), loop, count);
}

AccessList accesses_in(Nest *nest, Node *tree) {
    AccessList list = {0};
    gather(nest, &list, tree, NULL, 1);
    return list;
}

int parameter_number(const Nest *nest, const Variable *variable) {
    for (uint32_t i = 0; i < nest->kernel->parameters.count; i++)
        if (nest->kernel->parameters.items[i] == variable) return (int)i;
    return -1;
}

const Variable *place_root(const Nest *nest, const Node *place) {
    if (place->kind == NODE_VARIABLE) return place->variable;
    if (place->kind == NODE_MEMBER) return place_root(nest, OBJECT(place));
    return place->kind == NODE_INDEX || place->kind == NODE_DEREFERENCE ? pointer_root(nest, POINTER(place)) : NULL;
}

const Variable *pointer_root(const Nest *nest, const Node *pointer) {
    if (pointer->kind == NODE_VARIABLE) {
        const Use *use = &nest->uses[pointer->variable->id];
        if (pointer->variable->space != SPACE_LOCAL || !use_is_fixed(use)) return NULL;
        if (!use->declaration) return pointer->variable;
        return INITIAL(use->declaration) ? pointer_root(nest, INITIAL(use->declaration)) : NULL;
    }
    if (pointer->kind == NODE_ADDRESS || pointer->kind == NODE_DECAY) return place_root(nest, OPERAND(pointer));
    if (pointer->kind != NODE_CONVERT && pointer->kind != NODE_BINARY) return NULL;
    LIST_EACH (operand, pointer->children)
        if ((*operand)->type->kind == TYPE_POINTER) return pointer_root(nest, *operand);
    return NULL;
}

// No parameter can point to a local, and nothing may write a constant during a launch.
static bool is_out_of_reach(const Nest *nest, const Access *access) {
    const Variable *root = access->place ? place_root(nest, access->place) : NULL;
    return root && (root->space == SPACE_CONSTANT || (root->space == SPACE_LOCAL && parameter_number(nest, root) < 0));
}

static bool ends_before(const Nest *nest, const Access *a, const Access *b) {
    return affine_range(nest, &a->address).most + a->place->type->size <= affine_range(nest, &b->address).least;
}

bool accesses_are_apart(const Nest *nest, const Access *a, const Access *b) {
    if (!a->address.base) return b->address.base && is_out_of_reach(nest, a);
    if (!b->address.base) return is_out_of_reach(nest, b);
    if (a->address.base == b->address.base) return ends_before(nest, a, b) || ends_before(nest, b, a);
    if (a->address.base->space == SPACE_SHARED || b->address.base->space == SPACE_SHARED) return true;
    int first = parameter_number(nest, a->address.base), second = parameter_number(nest, b->address.base);
    return first >= 0 && second >= 0 && !(nest->assumptions->of_parameter[first] & ORIGIN(second));
}

Affine distance_between(const Nest *nest, const Access *a, const Access *b) {
    if (a->address.base != b->address.base) return (Affine){0};
    Affine offset = b->address;
    offset.base = NULL;
    Affine distance = affine_sum(nest, a->address, -1, offset);
    return distance.count ? (Affine){0} : distance;
}

bool accesses_coincide(const Nest *nest, const Access *a, const Access *b) {
    Affine distance = distance_between(nest, a, b);
    if (!distance.is_known || distance.constant || a->place->type != b->place->type) return false;
    return a->place->kind != NODE_MEMBER && b->place->kind != NODE_MEMBER;
}

bool base_is_aligned(const Nest *nest, const Variable *base) {
    if (base && base->space == SPACE_SHARED) return base->alignment >= WIDEST_ACCESS;
    int parameter = parameter_number(nest, base);
    return parameter >= 0 && nest->assumptions->aligned & ORIGIN(parameter);
}

// NVRTC copies a struct's padding with it, but not once it is part of a wider value.
bool place_can_widen(const Node *place, uint64_t count) {
    uint64_t width = place->type->size * count;
    if (place->kind == NODE_MEMBER || type_has_padding(place->type)) return false;
    return width && width <= WIDEST_ACCESS && !(width & (width - 1));
}

bool access_can_widen(const Nest *nest, const Access *access, const Variable *atom, uint64_t count) {
    if (!base_is_aligned(nest, access->address.base) || !place_can_widen(access->place, count)) return false;
    const Affine *address = &access->address;
    int64_t size = (int64_t)access->place->type->size, width = size * (int64_t)count;
    int64_t step = affine_factor(address, atom);
    if (llabs(step) != size) return false;
    for (const Term *term = address->terms; term < address->terms + address->count; term++)
        if (term->atom != atom && term->factor % width) return false;
    return (address->constant + (step < 0 ? size : 0)) % width == 0;
}
