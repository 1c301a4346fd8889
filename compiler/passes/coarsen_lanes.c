// One statement, for each lane of a coarsened thread in turn. An element that follows its neighbour's in memory is
// loaded with them before the statement, or stored with them after it.
#include "compiler/ir/build.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/coarsener.h"

#include <string.h>

typedef struct {
    const Node *place;
    Variable *pack;
    bool is_read, is_stored;
} Stream;

typedef struct {
    Coarsener *c;
    const Node *statement, *lane;
    LIST(Stream) streams;
} Stager;

static Node *element(Module *module, Node *array, const Node *lane) {
    return build_index(module, build_decay(module, array), node_clone(module, lane));
}

static Node *stepped(Module *module, Node *first, uint64_t stride, const Node *lane) {
    const Type *type = first->type, *counted = type->kind == TYPE_POINTER ? lane->type : type_promoted(module, type);
    Node *distance = build_convert(module, node_clone(module, lane), counted);
    if (type->kind == TYPE_POINTER && type->target->size && stride % type->target->size == 0)
        stride /= type->target->size;
    else if (type->kind == TYPE_POINTER)
        first = build_convert(module, first, type_pointer(module, type_scalar(module, TYPE_CHAR), type->qualifiers));
    if (stride != 1)
        distance = build_binary(module, OP_MULTIPLY, distance, build_integer(module, counted, stride, first->position));
    return build_convert(module, build_binary(module, OP_ADD, first, distance), type);
}

// `is_read` is false of a place that is changed, or whose address is taken.
static Node *translate(const Stager *s, const Node *node, bool is_read) {
    if (!node) return NULL;
    Module *module = s->c->module;
    LIST_EACH (stream, s->streams)
        if ((is_read || stream->is_stored) && trees_match(node, stream->place))
            return element(module, build_member(module, build_variable(module, stream->pack, node->position), 0),
                           s->lane);
    Shape shape = node_is_expression(node) ? shape_of(s->c, node) : VARYING;
    if (is_uniform(shape)) return node_clone(module, node);
    if (!shape.varies && (node->type->kind == TYPE_POINTER || is_grouped(s->c, shape)))
        return stepped(module, node_clone(module, node), shape.stride, s->lane);
    Variable *copies = node->kind == NODE_VARIABLE ? s->c->held[node->variable->id].copies : NULL;
    if (copies) return element(module, build_variable(module, copies, node->position), s->lane);
    Node *copy = node_clone(module, node);
    for (uint32_t i = 0; i < node->children.count; i++) {
        bool is_target = i == 0 && (node_changes_place(node) || node->kind == NODE_ADDRESS || node->kind == NODE_DECAY);
        CHILD(copy, i) = translate(s, CHILD(node, i), node->kind == NODE_MEMBER ? is_read : !is_target);
    }
    return copy;
}

Node *in_lane(Coarsener *c, const Node *tree, const Node *lane) {
    return translate(&(Stager){.c = c, .lane = lane}, tree, true);
}

Variable *new_lane(Coarsener *c, Position position) {
    return variable_new(c->module, "lane", type_scalar(c->module, TYPE_INT), SPACE_LOCAL, position);
}

Node *loop_over_lanes(Coarsener *c, Variable *lane, Node *block, bool unrolls) {
    Module *module = c->module;
    Position at = lane->position;
    Node *goes_on = build_binary(module, OP_LESS, build_variable(module, lane, at),
                                 build_integer(module, lane->type, c->lanes, at));
    Node *step =
        build_update(module, OP_ADD, build_variable(module, lane, at), build_integer(module, lane->type, 1, at));
    Node *loop = STATEMENT_OF(module, NODE_LOOP, at, goes_on, step, block);
    loop->unroll = unrolls ? UNROLL_FULLY : 1;
    return STATEMENT_OF(module, NODE_BLOCK, at, build_declare(module, lane, build_zero(module, lane->type, at)), loop);
}

static bool is_conditional(const Node *node) { return node->kind == NODE_IF || node->kind == NODE_SELECT; }

// Whether every path through `node` reads or, with `writes`, sets all of `place`.
static bool always_touches(const Node *node, const Node *place, bool writes) {
    if (!node || node->kind == NODE_ADDRESS || node->kind == NODE_DECAY) return false;
    if (writes ? node_changes_place(node) && trees_match(TARGET(node), place) : trees_match(node, place)) return true;
    if (is_conditional(node) && always_touches(THEN(node), place, writes) && always_touches(ELSE(node), place, writes))
        return true;
    bool branches = is_conditional(node) || node->kind == NODE_SWITCH ||
                    (node->kind == NODE_BINARY && operator_info[node->op].group == GROUP_LOGIC);
    for (uint32_t i = 0; i < (branches ? 1 : node->children.count); i++)
        if (always_touches(CHILD(node, i), place, writes)) return true;
    return false;
}

