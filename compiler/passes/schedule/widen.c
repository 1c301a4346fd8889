// Unrolls a loop that walks along memory, so that the accesses of several turns become one.
//
//     for (k = 0; k < 64; k++) sum += x[k];        for (t = 0; t < 16; t++) {
//                                                      float4 four = *(float4 *)&x[4 * t];
//                                                      sum += four.x; sum += four.y; ...
#include "compiler/ir/copy.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/schedule/staging.h"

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

// Through the address of the first element, it may work out the members' addresses apart, and not see that they adjoin.
Node *build_stored_pack(Module *module, Node *first, uint64_t count) {
    if (first->kind != NODE_INDEX) return build_pack(module, first, count);
    Node *packs = build_convert(module, POINTER(first), type_pointer(module, pack_type(module, first->type, count), 0));
    return build_index(module, packs, build_with_int(module, OP_SHIFT_RIGHT, SUBSCRIPT(first), __builtin_ctzll(count)));
}

Node *build_pack_element(Module *module, Variable *pack, uint64_t index) {
    return build_member(module, build_variable(module, pack, pack->position), (uint32_t)index);
}

uint64_t turns_to_widen(Nest *nest, const Access *access) {
    const Node *loop = access->loop;
    if (!loop || !loop_turns(loop) || loop->unroll == 1 || !access->address.is_known) return 1;
    if (tree_contains(LOOP_BODY(loop), is_loop) || tree_size(LOOP_BODY(loop)) > LARGEST_BODY) return 1;
    if (!affine_place(nest, access->place)) return 1;
    if (!can_hold(nest, access)) return 1;
    uint64_t count = MOST_TURNS;
    while (count > 1 &&
           ((uint64_t)loop_turns(loop) % count || !access_can_widen(nest, access, loop_counter(loop), count)))
        count /= 2;
    return count;
}

// A stream whose elements are held in a pack for several turns.
typedef struct {
    const Stream *stream;
    uint64_t count;
    Node *in_memory, *held; // for any turn, and for those that are now in `pack`
    Variable *pack;
} Window;

typedef LIST(Window) WindowList;

static WindowList windows_of(Nest *nest, Node *loop) {
    StreamList streams = streams_of(nest, loop);
    WindowList windows = {0};
    LIST_EACH (stream, streams) {
        Window window = {.stream = stream, .count = turns_to_widen(nest, &stream->access)};
        if (window.count == 1) continue;
        Node *lowest = affine_place(nest, stream->access.place);
        if (runs_backward(stream))
            SUBSCRIPT(lowest) = build_with_int(nest->module, OP_SUBTRACT, SUBSCRIPT(lowest), (int64_t)window.count - 1);
        window.in_memory = build_pack(nest->module, lowest, window.count);
        LIST_ADD(nest->module->arena, windows, window);
    }
    return windows;
}

Node *writable(Module *module, Node *place) {
    return build_dereference(module,
                             build_convert(module, build_address(module, place), type_pointer(module, place->type, 0)));
}

static void append_turn(Module *module, Node *body, const Node *loop, WindowList windows, Node *first, uint64_t turn) {
    Map renames = {0};
    Variable *number = variable_rename(module, &renames, loop_counter(loop));
    Node *value = build_binary(module, OP_ADD, first, build_int(module, (int64_t)turn, loop->position));
    node_append(module, body, build_declare(module, number, value));
    LIST_EACH (window, windows) {
        if (turn % window->count == 0) {
            window->held = tree_copy(module, &renames, window->in_memory);
            Node *start = window->stream->is_loaded ? node_clone(module, window->held)
                                                    : build_zero(module, window->held->type, loop->position);
            window->pack = append_local(module, body, "held", start)->variable;
        }
        uint64_t element =
            runs_backward(window->stream) ? window->count - 1 - turn % window->count : turn % window->count;
        LIST_EACH (statement, window->stream->statements)
            INITIAL(*statement) = build_pack_element(module, window->pack, element);
    }
    node_append(module, body, tree_copy(module, &renames, LOOP_BODY(loop)));
    LIST_EACH (window, windows)
        if (window->stream->is_stored && (turn + 1) % window->count == 0)
            node_append(module, body,
                        build_assign(module, writable(module, window->held),
                                     build_variable(module, window->pack, loop->position)));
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
    WindowList windows = windows_of(widener->nest, loop);
    if (!windows.count) return block;
    widener->widened += windows.count;
    int64_t turns = 1;
    LIST_EACH (window, windows)
        if ((int64_t)window->count > turns) turns = (int64_t)window->count;
    Position at = loop->position;
    Variable *counter = new_local(module, "turns", type_scalar(module, TYPE_INT), at);
    Node *body = node_statement(module, NODE_BLOCK, at);
    for (int64_t turn = 0; turn < turns; turn++) {
        Node *first =
            build_binary(module, OP_MULTIPLY, build_variable(module, counter, at), build_int(module, turns, at));
        append_turn(module, body, loop, windows, first, (uint64_t)turn);
    }
    Node *widened = build_counted_loop(module, counter, loop_turns(loop) / turns, body);
    if (loop->unroll == UNROLL_FULLY) FOR_LOOP(widened)->unroll = UNROLL_FULLY;
    return widened;
}

unsigned widen_loops(Nest *nest, Node *tree) {
    Widener widener = {nest, 0};
    rewrite(tree, widen_loop, &widener);
    return widener.widened;
}
