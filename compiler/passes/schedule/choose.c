// The cost model. It counts, in cycles of one multiprocessor, what a warp asks of the issue slots, the L1 cache and the
// L2 cache, and allows for padding, registers and idle multiprocessors. It only ranks: the launches decide.
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/schedule/schedule.h"

#include <math.h>
#include <stdlib.h>

enum { WARP = 32, SECTOR = 32, LINE = 128, SCHEDULERS = 4, MOST_WARPS = 64, MOST_BLOCKS = 32, MOST_NODES = 24000 };
enum { CYCLES_TO_START_WARP = 16, SPARE_REGISTERS = 24, MOST_REGISTERS = 200, REGISTERS_OF_MULTIPROCESSOR = 65536 };
// A warp by itself waits this long for memory, once and then for each turn of a loop, and between its instructions.
enum { CYCLES_TO_MEMORY = 600, CYCLES_TO_LOAD_AHEAD = 30, CYCLES_TO_RESULT = 2 };
// What is not the bottleneck still costs this share of its time.
#define OVERLAP 0.3
// The model must promise this much before a schedule is worth compiling and timing.
#define LEAST_GAIN 1.3
// Of two schedules that are closer than this, the earlier wins, which has the smaller tile.
#define CLEARLY_LESS 0.96

typedef struct {
    Access access;
    AxisSet varies;
    double turns;             // that one access serves
    uint64_t lanes[MAX_AXES]; // likewise, along each axis
    bool has_neighbour; // an earlier load at a fixed distance, as in a stencil, which brings its data into the L1 cache
} Traffic;

typedef struct {
    Nest *nest;
    Variation variation;
    LIST(Traffic) traffic;
    // Each is by the set of axes on which the work, or the value, varies.
    double operations[1 << MAX_AXES], registers[1 << MAX_AXES];
    LIST(AxisSet) sets;   // that occur
    double loads_in_turn; // that a launched thread makes in loops
} Model;

bool tile_is_affordable(const Nest *nest, int64_t threads) {
    const Node *body = nest->kernel->body;
    return threads * tree_size(body) <= MOST_NODES && (uint64_t)threads * tree_local_bytes(body) <= MOST_COPIED_BYTES;
}

// Integer arithmetic on axes and counters is mostly hoisted, or folded into addresses.
static double operations_in(Nest *nest, const Node *value) {
    if (!value || place_is_in_memory(value) || affine_of(nest, value).is_known) return 0;
    double count = value->kind == NODE_BINARY || value->kind == NODE_SELECT || value->kind == NODE_BUILTIN;
    bool is_long = value->kind == NODE_BUILTIN ? builtins[value->builtin].effects & EFFECT_APPROXIMATE
                                               : value->op == OP_DIVIDE || value->op == OP_REMAINDER;
    if (is_long) count = 12;
    LIST_EACH (child, value->children) count += operations_in(nest, *child);
    return count;
}

static void count_work(Model *model, const Node *node, double times) {
    if (!node) return;
    const Variation *variation = &model->variation;
    if (node->kind == NODE_BLOCK) {
        LIST_EACH (statement, node->children) count_work(model, *statement, times);
        return;
    }
    if (node->kind == NODE_LOOP) times *= loop_turns(node) ? (double)loop_turns(node) : GUESSED_TURNS;
    const Node *value = node->kind == NODE_BUILTIN ? node : CHILD(node, node->kind == NODE_ASSIGN);
    if (!loop_turns(node))
        model->operations[variation_of(variation, value)] += times * operations_in(model->nest, value);
    if (node->kind == NODE_DECLARE && !use_is_fixed(&model->nest->uses[node->variable->id]))
        model->registers[variation->of_variable[node->variable->id]] += ceil((double)node->variable->type->size / 4);
    if (node->kind == NODE_IF) count_work(model, THEN(node), times);
    if (node->kind == NODE_IF) count_work(model, ELSE(node), times);
    if (node->kind == NODE_LOOP) count_work(model, LOOP_BODY(node), times);
}