// Loads may move before a statement, and stores after it, only if on no path anything touches memory after a write.
static bool writes_last(const Coarsener *c, const Node *node, bool *has_written) {
    if (!node) return true;
    Accesses own = {0};
    if (node->kind == NODE_CALL || node->kind == NODE_BUILTIN) own = tree_accesses(&c->pointers, (Node *)node);
    if (node_changes_place(node)) own.written = place_origins(&c->pointers, TARGET(node));
    own.read |= place_origins(&c->pointers, node);
    bool before_arms = false;
    for (uint32_t i = 0; i < node->children.count; i++) {
        bool state = is_conditional(node) && i == 2 ? before_arms : *has_written;
        // An assignment evaluates its value first.
        if (!writes_last(c, CHILD(node, node_changes_place(node) ? node->children.count - 1 - i : i), &state))
            return false;
        *has_written |= state;
        if (i == 0) before_arms = state;
    }
    if (*has_written && (own.read | own.written) & ~ORIGIN_LOCAL) return false;
    *has_written |= (own.written & ~ORIGIN_LOCAL) != 0;
    return true;
}

static const Type *pack_type(Coarsener *c, const Type *element_type) {
    Module *module = c->module;
    const Type *array = type_array(module, element_type, c->lanes);
    LIST_EACH (type, module->types)
        if ((*type)->fields.count == 1 && (*type)->fields.items[0].type == array &&
            strcmp((*type)->name, "kjit lanes") == 0)
            return *type;
    Type *pack = type_new_record(module, "kjit lanes");
    pack->size = pack->alignment = array->size;
    LIST_ADD(module->arena, pack->fields, ((Field){.name = "of", .type = array}));
    return pack;
}

static void find_stream(void *data, Node *place) {
    Stager *s = data;
    Coarsener *c = s->c;
    if ((place->kind != NODE_INDEX && place->kind != NODE_DEREFERENCE) || place->type->kind == TYPE_ARRAY) return;
    Shape shape = address_shape(c, place);
    uint64_t width = place->type->size * c->lanes;
    if (shape.varies || shape.stride != place->type->size) return;
    c->is_too_wide |= width > WIDEST_ACCESS;
    if (!width || width & (width - 1) || width > WIDEST_ACCESS || (uint64_t)1 << shape.zeros < width) return;
    LIST_EACH (known, s->streams)
        if (trees_match(place, known->place)) return;
    Stream stream = {.place = place, .is_stored = always_touches(s->statement, place, true)};
    if (!stream.is_stored && !always_touches(s->statement, place, false)) return;
    stream.pack = variable_new(c->module, "lanes", pack_type(c, place->type), SPACE_LOCAL, place->position);
    LIST_ADD(c->module->arena, s->streams, stream);
}

static void note_reads(void *data, Node *node) {
    Stager *s = data;
    for (uint32_t i = node->kind == NODE_ASSIGN; i < node->children.count; i++)
        LIST_EACH (stream, s->streams) stream->is_read |= trees_match(CHILD(node, i), stream->place);
}

static Node *whole_pack(Module *module, const Stream *stream) {
    Node *address = build_address(module, node_clone(module, stream->place));
    return build_dereference(
        module, build_convert(module, address, type_pointer(module, stream->pack->type, address->type->qualifiers)));
}

static void note_varying(void *data, Node *node) {
    Coarsener *c = data;
    if (node->kind == NODE_DECLARE) c->held[node->variable->id].copies = NULL;
    const Variable *variable = node->kind == NODE_DECLARE ? node->variable
                               : node_changes_place(node) ? place_variable(TARGET(node))
                                                          : NULL;
    if (variable && variable->space == SPACE_LOCAL) hold(c, variable, VARYING);
}

Node *run_each_lane(Coarsener *c, Node *statement) {
    Module *module = c->module;
    Position at = statement->position;
    Variable *lane = new_lane(c, at);
    Stager stager = {.c = c, .statement = statement, .lane = build_variable(module, lane, at)};
    bool has_written = false;
    walk(statement, note_varying, c);
    if (writes_last(c, statement, &has_written)) walk(statement, find_stream, &stager);
    walk(statement, note_reads, &stager);

    Node *block = node_statement(module, NODE_BLOCK, at);
    LIST_EACH (stream, stager.streams) {
        if (stream->is_read || stream->is_stored) c->wide_accesses++;
        node_append(module, block,
                    build_declare(module, stream->pack, stream->is_read ? whole_pack(module, stream) : NULL));
    }
    node_append(
        module, block,
        loop_over_lanes(c, lane, STATEMENT_OF(module, NODE_BLOCK, at, translate(&stager, statement, true)), true));
    LIST_EACH (stream, stager.streams)
        if (stream->is_stored)
            node_append(module, block,
                        build_assign(module, whole_pack(module, stream), build_variable(module, stream->pack, at)));
    return block;
}
