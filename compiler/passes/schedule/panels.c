// Decides which streams of a loop a schedule stages, in what pieces they are copied, and where each element goes.
//
// What one thread reads of a panel lies together, in a slab. A slab's size is an odd number of 16-byte words, so that
// neighbouring threads that read the same word of theirs use different banks.
#include "compiler/passes/schedule/staging.h"

#include <stdlib.h>

// cp.async copies no less.
enum { SMALLEST_PIECE = 4 };

static Variable *atom_of(const Nest *nest, const Stream *stream, const Schedule *schedule, unsigned dimension) {
    return dimension == TURNS ? loop_counter(stream->access.loop) : nest->axes[schedule->axes[dimension]].variable;
}

static int64_t element_size(const Stream *stream) { return (int64_t)stream->access.place->type->size; }

static bool runs_along_loop(const Stream *stream) { return llabs(bytes_a_turn(stream)) == element_size(stream); }

// The offset of the place where the stream enters its first element, which is the far end if it runs backward.
static int64_t entry_of(const Stream *stream) {
    return stream->access.address.constant + (bytes_a_turn(stream) == -element_size(stream) ? element_size(stream) : 0);
}

// The turns after which the first stream that runs along the loop is aligned.
static int64_t head_of(const StreamingLoop *loop) {
    LIST_EACH (stream, loop->streams)
        if (runs_along_loop(stream))
            return floor_remainder(runs_backward(stream) ? entry_of(stream) : -entry_of(stream), WIDEST_ACCESS) /
                   element_size(stream);
    return 0;
}

// In bytes: the most that is always aligned, and that neither the panel's end nor the box's cuts through.
static int64_t widest_piece(const Nest *nest, const Plan *plan, const Panel *panel, const Variable *along) {
    const Access *access = &panel->stream->access;
    int64_t size = element_size(panel->stream);
    int64_t start = panel->contiguous == TURNS ? entry_of(panel->stream) : access->address.constant;
    start += plan->head * bytes_a_turn(panel->stream);
    int64_t bits = start | WIDEST_ACCESS | size * panel->extents[panel->contiguous];
    if (!base_is_aligned(nest, access->address.base)) bits |= (int64_t)access->place->type->alignment;
    for (const Term *term = access->address.terms; term < access->address.terms + access->address.count; term++)
        if (term->atom != along) bits |= term->factor;
    if (panel->contiguous != TURNS) {
        Range range = box_range(nest, &plan->loop->box, along);
        bits |= size * (int64_t)(range.least | (range.most + 1));
    }
    return bits & -bits;
}

static bool shape_panel(const Nest *nest, const Plan *plan, const Schedule *schedule, Panel *panel) {
    const Stream *stream = panel->stream;
    int64_t size = element_size(stream);
    if (!size || !place_can_widen(stream->access.place, 1)) return false;
    panel->contiguous = DIMENSIONS;
    for (unsigned dimension = 0; dimension < DIMENSIONS; dimension++) {
        int64_t factor = affine_factor(&stream->access.address, atom_of(nest, stream, schedule, dimension));
        int64_t extent = dimension == TURNS ? schedule->depth : schedule_width(schedule, dimension);
        // Threads that were never launched would store there too.
        if (stream->is_stored && !factor && extent > 1) return false;
        panel->extents[dimension] = factor ? extent : 1;
        if (extent > 1 && (dimension == TURNS ? runs_along_loop(stream) : factor == size))
            panel->contiguous = dimension;
    }
    // What the whole block shares is little, so it may be gathered element by element.
    bool is_gathered = panel->contiguous == DIMENSIONS && panel->extents[0] * panel->extents[1] == 1;
    if (is_gathered) panel->contiguous = TURNS;
    if (panel->contiguous == DIMENSIONS) return false;
    int64_t bytes = widest_piece(nest, plan, panel, atom_of(nest, stream, schedule, panel->contiguous));
    if (is_gathered) bytes = bytes >= size && bytes_a_turn(stream) % size == 0 ? size : 0;
    panel->piece = bytes / size;
    return panel->piece && bytes >= SMALLEST_PIECE;
}

// Returns the step, and makes room for `count` of them.
static int64_t take(int64_t *size, int64_t count) {
    int64_t step = count > 1 ? *size : 0;
    *size *= count;
    return step;
}

static void lay_out(const Schedule *schedule, Panel *panel) {
    int64_t size = element_size(panel->stream), lanes[2], threads[2];
    for (unsigned side = 0; side < 2; side++) {
        lanes[side] = panel->extents[side] > 1 ? schedule->tile[side] : 1;
        threads[side] = panel->extents[side] / lanes[side];
    }
    unsigned first = panel->contiguous;
    // Where a thread has less than a word of a row, the row stays whole.
    bool keeps_rows = first != TURNS && lanes[first] * size < WIDEST_ACCESS;
    if (first != TURNS) panel->per_lane[first] = take(&size, lanes[first]);
    if (keeps_rows) panel->per_thread[first] = take(&size, threads[first]);
    panel->per_turn = take(&size, panel->extents[TURNS]);
    for (unsigned side = 0; side < 2; side++)
        if (side != first) panel->per_lane[side] = take(&size, lanes[side]);
    size = ((size + WIDEST_ACCESS - 1) / WIDEST_ACCESS | 1) * WIDEST_ACCESS;
    for (unsigned side = 0; side < 2; side++)
        if (side != first || !keeps_rows) panel->per_thread[side] = take(&size, threads[side]);
    panel->slot_size = size;
    if (first != TURNS || !runs_backward(panel->stream)) return;
    panel->start += (panel->extents[TURNS] - 1) * panel->per_turn;
    panel->per_turn = -panel->per_turn;
}

Plan plan_loop(const Nest *nest, const StreamingLoop *loop, const Schedule *schedule) {
    Plan plan = {.loop = loop, .head = head_of(loop)};
    plan.chunks = (loop_turns(FOR_LOOP(loop->counted)) - plan.head) / schedule->depth;
    LIST_EACH (stream, loop->streams) {
        Panel panel = {.stream = stream, .start = plan.bytes};
        if (plan.chunks <= 0 || !shape_panel(nest, &plan, schedule, &panel)) continue;
        lay_out(schedule, &panel);
        panel.slots = !stream->is_loaded ? 1 : slots_in_use(&plan, schedule);
        plan.bytes += panel.slots * panel.slot_size;
        LIST_ADD(nest->module->arena, plan.panels, panel);
    }
    return plan;
}
