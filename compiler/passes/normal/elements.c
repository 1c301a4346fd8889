// Loads a small struct whole where a loop reads its members, so that it can be staged like any other element.
//
//     for (k...) { float x = p[k].x, y = p[k].y; }        for (k...) { float2 e = p[k]; float x = e.x, y = e.y; }
#include "compiler/analysis/accesses.h"
#include "compiler/passes/normal/normal.h"

static bool loads_member_every_turn(const Access *access) {
    if (access->is_store || !access->place || access->place->kind != NODE_MEMBER) return false;
    return access->loop && loop_turns(access->loop) && is_made_every_turn(access);
}

// Nothing else shows that all of the element exists, since a struct may be a view of an array that ends inside it.
static bool reads_both_ends(Nest *nest, AccessList all, const Access *whole, const Node *loop) {
    bool reads_start = false, reads_end = false;
    LIST_EACH (other, all) {
        if (other->loop != loop || !loads_member_every_turn(other) || node_is_bit_field(other->place)) continue;
        Affine offset = distance_between(nest, other, whole);
        reads_start |= offset.is_known && offset.constant == 0;
        reads_end |=
            offset.is_known && offset.constant == (int64_t)(whole->place->type->size - other->place->type->size);
    }
    return reads_start && reads_end;
}

// The other members must not be written meanwhile, or reading them would be a race.
static bool can_load_whole(Nest *nest, AccessList all, const Access *member) {
    if (!loads_member_every_turn(member)) return false;
    Access whole = {.place = OBJECT(member->place), .address = affine_address(nest, OBJECT(member->place))};
    if (!place_can_widen(whole.place, 1) || !affine_place(nest, whole.place) ||
        !affine_factor(&whole.address, loop_counter(member->loop)))
        return false;
    if (!reads_both_ends(nest, all, &whole, member->loop)) return false;
    LIST_EACH (other, all)
        if (other->is_store && !accesses_are_apart(nest, &whole, other)) return false;
    return true;
}

static void load_whole(Module *module, const Access *member) {
    Node *body = LOOP_BODY(member->loop), *steps = node_statement(module, NODE_BLOCK, member->place->position);
    Node *element = append_local(module, steps, "element", OBJECT(member->place));
    INITIAL(member->statement) = build_member(module, element, member->place->field);
    node_append(module, steps, member->statement);
    replace_statement(module, body, position_in(body, member->statement), steps);
}

void load_elements_whole(Nest *nest) {
    AccessList all = accesses_in(nest, nest->kernel->body), chosen = {0};
    LIST_EACH (access, all)
        if (can_load_whole(nest, all, access)) LIST_ADD(nest->module->arena, chosen, *access);
    LIST_EACH (access, chosen) load_whole(nest->module, access);
    if (chosen.count) simplify(nest);
}
