// The code with which a block copies panels. Its threads take the pieces in the order of memory:
//
//     for (round = 0; round < 4; round++) {
//         int piece = round * 128 + threadIdx.x, turn = piece % 4 * 4, row = piece / 4;
//         __pipeline_memcpy_async(&pool[...], &a[(first_row + row) * n + chunk * 16 + turn], 16);
//     }
//
// A piece outside the loop's box is one that no launched thread would touch. It is cleared, and is not written back.
#include "compiler/ir/copy.h"
#include "compiler/passes/schedule/staging.h"

static Node *by_constant(Module *module, Operator op, const Node *value, int64_t constant) {
    return build_with_int(module, op, node_clone(module, value), constant);
}

static Node *plus_scaled(Module *module, Node *sum, const Node *value, int64_t factor) {
    if (!value || !factor) return sum;
    return build_binary(module, OP_ADD, sum, by_constant(module, OP_MULTIPLY, value, factor));
}

Node *panel_element(const Stager *s, const Panel *panel, Cell cell) {
    Module *module = s->nest->module;
    const Node *place = panel->stream->access.place;
    int64_t size = (int64_t)place->type->size;
    Node *index = build_int(module, panel->start / size, place->position);
    index = plus_scaled(module, index, cell.slot, panel->slots > 1 ? panel->slot_size / size : 0);
    index = plus_scaled(module, index, cell.turn, panel->per_turn / size);
    for (unsigned side = 0; side < 2; side++) {
        index = plus_scaled(module, index, cell.thread[side], panel->per_thread[side] / size);
        index = plus_scaled(module, index, cell.lane[side], panel->per_lane[side] / size);
    }
    Node *pool = build_decay(module, build_variable(module, s->pool, place->position));
    return build_index(module, build_convert(module, pool, type_pointer(module, place->type, 0)), index);
}

// One piece of a copy.
typedef struct {
    Node *shared, *global;
    Node *is_inside; // NULL if every piece is
} Piece;

static Node *is_in_box(const Stager *s, const Plan *plan, const Panel *panel, Map *renames) {
    Module *module = s->nest->module;
    Node *all = NULL;
    LIST_EACH (side, plan->loop->box) {
        // A piece that serves a whole side of the block is wanted if any thread along that side is in the box.
        int64_t least = (int64_t)side->range.least;
        for (unsigned i = 0; i < 2; i++)
            if (side->atom == s->whole[i] && panel->extents[i] == 1) least -= schedule_width(s->schedule, i) - 1;
        Node *value = tree_copy(module, renames, build_variable(module, side->atom, plan->loop->counted->position));
        if (least > 0) all = build_both(module, all, by_constant(module, OP_GREATER_EQUAL, value, least));
        if (side->range.most < s->nest->extents[side->atom->id] - 1)
            all = build_both(module, all, by_constant(module, OP_LESS_EQUAL, value, (int64_t)side->range.most));
    }
    return all;
}

// Appends what works out the piece of that number.
static Piece locate(const Stager *s, const Plan *plan, const Panel *panel, const Node *chunk, Node *number, Node *out) {
    Module *module = s->nest->module;
    Position at = number->position;
    Cell cell = {.slot = by_constant(module, OP_REMAINDER, chunk, s->schedule->stages)};
    Map renames = {0};
    for (unsigned i = 0; i < DIMENSIONS; i++) {
        unsigned dimension = (panel->contiguous + i) % DIMENSIONS;
        int64_t unit = i ? 1 : panel->piece, count = panel->extents[dimension] / unit;
        Node *digit = by_constant(module, OP_MULTIPLY, by_constant(module, OP_REMAINDER, number, count), unit);
        Node *offset = append_local(module, out, "offset", build_convert(module, digit, type_scalar(module, TYPE_INT)));
        number = by_constant(module, OP_DIVIDE, number, count);
        Variable *atom = dimension == TURNS ? loop_counter(panel->stream->access.loop) : s->whole[dimension];
        Node *value;
        if (dimension == TURNS) {
            if (panel->per_turn < 0)
                offset = build_binary(module, OP_SUBTRACT, build_int(module, panel->extents[TURNS] - 1, at), offset);
            cell.turn = offset;
            value = plus_scaled(module, by_constant(module, OP_ADD, offset, plan->head), chunk, s->schedule->depth);
        } else {
            Node *natural = build_convert(module, offset, type_scalar(module, TYPE_UINT));
            cell.thread[dimension] = by_constant(module, OP_DIVIDE, natural, s->schedule->tile[dimension]);
            cell.lane[dimension] = by_constant(module, OP_REMAINDER, natural, s->schedule->tile[dimension]);
            value = plus_scaled(module, node_clone(module, offset), build_variable(module, s->block[dimension], at),
                                schedule_width(s->schedule, dimension));
        }
        node_append(module, out, build_declare(module, variable_rename(module, &renames, atom), value));
    }
    Node *global = tree_copy(module, &renames, affine_place(s->nest, panel->stream->access.place));
    return (Piece){panel_element(s, panel, cell), global, is_in_box(s, plan, panel, &renames)};
}

