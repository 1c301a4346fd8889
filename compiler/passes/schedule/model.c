// The cost model. It counts, in cycles of one multiprocessor, what a warp asks of the issue slots, the L1 cache and the
// L2 cache, and allows for padding, registers and idle multiprocessors.
#include "compiler/passes/schedule/model.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

#include <math.h>
#include <stdlib.h>

enum { SECTOR = 32, SCHEDULERS = 4, MOST_WARPS = 64, MOST_BLOCKS = 32, MOST_NODES = 24000 };
enum { CYCLES_TO_START_WARP = 16 };
// A warp by itself waits this long for memory, once and then for each turn of a loop, and between its instructions.
enum { CYCLES_TO_MEMORY = 600, CYCLES_TO_LOAD_AHEAD = 30, CYCLES_TO_RESULT = 2 };
// What is not the bottleneck still costs this share of its time.
#define OVERLAP 0.3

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

Model *model_of(Nest *nest) {
    Model *model = ARENA_NEW(nest->module->arena, Model);
    model->nest = nest;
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
    return model;
}

static double summed_over_tile(const Model *model, const double *by_set, const Schedule *schedule) {
    double sum = 0;
    LIST_EACH (set, model->sets) sum += by_set[*set] * (double)copies_in_tile(schedule, *set);
    return sum;
}

double operations_of(const Model *model, const Schedule *schedule) {
    return summed_over_tile(model, model->operations, schedule);
}

double registers_of(const Model *model, const Schedule *schedule) {
    return SPARE_REGISTERS + summed_over_tile(model, model->registers, schedule);
}

double rounds_of(const Nest *nest, const Schedule *schedule) {
    return ceil(schedule_blocks(nest, schedule) / nest->assumptions->multiprocessors);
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

bool takes_shorter_steps(const Model *model, unsigned axis, unsigned other) {
    bool is_shorter = false;
    LIST_EACH (traffic, model->traffic) {
        double step = bytes_along(model, traffic, axis), other_step = bytes_along(model, traffic, other);
        if (step > other_step) return false;
        is_shorter |= step < other_step;
    }
    return is_shorter;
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
        reuse = fmin((double)loop_turns(access->loop), CACHE_LINE / size);
        block[2] = (Spacing){reuse, (double)llabs(affine_factor(&access->address, loop_counter(access->loop)))};
    }
    // The L1 cache serves 128 bytes of registers in a pass, which takes a cycle for each line if it touches over two.
    double width = size * together, passes = fmin(fmax(1, width * WARP / CACHE_LINE), SCHEDULERS),
           lanes = WARP / passes;
    pass[0] = (Spacing){fmin(in_warp, lanes), warp[0].bytes};
    pass[1] = (Spacing){lanes / pass[0].count, warp[1].bytes};
    qsort(pass, COUNT_OF(pass), sizeof *pass, by_bytes);
    double lines = granules(pass, COUNT_OF(pass), width, CACHE_LINE);
    bool is_broadcast = passes > 1 && granules(pass, COUNT_OF(pass), width, width) < 2;
    qsort(warp, COUNT_OF(warp), sizeof *warp, by_bytes);
    qsort(block, COUNT_OF(block), sizeof *block, by_bytes);
    double instructions = access->count * (double)copies_in_tile(schedule, traffic->varies) / together;
    sum->issue += instructions / SCHEDULERS;
    sum->first_level += instructions * passes * (is_broadcast ? 0.5 : lines > 2 ? lines : 1);
    if (traffic->has_neighbour) return;
    // Memory likes long runs, so each line costs as much as one more sector. A store is not gathered on its way.
    double share = access->count / reuse * WARP / threads;
    sum->second_level += share * granules(block, COUNT_OF(block), size, CACHE_LINE);
    sum->second_level += access->is_store ? instructions * granules(warp, COUNT_OF(warp), width, SECTOR)
                                          : share * granules(block, COUNT_OF(block), size, SECTOR);
}

double cost_of(const Model *model, const Schedule *schedule, bool widens) {
    const Nest *nest = model->nest;
    Cycles cycles = {.issue = operations_of(model, schedule) / SCHEDULERS};
    double registers = registers_of(model, schedule);
    bool is_jammed = schedule->tile[0] * schedule->tile[1] > 1;
    double blocks = schedule_blocks(nest, schedule), warps = ceil(schedule->threads[0] * schedule->threads[1] / 32.0);
    bool leaves_schedulers_idle = blocks * warps < SCHEDULERS * (double)nest->assumptions->multiprocessors;
    if ((is_jammed && (registers > MOST_REGISTERS || leaves_schedulers_idle)) || blocks > INT32_MAX) return INFINITY;
    LIST_EACH (traffic, model->traffic) add_traffic(model, traffic, schedule, widens, &cycles);
    double slowest = fmax(cycles.issue, fmax(cycles.first_level, cycles.second_level));
    double each = slowest + OVERLAP * (cycles.issue + cycles.first_level + cycles.second_level - slowest);

    double rounds = rounds_of(nest, schedule);
    double resident =
        fmin(fmin(MOST_WARPS, MOST_BLOCKS * warps), REGISTERS_OF_MULTIPROCESSOR / fmin(registers, 255) / WARP);
    double alone =
        CYCLES_TO_MEMORY + CYCLES_TO_LOAD_AHEAD * model->loads_in_turn + CYCLES_TO_RESULT * SCHEDULERS * cycles.issue;
    double busy = rounds * warps * fmax(each, CYCLES_TO_START_WARP),
           waiting = fmax(1, rounds * warps / resident) * alone;
    return fmax(busy, waiting) + OVERLAP * fmin(busy, waiting);
}
