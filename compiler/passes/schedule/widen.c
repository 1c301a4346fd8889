// Unrolls a loop that walks along memory, so that the accesses of several turns become one.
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

static bool is_made_every_turn(const Access *access) {
    LIST_EACH (statement, LOOP_BODY(access->loop)->children)
        if (*statement == access->statement) return true;
    return false;
}

// Its elements stay in registers for several turns. So nothing else may touch them meanwhile, unless all only read
// them, and they are written back only if every turn would have written its own.
static bool can_hold(Nest *nest, const Access *access) {
    AccessList all = accesses_in(nest, (Node *)access->loop);
    bool is_read = false, is_written = false, has_store = false, is_shared = false;
    LIST_EACH (other, all) {
        if (accesses_coincide(nest, access, other)) {
            has_store |= other->is_store;
            *(other->is_store ? &is_written : &is_read) |= is_made_every_turn(other);
        } else if (!accesses_are_apart(nest, access, other)) {
            if (other->is_store) return false;
            is_shared = true;
        }
    }
    return has_store ? is_written && !is_shared : is_read;
}

uint64_t turns_to_widen(Nest *nest, const Access *access) {
    const Node *loop = access->loop;
    if (!loop || !loop_turns(loop) || loop->unroll == 1 || !access->address.is_known) return 1;
    if (tree_contains(LOOP_BODY(loop), is_loop) || tree_size(LOOP_BODY(loop)) > LARGEST_BODY) return 1;
    if (!affine_place(nest, access->place) || affine_factor(&access->address, loop_counter(loop)) <= 0) return 1;
    if (!can_hold(nest, access)) return 1;
    uint64_t count = MOST_TURNS;
    while (count > 1 &&
           ((uint64_t)loop_turns(loop) % count || !access_can_widen(nest, access, loop_counter(loop), count)))
        count /= 2;
    return count;
}

// The accesses of one element in each turn.
typedef struct {
    uint64_t count;
    Node *in_memory, *held; // for any turn, and for those that are now in `pack`
    bool is_loaded, is_stored;
    Variable *pack;
    NodeList statements;
} Stream;

typedef LIST(Stream) StreamList;

static StreamList streams_of(Nest *nest, Node *loop) {
    Module *module = nest->module;
    AccessList accesses = accesses_in(nest, loop);
    StreamList streams = {0};
    LIST_EACH (first, accesses) {
        Stream stream = {.count = turns_to_widen(nest, first)};
        for (const Access *earlier = accesses.items; earlier < first; earlier++)
            if (accesses_coincide(nest, first, earlier)) stream.count = 1;
        if (stream.count == 1) continue;
        stream.in_memory = build_pack(module, affine_place(nest, first->place), stream.count);
        stream.is_loaded = !first->is_store || !is_made_every_turn(first);
        LIST_EACH (access, accesses) {
            if (!accesses_coincide(nest, first, access)) continue;
            stream.is_stored |= access->is_store;
            LIST_ADD(module->arena, stream.statements, access->statement);
        }
        LIST_ADD(module->arena, streams, stream);
    }
    return streams;
}

// What is stored may have been read through a pointer to const.
static Node *writable(Module *module, Node *place) {
    return build_dereference(module,
                             build_convert(module, build_address(module, place), type_pointer(module, place->type, 0)));
}

static void append_turn(Module *module, Node *body, const Node *loop, StreamList streams, Node *first, uint64_t turn) {
    Map renames = {0};
    Variable *number = variable_rename(module, &renames, loop_counter(loop));
    Node *value = build_binary(module, OP_ADD, first, build_int(module, (int64_t)turn, loop->position));
    node_append(module, body, build_declare(module, number, value));
    LIST_EACH (stream, streams) {
        if (turn % stream->count == 0) {
            stream->held = tree_copy(module, &renames, stream->in_memory);
            Node *start = stream->is_loaded ? node_clone(module, stream->held)
                                            : build_zero(module, stream->held->type, loop->position);
            stream->pack = append_local(module, body, "held", start)->variable;
        }
        LIST_EACH (statement, stream->statements)
            INITIAL(*statement) = build_pack_element(module, stream->pack, turn % stream->count);
    }
    node_append(module, body, tree_copy(module, &renames, LOOP_BODY(loop)));
    LIST_EACH (stream, streams)
        if (stream->is_stored && (turn + 1) % stream->count == 0)
            node_append(module, body,
                        build_assign(module, writable(module, stream->held),
                                     build_variable(module, stream->pack, loop->position)));
}

typedef struct {
    Nest *nest;
    unsigned widened;
} Widener;

static Node *widen_loop(void *data, Node *block) {
    Widener *widener = data;
    Module *module = widener->nest->module;
    if (!holds_counted_loop(block) || tree_contains(LOOP_BODY(FOR_LOOP(block)), is_loop)) return block;
    Node *loop = FOR_LOOP(block);
    StreamList streams = streams_of(widener->nest, loop);
    if (!streams.count) return block;
    widener->widened += streams.count;
    int64_t turns = 1;
    LIST_EACH (stream, streams)
        if ((int64_t)stream->count > turns) turns = (int64_t)stream->count;
    Position at = loop->position;
    Variable *counter = new_local(module, "turns", type_scalar(module, TYPE_INT), at);
    Node *body = node_statement(module, NODE_BLOCK, at);
    for (int64_t turn = 0; turn < turns; turn++) {
        Node *first =
            build_binary(module, OP_MULTIPLY, build_variable(module, counter, at), build_int(module, turns, at));
        append_turn(module, body, loop, streams, first, (uint64_t)turn);
    }
    return build_counted_loop(module, counter, loop_turns(loop) / turns, body);
}

unsigned widen_loops(Nest *nest, Node *tree) {
    Widener widener = {nest, 0};
    rewrite(tree, widen_loop, &widener);
    return widener.widened;
}
