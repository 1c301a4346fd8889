// Staging pays for two kinds of loop. Where the block's rows share some panels and its columns the others, the threads
// are jammed too, and the arithmetic is what is left. Where each thread walks its own row or column, the blocks are
// narrow and deep, so that much is in flight however few the threads are. The shapes were measured on an H100.
#include "compiler/passes/schedule/model.h"
#include "compiler/passes/schedule/staging.h"

#include <math.h>

// A loop with fewer turns cannot fill a pipeline. Inside another loop, it would have to again and again.
enum { FEWEST_TURNS = 32, SURE_TURNS = 64, SURE_INNER_TURNS = 256 };
enum { SHALLOWEST = 4, WARPS_TO_HIDE_LATENCY = 8, LIGHT_TURN = 4 };

typedef struct {
    const Model *model;
    StreamingLoops loops;
} Chooser;

// What a schedule would stage, over all turns of one block.
typedef struct {
    int64_t shared_bytes;
    double own_bytes, common_bytes; // copied for single threads of a tile, and for several
    double unstaged;                // streams, counted once a turn
    bool runs_across;               // some panel is contiguous along the first side
    bool is_long;
} Coverage;

static Coverage coverage_of(const Chooser *c, const Schedule *schedule) {
    Coverage sum = {0};
    LIST_EACH (loop, c->loops) {
        Plan plan = plan_loop(c->model->nest, loop, schedule);
        double turns = (double)loop_turns(FOR_LOOP(loop->counted)), total = turns * loop->entries;
        if (plan.bytes > sum.shared_bytes) sum.shared_bytes = plan.bytes;
        sum.unstaged += total * (loop->streams.count - plan.panels.count);
        sum.is_long |= plan.panels.count && turns >= (loop->entries > 1 ? SURE_INNER_TURNS : SURE_TURNS);
        LIST_EACH (panel, plan.panels) {
            int64_t threads = panel->extents[0] * panel->extents[1];
            bool is_own = threads == schedule_width(schedule, 0) * schedule_width(schedule, 1);
            *(is_own ? &sum.own_bytes : &sum.common_bytes) +=
                total * (double)threads * (double)panel->stream->access.place->type->size;
            sum.runs_across |= panel->contiguous == 0;
        }
    }
    return sum;
}

// Gives up stages and then depth, until they fit and there are two chunks. Returns false if nothing is staged then.
static bool fit(const Chooser *c, Schedule *schedule, Coverage *coverage) {
    int64_t longest = 0;
    LIST_EACH (loop, c->loops)
        if (loop_turns(FOR_LOOP(loop->counted)) > longest) longest = loop_turns(FOR_LOOP(loop->counted));
    if (longest < FEWEST_TURNS) return false;
    for (uint8_t stages = schedule->stages; schedule->depth >= SHALLOWEST; schedule->depth /= 2) {
        for (schedule->stages = stages; schedule->stages >= stages - 1 && schedule->stages >= 2; schedule->stages--) {
            *coverage = coverage_of(c, schedule);
            if (coverage->shared_bytes <= MOST_SHARED_BYTES && 2 * schedule->depth <= longest)
                return coverage->shared_bytes;
        }
    }
    return false;
}

static bool stores_along(const Model *model, unsigned axis) {
    LIST_EACH (traffic, model->traffic) {
        int64_t factor = affine_factor(&traffic->access.address, model->nest->axes[axis].variable);
        if (traffic->access.is_store && factor == (int64_t)traffic->access.place->type->size) return true;
    }
    return false;
}

// Keeps the two best, which differ in more than their axes.
static void rank(Choice best[2], Choice choice) {
    bool is_alike = schedule_lanes(&choice.schedule) == schedule_lanes(&best[0].schedule) &&
                    computing_threads(&choice.schedule) == computing_threads(&best[0].schedule);
    if (choice.cost < (is_alike ? 1 : CLEARLY_LESS) * best[0].cost) {
        if (!is_alike) best[1] = best[0];
        best[0] = choice;
    } else if (!is_alike && choice.cost < CLEARLY_LESS * best[1].cost) {
        best[1] = choice;
    }
}

// In instructions of the busiest multiprocessor. A wide load from shared memory counts as two, and so does a copy.
static double tiled_cost(const Chooser *c, const Schedule *schedule, Coverage coverage) {
    const Model *model = c->model;
    double threads = computing_threads(schedule), rounds = rounds_of(model->nest, schedule);
    double instructions = operations_of(model, schedule) + 4 * coverage.common_bytes / WIDEST_ACCESS / threads;
    LIST_EACH (traffic, model->traffic) {
        double copies = (double)copies_in_tile(schedule, traffic->varies),
               size = (double)traffic->access.place->type->size;
        bool is_narrow_store = traffic->access.is_store && !stores_along(model, schedule->axes[0]);
        instructions += traffic->access.count * copies * (is_narrow_store ? WARP : 4 * size / WIDEST_ACCESS);
    }
    double hidden = fmin(1, rounds * threads / WARP / WARPS_TO_HIDE_LATENCY);
    return rounds * threads * instructions / sqrt(hidden);
}

