// Merging pays where neighbouring blocks load the same data, and where a thread loads too little to keep the memory
// busy. A kernel with a short loop of loads gains from the normal form alone, in which NVRTC can see its turns.
#include "compiler/ir/walk.h"
#include "compiler/passes/schedule/model.h"

#include <math.h>

enum { BYTES_IN_FLIGHT = 32, MOST_STREAMING_BLOCKS = 8, SHORT_LOOP = 64, THREADS_THAT_FILL = 1024 };
enum { MOST_WARPS = 8, FEWEST_WARPS = 4, WARPS_THAT_FILL = 8 };

static bool fits(const Model *model, const Schedule *schedule) {
    const Nest *nest = model->nest;
    for (unsigned side = 0; side < 2; side++)
        if (schedule->tile[side] > nest->axes[schedule->axes[side]].extent) return false;
    double registers = registers_of(model, schedule);
    return registers <= MOST_REGISTERS &&
           registers * launched_block_threads(nest->assumptions) <= REGISTERS_OF_MULTIPROCESSOR &&
           tile_is_affordable(nest, schedule_lanes(schedule)) &&
           shared_bytes(nest, &model->variation, schedule) <= MOST_SHARED_BYTES;
}

// In instructions of a thread on the busiest multiprocessor. An access takes as long as four others.
static double work_of(const Model *model, const Schedule *schedule) {
    double instructions = operations_of(model, schedule);
    LIST_EACH (traffic, model->traffic)
        instructions += 4 * traffic->access.count / traffic->turns * (double)copies_in_tile(schedule, traffic->varies);
    return rounds_of(model->nest, schedule) * instructions;
}

static bool is_global_load(const Traffic *traffic) {
    const Variable *base = traffic->access.address.base;
    return !traffic->access.is_store && base && base->space != SPACE_SHARED;
}

static Schedule merging(unsigned first, unsigned second, int64_t across, int64_t down) {
    return (Schedule){
        .axes = {(uint8_t)first, (uint8_t)second}, .tile = {(uint8_t)across, (uint8_t)down}, .threads = {1, 1}};
}

static bool shares_loads(const Model *model, const Schedule *schedule) {
    LIST_EACH (traffic, model->traffic)
        if (is_global_load(traffic) && traffic->access.loop &&
            copies_in_tile(schedule, traffic->varies) < schedule_lanes(schedule))
            return true;
    return false;
}

static Shortlist sharing_merges(const Model *model) {
    const Nest *nest = model->nest;
    Schedule launched = merging(0, 1, 1, 1);
    double limit = work_of(model, &launched) / (LEAST_GAIN * LEAST_GAIN);
    Choice best[2] = {{.cost = limit}, {.cost = limit}};
    for (unsigned second = 1; second < nest->axis_count && !nest->axes[second].weight; second++) {
        for (int64_t shape = 0; shape < 16 * (int64_t)second; shape++) {
            Schedule schedule = merging((unsigned)shape / 16, second, 1 << shape % 4, 1 << shape / 4 % 4);
            Choice choice = {schedule, shares_loads(model, &schedule) && fits(model, &schedule)
                                           ? work_of(model, &schedule)
                                           : INFINITY};
            bool is_best = choice.cost < CLEARLY_LESS * best[0].cost;
            if (is_best || choice.cost < best[1].cost) best[1] = is_best ? best[0] : choice;
            if (is_best) best[0] = choice;
        }
    }
    return (Shortlist){{best[0].schedule, best[1].schedule}, (best[0].cost < limit) + (best[1].cost < limit), true};
}

static bool still_fills(const Model *model, const Schedule *schedule) {
    const Nest *nest = model->nest;
    double threads = schedule_blocks(nest, schedule) * launched_block_threads(nest->assumptions);
    return threads >= 2.0 * THREADS_THAT_FILL * nest->assumptions->multiprocessors && fits(model, schedule);
}

static Shortlist streaming_merges(const Model *model) {
    double bytes = 0;
    bool has_short_loop = false, has_other_loop = false;
    LIST_EACH (traffic, model->traffic) {
        const Access *access = &traffic->access;
        if (!is_global_load(traffic)) continue;
        bytes += access->count * (double)access->place->type->size;
        bool is_short =
            access->loop && loop_turns(access->loop) && access->count <= SHORT_LOOP && is_made_every_turn(access);
        has_short_loop |= is_short;
        has_other_loop |= access->loop && !is_short;
    }
    Shortlist list = {.is_sure = true};
    if (bytes == 0 || has_other_loop) return list;
    int64_t lanes = 1;
    while (lanes < MOST_STREAMING_BLOCKS && (double)(2 * lanes) * bytes <= BYTES_IN_FLIGHT) lanes *= 2;
    Schedule schedule = merging(0, 1, lanes, 1);
    while (schedule.tile[0] > 1 && !still_fills(model, &schedule)) schedule.tile[0] /= 2;
    if ((schedule.tile[0] == 1 && !has_short_loop) || !still_fills(model, &schedule)) return list;
    list.schedules[list.count++] = schedule;
    schedule.tile[0] = schedule.tile[0] < MOST_STREAMING_BLOCKS ? 2 * schedule.tile[0] : schedule.tile[0] / 2;
    if (still_fills(model, &schedule)) list.schedules[list.count++] = schedule;
    return list;
}

// A kernel that keeps arrays in registers has been tiled by its author.
static bool is_tiled_by_hand(const Nest *nest) { return tree_local_bytes(nest->kernel->body) > WIDEST_ACCESS * 4; }

Shortlist merged_schedules(Nest *nest) {
    if (is_tiled_by_hand(nest)) return (Shortlist){.count = 0};
    const Model *model = model_of(nest);
    Shortlist list = sharing_merges(model);
    return list.count ? list : streaming_merges(model);
}

// It spares a block its barriers, but needs many blocks, each with little shared memory and few registers.
const char *choose_warps(Nest *nest, Schedule *schedule) {
    if (!tree_contains(nest->kernel->body, joins_block) || is_tiled_by_hand(nest)) return NO_GAIN;
    *schedule = merging(0, 1, 1, 1);
    if (schedule_blocks(nest, schedule) < (double)WARPS_THAT_FILL * nest->assumptions->multiprocessors)
        return "it has too few blocks to run each in a warp";
    unsigned warps = MOST_WARPS;
    while (warps > FEWEST_WARPS && warps * shared_bytes(nest, NULL, NULL) > MOST_SHARED_BYTES) warps /= 2;
    schedule->threads[nest->axes[0].extent < warps] = (uint16_t)warps;
    const char *objection = objection_to_warps(nest, schedule);
    if (objection) return objection;
    const Model *model = model_of(nest);
    double copies = (double)launched_block_threads(nest->assumptions) / WARP;
    double registers = SPARE_REGISTERS + copies * (registers_of(model, schedule) - SPARE_REGISTERS);
    return registers > MOST_REGISTERS || sharing_merges(model).count ? NO_GAIN : NULL;
}
