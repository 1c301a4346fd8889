// Unrolls a loop that walks along memory, so that the loads of several turns become one.
//
//     for (k = 0; k < 64; k++) sum += x[k];        for (t = 0; t < 16; t++) {
//                                                      float4 four = *(float4 *)&x[4 * t];
//                                                      sum += four.x; sum += four.y; ...
#include "compiler/ir/copy.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/schedule/schedule.h"

#include <string.h>

enum { MOST_TURNS = 4, LARGEST_BODY = 300 };
#define PACK_NAME "kjit pack"

// It has a member for each element. An array would be indexed through its address, and so seem to be in memory.
static const Type *pack_type(Module *module, const Type *element, uint64_t count) {
    LIST_EACH (type, module->types)
        if ((*type)->fields.count == count && (*type)->fields.items[0].type == element &&
            strcmp((*type)->name, PACK_NAME) == 0)
            return *type;
    Type *pack = type_new_record(module, PACK_NAME);
    pack->size = pack->alignment = element->size * count;
    for (uint64_t i = 0; i < count; i++) {
        Field field = {arena_printf(module->arena, "at%u", (unsigned)i), element, .bit_offset = 8 * i * element->size};
        LIST_ADD(module->arena, pack->fields, field);
    }
    return pack;
}

Node *build_pack(Module *module, Node *first, uint64_t count) {
    const Type *pointer = type_pointer(module, pack_type(module, first->type, count), place_qualifiers(first));
    return build_dereference(module, build_convert(module, build_address(module, first), pointer));
}

Node *build_pack_element(Module *module, Variable *pack, uint64_t index) {
    return build_member(module, build_variable(module, pack, pack->position), (uint32_t)index);
}

static bool is_loop(const Node *node) { return node->kind == NODE_LOOP; }

static bool is_made_every_turn(const Access *load) {
    LIST_EACH (statement, CHILD(load->loop, 2)->children)
        if (*statement == load->statement) return true;
    return false;
}

uint64_t turns_to_widen(Nest *nest, const Access *load) {
    const Node *loop = load->loop;
    if (!loop || !loop_turns(loop) || loop->unroll == 1 || load->is_store || !load->address.is_known) return 1;
    Node *body = CHILD(loop, 2);
    if (!is_made_every_turn(load) || tree_contains(body, is_loop) || tree_size(body) > LARGEST_BODY) return 1;
    if (!affine_place(nest, load->place) || affine_factor(&load->address, loop_counter(loop)) < 0) return 1;
    AccessList others = accesses_in(nest, body);
    LIST_EACH (other, others)
        if (other->is_store && !accesses_are_apart(nest, load, other)) return 1;
    uint64_t count = MOST_TURNS;
    while (count > 1 &&
           ((uint64_t)loop_turns(loop) % count || !access_can_widen(nest, load, loop_counter(loop), count)))
        count /= 2;
    return count;
}

typedef struct {
    Nest *nest;
    unsigned widened;
} Widener;

static Node *widen_loop(void *data, Node *block) {
    Widener *widener = data;
    Nest *nest = widener->nest;
    Module *module = nest->module;
    if (!holds_counted_loop(block) || tree_contains(CHILD(CHILD(block, 1), 2), is_loop)) return block;
    Node *loop = CHILD(block, 1);
    AccessList loads = accesses_in(nest, loop);
    uint64_t *counts = ARENA_ARRAY(module->arena, uint64_t, loads.count), turns = 1;
    for (uint32_t i = 0; i < loads.count; i++) {
        counts[i] = turns_to_widen(nest, &loads.items[i]);
        if (counts[i] > turns) turns = counts[i];
    }
    if (turns == 1) return block;

    Position at = loop->position;
    Variable *counter = new_local(module, "turns", type_scalar(module, TYPE_INT), at);
    Variable **packs = ARENA_ARRAY(module->arena, Variable *, loads.count);
    Node **places = ARENA_ARRAY(module->arena, Node *, loads.count), *body = node_statement(module, NODE_BLOCK, at);
    for (uint32_t i = 0; i < loads.count; i++)
        if (counts[i] > 1)
            places[i] = build_pack(module, affine_place(nest, loads.items[i].place), counts[i]), widener->widened++;
    for (uint64_t turn = 0; turn < turns; turn++) {
        Map renames = {0};
        Node *first = build_binary(module, OP_MULTIPLY, build_variable(module, counter, at),
                                   build_int(module, (int64_t)turns, at));
        Variable *number = variable_rename(module, &renames, loop_counter(loop));
        node_append(
            module, body,
            build_declare(module, number, build_binary(module, OP_ADD, first, build_int(module, (int64_t)turn, at))));
        for (uint32_t i = 0; i < loads.count; i++) {
            if (counts[i] == 1) continue;
            if (turn % counts[i] == 0)
                packs[i] = append_local(module, body, "ahead", tree_copy(module, &renames, places[i]))->variable;
            CHILD(loads.items[i].statement, 0) = build_pack_element(module, packs[i], turn % counts[i]);
        }
        node_append(module, body, tree_copy(module, &renames, CHILD(loop, 2)));
    }
    return build_counted_loop(module, counter, loop_turns(loop) / (int64_t)turns, body);
}

unsigned widen_loops(Nest *nest, Node *tree) {
    Widener widener = {nest, 0};
    rewrite(tree, widen_loop, &widener);
    return widener.widened;
}