static void try_tiles(const Chooser *c, uint8_t first, uint8_t second, Choice best[2], bool *is_long) {
    static const Schedule shapes[] = {
        {.tile = {4, 8}, .threads = {16, 8}, .depth = 32, .stages = 2},
        {.tile = {4, 8}, .threads = {16, 16}, .depth = 16, .stages = 3},
        {.tile = {4, 4}, .threads = {16, 8}, .depth = 32, .stages = 3},
        {.tile = {4, 4}, .threads = {8, 8}, .depth = 32, .stages = 3},
        {.tile = {2, 2}, .threads = {16, 8}, .depth = 32, .stages = 3},
    };
    const Nest *nest = c->model->nest;
    for (const Schedule *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        Schedule schedule = *shape;
        Coverage coverage;
        schedule.axes[0] = first, schedule.axes[1] = second;
        if (2 * nest->axes[first].extent <= schedule_width(shape, 0) ||
            2 * nest->axes[second].extent <= schedule_width(shape, 1))
            continue;
        if (registers_of(c->model, &schedule) > MOST_REGISTERS || !tile_is_affordable(nest, schedule_lanes(shape)))
            continue;
        if (!fit(c, &schedule, &coverage) || coverage.own_bytes > 0 || coverage.unstaged > 0) continue;
        *is_long |= coverage.is_long;
        rank(best, (Choice){schedule, tiled_cost(c, &schedule, coverage)});
    }
}

static int64_t widest_element(const Chooser *c) {
    uint64_t size = 1;
    LIST_EACH (loop, c->loops)
        LIST_EACH (stream, loop->streams)
            if (stream->access.place->type->size > size) size = stream->access.place->type->size;
    return (int64_t)size;
}

static void offer(const Chooser *c, Shortlist *list, uint8_t axis, int64_t rows, int64_t depth, uint8_t feeders) {
    Schedule schedule = {
        {axis, !axis}, {1, 1}, {(uint16_t)rows, 1}, (uint16_t)(depth < MAX_DEPTH ? depth : MAX_DEPTH), 4, feeders};
    Coverage coverage;
    if (fit(c, &schedule, &coverage) && coverage.own_bytes > 0) list->schedules[list->count++] = schedule;
}

// A second pass over a row finds it in the L2 cache if few rows are in flight, but then few threads compute.
static Shortlist fed_schedules(const Chooser *c, uint8_t axis) {
    const Model *model = c->model;
    int64_t size = widest_element(c), line = size > CACHE_LINE / 8 ? 8 : CACHE_LINE / size;
    Schedule probe = {{axis, !axis}, {1, 1}, {WARP, 1}, WARP, 2, 0};
    Coverage coverage;
    Shortlist list = {.count = 0};
    if (model->nest->axes[axis].extent < WARP || !fit(c, &probe, &coverage)) return list;
    bool is_sparse = !model->nest->assumptions->is_dense;
    if (coverage.runs_across) {
        // Enough such threads keep the memory busy by themselves.
        for (int64_t depth = 64; is_sparse && depth >= 32; depth /= 2)
            offer(c, &list, axis, line, depth, line < WARP ? 3 : 1);
    } else {
        bool is_light = operations_of(model, &probe) * WARP * (double)size < LIGHT_TURN * coverage.own_bytes;
        if (!is_light) offer(c, &list, axis, WARP, 2 * line, 0);
        offer(c, &list, axis, WARP / 2, 4 * line, 3);
        if (is_light && c->loops.count > 1) offer(c, &list, axis, WARP / 4, 4 * line, 15);
        if (is_light && c->loops.count == 1) offer(c, &list, axis, WARP, 2 * line, 0);
    }
    list.is_sure = list.count && coverage.is_long && coverage.unstaged == 0;
    return list;
}

Shortlist staged_schedules(Nest *nest) {
    Shortlist list = {.count = 0};
    if (!streaming_loops(nest).count) return list;
    // A staged loop runs without its guards.
    Node *body = set_edges_aside(nest);
    Chooser c = {.model = model_of(nest)};
    restore_edges(nest, body);
    c.loops = streaming_loops(nest);
    Choice best[2] = {{.cost = INFINITY}, {.cost = INFINITY}};
    for (uint32_t first = 0; first < nest->axis_count; first++)
        for (uint32_t second = 0; second < nest->axis_count; second++)
            if (first != second) try_tiles(&c, (uint8_t)first, (uint8_t)second, best, &list.is_sure);
    for (; list.count < 2 && best[list.count].cost < INFINITY; list.count++)
        list.schedules[list.count] = best[list.count].schedule;
    for (uint32_t axis = 0; !list.count && axis < nest->axis_count; axis++) list = fed_schedules(&c, (uint8_t)axis);
    return list;
}