static void start_copy(const Stager *s, const Panel *panel, Piece piece, Node *out) {
    Module *module = s->nest->module;
    Position at = piece.global->position;
    const Type *nothing = type_scalar(module, TYPE_VOID), *size_type = type_scalar(module, TYPE_ULONG);
    const Type *source_type = type_pointer(module, nothing, QUALIFIER_CONST);
    Node *bytes = build_integer(module, size_type, (uint64_t)panel->piece * piece.global->type->size, at);
    Node *source = build_convert(module, build_address(module, piece.global), source_type);
    Node *zeros = build_zero(module, size_type, at);
    if (piece.is_inside) {
        Node *is_inside = append_local(module, out, "is_inside", piece.is_inside);
        Node *base = build_convert(module, build_variable(module, panel->stream->access.address.base, at), source_type);
        source = build_select(module, is_inside, source, base);
        zeros = build_select(module, node_clone(module, is_inside), zeros, node_clone(module, bytes));
    }
    Node *copy = build_builtin(module, BUILTIN___pipeline_memcpy_async, nothing, at);
    node_append(module, copy,
                build_convert(module, build_address(module, piece.shared), type_pointer(module, nothing, 0)));
    node_append(module, copy, source);
    node_append(module, copy, bytes);
    node_append(module, copy, zeros);
    node_append(module, out, copy);
}

static void write_back(const Stager *s, const Panel *panel, Piece piece, Node *out) {
    Module *module = s->nest->module;
    Node *steps = node_statement(module, NODE_BLOCK, out->position);
    Node *value = append_local(module, steps, "piece", build_pack(module, piece.shared, (uint64_t)panel->piece));
    Node *place = writable(module, build_pack(module, piece.global, (uint64_t)panel->piece));
    node_append(module, steps, build_assign(module, place, value));
    node_append(module, out, piece.is_inside ? build_if(module, piece.is_inside, steps, NULL) : steps);
}

static Node *copy_panel(const Stager *s, const Plan *plan, const Panel *panel, const Node *chunk, bool is_inward) {
    Module *module = s->nest->module;
    Position at = panel->stream->access.place->position;
    int64_t threads = schedule_threads(s->schedule);
    int64_t pieces = panel->extents[0] * panel->extents[1] * panel->extents[TURNS] / panel->piece;
    Variable *round = new_local(module, "round", type_scalar(module, TYPE_INT), at);
    Node *body = node_statement(module, NODE_BLOCK, at), *work = body;
    Node *thread = build_launch_index(module, BUILTIN_threadIdx, 0, at);
    Node *number =
        append_local(module, body, "number", plus_scaled(module, thread, build_variable(module, round, at), threads));
    if (pieces % threads) {
        work = node_statement(module, NODE_BLOCK, at);
        node_append(module, body, build_if(module, by_constant(module, OP_LESS, number, pieces), work, NULL));
    }
    (is_inward ? start_copy : write_back)(s, panel, locate(s, plan, panel, chunk, number, work), work);
    Node *rounds = build_counted_loop(module, round, (pieces - 1) / threads + 1, body);
    FOR_LOOP(rounds)->unroll = UNROLL_FULLY;
    return rounds;
}

static Node *copy_panels(const Stager *s, const Plan *plan, const Node *chunk, bool is_inward) {
    Node *block = node_statement(s->nest->module, NODE_BLOCK, chunk->position);
    LIST_EACH (panel, plan->panels)
        if (is_inward ? panel->stream->is_loaded : panel->stream->is_stored)
            node_append(s->nest->module, block, copy_panel(s, plan, panel, chunk, is_inward));
    return block;
}

Node *copy_in(const Stager *s, const Plan *plan, const Node *chunk) { return copy_panels(s, plan, chunk, true); }
Node *copy_out(const Stager *s, const Plan *plan, const Node *chunk) { return copy_panels(s, plan, chunk, false); }