static void survey_work(Model *model) {
    Nest *nest = model->nest;
    model->variation = (Variation){.nest = nest, .axes = AXIS(nest->axis_count) - 1};
    variation_solve(&model->variation);
    count_work(model, nest->kernel->body, 1);
    AccessList accesses = accesses_in(nest, nest->kernel->body);
    LIST_EACH (access, accesses) {
        if (!access->place) continue;
        Traffic traffic = {*access, model->variation.axes, (double)turns_to_widen(nest, access), {0}, false};
        for (unsigned axis = 0; axis < nest->axis_count; axis++)
            traffic.lanes[axis] = lanes_to_widen(&model->variation, access->statement, axis, WIDEST_ACCESS);
        if (!access->is_store) {
            LIST_EACH (earlier, model->traffic)
                traffic.has_neighbour |=
                    !earlier->access.is_store && distance_between(nest, &earlier->access, access).is_known;
            model->loads_in_turn += access->loop ? access->count / traffic.turns : 0;
            traffic.varies = model->variation.of_variable[access->statement->variable->id];
            model->registers[traffic.varies] += traffic.turns * ceil((double)access->place->type->size / 4);
        }
        LIST_ADD(nest->module->arena, model->traffic, traffic);
    }
    for (AxisSet set = 0; set <= model->variation.axes; set++)
        if (model->operations[set] > 0 || model->registers[set] > 0) LIST_ADD(nest->module->arena, model->sets, set);
}

static double copies_of(const Schedule *schedule, AxisSet varies) {
    return (varies & AXIS(schedule->axes[0]) ? schedule->tile[0] : 1) *
           (varies & AXIS(schedule->axes[1]) ? schedule->tile[1] : 1);
}

typedef struct {
    double count, bytes; // between one and the next
} Spacing;

static int by_bytes(const void *a, const void *b) {
    double left = ((const Spacing *)a)->bytes, right = ((const Spacing *)b)->bytes;
    return (left > right) - (left < right);
}

// The sectors or lines that accesses of `width` bytes touch, when they are laid out at these spacings.
static double granules(const Spacing *spacings, size_t count, double width, double granule) {
    double pieces = 1;
    for (const Spacing *spacing = spacings; spacing < spacings + count; spacing++) {
        if (spacing->bytes <= fmax(width, granule))
            width += (spacing->count - 1) * spacing->bytes;
        else
            pieces *= spacing->count;
    }
    return pieces * ceil(width / granule);
}

// An address that is not affine is taken to run along the launched warp, as most do.
static double bytes_along(const Model *model, const Traffic *traffic, unsigned axis) {
    const Access *access = &traffic->access;
    if (access->address.is_known)
        return (double)llabs(affine_factor(&access->address, model->nest->axes[axis].variable));
    if (!(variation_of(&model->variation, access->place) & AXIS(axis))) return 0;
    return axis ? 4096 : (double)access->place->type->size;
}

typedef struct {
    double issue, first_level, second_level;
} Cycles;

static void add_traffic(const Model *model, const Traffic *traffic, const Schedule *schedule, bool widens,
                        Cycles *sum) {
    const Access *access = &traffic->access;
    double size = (double)access->place->type->size, together = widens ? traffic->turns : 1;
    double in_warp = fmin(schedule->threads[0], WARP), threads = schedule->threads[0] * schedule->threads[1];
    Spacing warp[2], pass[2], block[3] = {[2] = {1, 0}};
    for (unsigned side = 0; side < 2; side++) {
        double bytes = bytes_along(model, traffic, schedule->axes[side]);
        together = fmax(together, fmin((double)traffic->lanes[schedule->axes[side]], schedule->tile[side]));
        warp[side] = (Spacing){side ? WARP / in_warp : in_warp, bytes * schedule->tile[side]};
        block[side] = (Spacing){schedule->threads[side] * schedule->tile[side], bytes};
    }
    // The L1 cache keeps what the next few turns of a loop will read.
    double reuse = 1;
    if (access->address.is_known && access->loop && loop_turns(access->loop)) {
        reuse = fmin((double)loop_turns(access->loop), LINE / size);
        block[2] = (Spacing){reuse, (double)llabs(affine_factor(&access->address, loop_counter(access->loop)))};
    }
    // The L1 cache serves 128 bytes of registers in a pass, which takes a cycle for each line if it touches over two.
    double width = size * together, passes = fmin(fmax(1, width * WARP / LINE), SCHEDULERS), lanes = WARP / passes;
    pass[0] = (Spacing){fmin(in_warp, lanes), warp[0].bytes};
    pass[1] = (Spacing){lanes / pass[0].count, warp[1].bytes};
    qsort(pass, COUNT_OF(pass), sizeof *pass, by_bytes);
    double lines = granules(pass, COUNT_OF(pass), width, LINE);
    bool is_broadcast = passes > 1 && granules(pass, COUNT_OF(pass), width, width) < 2;
    qsort(warp, COUNT_OF(warp), sizeof *warp, by_bytes);
    qsort(block, COUNT_OF(block), sizeof *block, by_bytes);
    double instructions = access->count * copies_of(schedule, traffic->varies) / together;
    sum->issue += instructions / SCHEDULERS;
    sum->first_level += instructions * passes * (is_broadcast ? 0.5 : lines > 2 ? lines : 1);
    if (traffic->has_neighbour) return;
    // Memory likes long runs, so each line costs as much as one more sector. A store is not gathered on its way.
    double share = access->count / reuse * WARP / threads;
    sum->second_level += share * granules(block, COUNT_OF(block), size, LINE);
    sum->second_level += access->is_store ? instructions * granules(warp, COUNT_OF(warp), width, SECTOR)
                                          : share * granules(block, COUNT_OF(block), size, SECTOR);
}

