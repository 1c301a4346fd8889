// Picks the two schedules that are compiled and timed. Those that only remap and jam are searched here.
#include "compiler/passes/schedule/model.h"

#include <math.h>

// With `lanes` neighbours in each thread, as coarsening has them.
static Schedule as_launched(const Nest *nest, uint8_t lanes) {
    const uint32_t *block = nest->assumptions->block;
    int64_t first = (nest->axes[0].extent - 1) / lanes + 1;
    if (first > block[0]) first = block[0];
    int64_t second = launched_block_threads(nest->assumptions) / first;
    if (second > nest->axes[1].extent) second = nest->axes[1].extent;
    return (Schedule){.axes = {0, 1}, .tile = {lanes, 1}, .threads = {(uint16_t)first, (uint16_t)second}};
}

static bool is_of_same_shape(const Schedule *a, const Schedule *b) {
    return a->axes[0] == b->axes[0] && a->tile[0] * a->tile[1] == b->tile[0] * b->tile[1];
}

static bool is_mostly_used(const Nest *nest, const Schedule *schedule) {
    for (int side = 0; side < 2; side++)
        if (schedule->threads[side] * schedule->tile[side] >= 2 * nest->axes[schedule->axes[side]].extent) return false;
    return true;
}

static void try_block(const Model *model, Schedule schedule, int64_t width, int64_t size, Choice *best) {
    if (width > size) return;
    schedule.threads[0] = (uint16_t)width;
    schedule.threads[1] = (uint16_t)(size / width);
    double cost = is_mostly_used(model->nest, &schedule) ? cost_of(model, &schedule, true) : INFINITY;
    if (cost < CLEARLY_LESS * best->cost) *best = (Choice){schedule, cost};
}

static void try_blocks(const Model *model, Schedule schedule, Choice *best) {
    static const int64_t sizes[] = {128, 256, 64, 32};
    int64_t whole_axis = (model->nest->axes[schedule.axes[0]].extent - 1) / schedule.tile[0] + 1;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        try_block(model, schedule, sizes[i], sizes[i], best);
        for (int64_t width = WARP; width >= 4; width /= 2) try_block(model, schedule, width, sizes[i], best);
        if (whole_axis > WARP / 2) try_block(model, schedule, whole_axis, sizes[i], best);
    }
}

// The model prices rows that are near each other like rows that are far apart. Memory serves near ones faster, so they
// win a tie.
static Choice with_nearest_rows(const Model *model, Choice best) {
    for (uint32_t axis = 0; axis < model->nest->axis_count; axis++) {
        Schedule schedule = best.schedule;
        if (is_side_of(&schedule, axis) || !takes_shorter_steps(model, axis, schedule.axes[1])) continue;
        schedule.axes[1] = (uint8_t)axis;
        if (schedule.tile[1] > model->nest->axes[axis].extent || !is_mostly_used(model->nest, &schedule)) continue;
        double cost = cost_of(model, &schedule, true);
        if (cost <= best.cost) best = (Choice){schedule, cost};
    }
    return best;
}

static Choice search(const Model *model, const Schedule *unlike) {
    const Nest *nest = model->nest;
    Choice best = {.cost = INFINITY};
    int64_t most_threads = MAX_TILE;
    while (most_threads > 1 && !tile_is_affordable(nest, most_threads)) most_threads /= 2;
    for (uint32_t pair = 0; pair < nest->axis_count * nest->axis_count; pair++) {
        Schedule schedule = {.axes = {(uint8_t)(pair / nest->axis_count), (uint8_t)(pair % nest->axis_count)}};
        const Axis *first = &nest->axes[schedule.axes[0]], *second = &nest->axes[schedule.axes[1]];
        for (int64_t a = 1; first != second && a <= WIDEST_ACCESS && a <= first->extent; a *= 2) {
            for (int64_t b = 1; b <= WIDEST_ACCESS && b <= second->extent && a * b <= most_threads; b *= 2) {
                schedule.tile[0] = (uint8_t)a;
                schedule.tile[1] = (uint8_t)b;
                if (!unlike || !is_of_same_shape(&schedule, unlike)) try_blocks(model, schedule, &best);
            }
        }
    }
    return isfinite(best.cost) ? with_nearest_rows(model, best) : best;
}

// What coarsening would make of the launch.
static double cost_when_coarsened(const Model *model) {
    uint64_t fewest = 1;
    LIST_EACH (traffic, model->traffic) {
        uint64_t lanes = traffic->lanes[0];
        if (lanes > 1 && (fewest == 1 || lanes < fewest)) fewest = lanes;
    }
    if (fewest == 1 || !model->nest->assumptions->is_dense) return INFINITY;
    Schedule coarse = as_launched(model->nest, (uint8_t)fewest);
    return cost_of(model, &coarse, false);
}

// Of the schedules that only remap and jam. Each refusal is NULL where its schedule is worth timing.
typedef struct {
    Schedule schedules[2];
    const char *refusals[2];
} Unstaged;

static Unstaged choose_unstaged(Nest *nest, bool wants_runner_up) {
    Node *body = set_edges_aside(nest);
    const Model *model = model_of(nest);
    Choice first = search(model, NULL);
    bool beats_coarsening = first.cost * LEAST_GAIN < cost_when_coarsened(model);
    Choice second = wants_runner_up && beats_coarsening ? search(model, &first.schedule) : first;
    Schedule launched = as_launched(nest, 1);
    double as_it_is = cost_of(model, &launched, false);
    restore_edges(nest, body);
    Unstaged made = {{first.schedule, second.schedule},
                     {NO_GAIN, second.cost * LEAST_GAIN < as_it_is ? NULL : NO_GAIN}};
    if (first.cost * LEAST_GAIN < as_it_is)
        made.refusals[0] = beats_coarsening ? NULL : "coarsening comes first, since it is likely to do as well";
    return made;
}

const char *choose_schedule(Nest *nest, Schedule *schedule) {
    if (nest->assumptions->rewrite == REWRITE_WARP_SCHEDULE) return choose_warps(nest, schedule);
    bool is_runner_up = nest->assumptions->rewrite == REWRITE_OTHER_SCHEDULE;
    Shortlist list = nest->keeps_blocks ? merged_schedules(nest) : staged_schedules(nest);
    *schedule = list.schedules[is_runner_up];
    if (list.is_sure && list.count > is_runner_up) return NULL;
    if (nest->keeps_blocks) return NO_GAIN;
    bool is_second = is_runner_up && !list.is_sure;
    Unstaged unstaged = choose_unstaged(nest, is_second);
    // A doubtful one is timed only behind a safe one, since `eager` takes the first that there is.
    bool takes_doubtful = is_second && list.count && !unstaged.refusals[0];
    *schedule = takes_doubtful ? list.schedules[0] : unstaged.schedules[is_second];
    return takes_doubtful ? NULL : unstaged.refusals[is_second];
}