static double cost_of(const Model *model, const Schedule *schedule, bool widens) {
    const Nest *nest = model->nest;
    Cycles cycles = {0};
    double registers = SPARE_REGISTERS;
    LIST_EACH (set, model->sets) {
        cycles.issue += model->operations[*set] * copies_of(schedule, *set) / SCHEDULERS;
        registers += model->registers[*set] * copies_of(schedule, *set);
    }
    bool is_jammed = schedule->tile[0] * schedule->tile[1] > 1;
    double blocks = schedule_blocks(nest, schedule), warps = ceil(schedule->threads[0] * schedule->threads[1] / 32.0);
    bool leaves_schedulers_idle = blocks * warps < SCHEDULERS * (double)nest->assumptions->multiprocessors;
    if ((is_jammed && (registers > MOST_REGISTERS || leaves_schedulers_idle)) || blocks > INT32_MAX) return INFINITY;
    LIST_EACH (traffic, model->traffic) add_traffic(model, traffic, schedule, widens, &cycles);
    double slowest = fmax(cycles.issue, fmax(cycles.first_level, cycles.second_level));
    double each = slowest + OVERLAP * (cycles.issue + cycles.first_level + cycles.second_level - slowest);

    double rounds = ceil(blocks / nest->assumptions->multiprocessors);
    double resident =
        fmin(fmin(MOST_WARPS, MOST_BLOCKS * warps), REGISTERS_OF_MULTIPROCESSOR / fmin(registers, 255) / WARP);
    double alone =
        CYCLES_TO_MEMORY + CYCLES_TO_LOAD_AHEAD * model->loads_in_turn + CYCLES_TO_RESULT * SCHEDULERS * cycles.issue;
    double busy = rounds * warps * fmax(each, CYCLES_TO_START_WARP),
           waiting = fmax(1, rounds * warps / resident) * alone;
    return fmax(busy, waiting) + OVERLAP * fmin(busy, waiting);
}

// With `lanes` neighbours in each thread, as coarsening has them.
static Schedule as_launched(const Nest *nest, uint8_t lanes) {
    const uint32_t *block = nest->assumptions->block;
    int64_t first = (nest->axes[0].extent - 1) / lanes + 1;
    if (first > block[0]) first = block[0];
    int64_t second = (int64_t)block[0] * block[1] * block[2] / first;
    if (second > nest->axes[1].extent) second = nest->axes[1].extent;
    return (Schedule){.axes = {0, 1}, .tile = {lanes, 1}, .threads = {(uint16_t)first, (uint16_t)second}};
}

typedef struct {
    Schedule schedule;
    double cost;
} Choice;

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
    return best;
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

const char *choose_schedule(Nest *nest, bool is_runner_up, Schedule *schedule) {
    if (nest->keeps_blocks) return "its threads are not independent, so it takes only a forced schedule";
    Node *body = nest->kernel->body;
    nest->kernel->body = body_without_edges(nest, NULL, NULL);
    simplify(nest);
    Model *model = ARENA_NEW(nest->module->arena, Model);
    model->nest = nest;
    survey_work(model);
    Choice choice = search(model, NULL);
    bool beats_coarsening = choice.cost * LEAST_GAIN < cost_when_coarsened(model);
    if (is_runner_up && beats_coarsening) choice = search(model, &choice.schedule);
    Schedule launched = as_launched(nest, 1);
    bool pays = choice.cost * LEAST_GAIN < cost_of(model, &launched, false);
    nest->kernel->body = body;
    nest_survey(nest);
    *schedule = choice.schedule;
    if (!pays) return "no schedule is likely to beat the launch as it is";
    return is_runner_up || beats_coarsening ? NULL : "coarsening comes first, since it is likely to do as well";
}
