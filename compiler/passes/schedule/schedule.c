#include "compiler/passes/schedule/schedule.h"

#include "compiler/ir/walk.h"

#include <inttypes.h>

enum { LARGE_TILE = 16 };

void decline_variant(Compilation *compilation, const char *what, const char *reason) {
    compilation->artifact.notes = (StringList){0};
    NOTE(compilation, "not %s: %s", what, reason);
    compilation->artifact.lanes = 0;
}

static const char *objection_to_forced(const Nest *nest, const Schedule *schedule) {
    uint32_t axes = 0;
    while (axes < nest->axis_count && !nest->axes[axes].weight) axes++;
    if (schedule->axes[0] >= axes || schedule->axes[1] >= axes)
        return arena_printf(nest->module->arena, "the launch has only %u axes", axes);
    if (nest->keeps_blocks && schedule->depth)
        return "its threads are not independent, so only whole blocks can be merged, with no stages";
    const char *objection = runs_blocks_in_warps(nest, schedule) ? objection_to_warps(nest, schedule) : NULL;
    if (objection) return objection;
    if (!tile_is_affordable(nest, schedule_lanes(schedule)))
        return "its code or its local arrays are too large for that tile";
    return schedule_blocks(nest, schedule) > INT32_MAX ? "it would need too many blocks" : NULL;
}

// What hangs over the end of an axis was never launched. A staged block runs whole, since it has barriers.
static void pad_axes(Nest *nest, const Schedule *schedule) {
    for (unsigned side = 0; side < 2; side++) {
        Axis *axis = &nest->axes[schedule->axes[side]];
        int64_t unit = schedule->depth ? schedule_width(schedule, side) : schedule->tile[side];
        if (axis->extent % unit == 0) continue;
        guard_axis(nest, axis->variable, axis->extent);
        axis->extent += unit - axis->extent % unit;
    }
    nest_survey(nest);
}

static void describe(Compilation *compilation, const Nest *nest, const Schedule *schedule) {
    Arena *arena = compilation->arena;
    const char *axes = "";
    for (uint32_t i = 0; i < nest->axis_count && !nest->axes[i].weight; i++)
        axes = arena_printf(arena, "%s%s%u is `%s`, of %" PRId64, axes, i ? "; " : "", i, nest->axes[i].variable->name,
                            nest->axes[i].extent);
    const char *first = nest->axes[schedule->axes[0]].variable->name;
    const char *second = nest->axes[schedule->axes[1]].variable->name;
    NOTE(compilation, "axes: %s", axes);
    NOTE(compilation, "schedule: %s", schedule_text(schedule).text);
    if (runs_blocks_in_warps(nest, schedule)) {
        NOTE(compilation,
             "merged: a warp runs %u launched block%s along `%s`, and a block has %u warps along that by %u along `%s`",
             schedule->tile[0], schedule->tile[0] == 1 ? "" : "s", first, schedule->threads[0], schedule->threads[1],
             second);
        return;
    }
    if (nest->keeps_blocks) {
        NOTE(compilation, "merged: a block runs %u launched blocks along `%s` by %u along `%s`", schedule->tile[0],
             first, schedule->tile[1], second);
        return;
    }
    NOTE(compilation, "remapped: a block has %u threads along `%s` by %u along `%s`", schedule->threads[0], first,
         schedule->threads[1], second);
    if (schedule_lanes(schedule) > 1)
        NOTE(compilation, "jammed: a thread runs %u launched threads along `%s` by %u along `%s`", schedule->tile[0],
             first, schedule->tile[1], second);
    if (schedule->feeders)
        NOTE(compilation, "fed: %u more threads in a block only copy", computing_threads(schedule) * schedule->feeders);
}

// Returns the number of accesses that it widened.
static unsigned widen_turns(Nest *nest) {
    simplify(nest);
    unsigned widened = widen_loops(nest, nest->kernel->body);
    simplify(nest);
    return widened;
}

static void note_widened(Compilation *compilation, unsigned widened) {
    if (widened) NOTE(compilation, "widened: %u access%s", widened, widened == 1 ? "" : "es");
}

static void apply_unstaged(Compilation *compilation, Nest *nest, const Schedule *schedule) {
    Module *module = nest->module;
    Function *kernel = nest->kernel;
    bool is_in_warps = runs_blocks_in_warps(nest, schedule);
    Schedule tile = is_in_warps ? add_warp_axis(nest, schedule) : *schedule;
    Node *test, *edge = kernel->body, *inner = body_without_edges(nest, schedule, &test);
    kernel->body = inner;
    unsigned widened = widen_turns(nest);
    widened += jam(nest, &tile);
    if (test) {
        inner = kernel->body;
        kernel->body = edge;
        widen_turns(nest);
        jam(nest, &tile);
        Node *both = build_if(module, test, inner, kept_apart(module, kernel->body));
        kernel->body = STATEMENT_OF(module, NODE_BLOCK, kernel->position, both);
        NOTE(compilation, "edges: only the tiles there keep their guards");
    }
    note_widened(compilation, widened);
    if (is_in_warps) give_each_warp_a_block(nest, schedule);
    remap(nest, schedule);
}

static const char *apply_staged(Compilation *compilation, Nest *nest, const Schedule *schedule) {
    Staging staging;
    const char *refusal = stage(nest, schedule, &staging);
    if (refusal) return refusal;
    NOTE(compilation,
         "staged: %u read and %u written through %" PRId64 " bytes of shared memory, in %u stages of %u turns",
         staging.loads, staging.stores, staging.bytes, schedule->stages, schedule->depth);
    unsigned widened = widen_turns(nest);
    version_guards(nest, &staging.rest);
    note_widened(compilation, widened + jam(nest, &staging.rest));
    remap(nest, &staging.rest);
    return NULL;
}

// The kernel's own bounds were for other code. Any would override a cap on registers. Unless it is told that one block
// is enough, ptxas may spill a large tile to make room for more.
static void bound_launch(const Compilation *compilation, const Nest *nest, const Schedule *schedule) {
    bool is_capped = has_register_cap(compilation, nest->kernel);
    bool wants_registers = nest->assumptions->is_sparse || schedule_lanes(schedule) >= LARGE_TILE;
    uint32_t *bounds = nest->kernel->launch_bounds;
    bounds[0] = is_capped ? 0 : compilation->artifact.threads;
    bounds[1] = !is_capped && wants_registers;
    bounds[2] = 0;
}

static uint32_t hardware_threads(const Nest *nest, const Schedule *schedule) {
    if (runs_blocks_in_warps(nest, schedule)) return WARP * computing_threads(schedule);
    return nest->keeps_blocks ? launched_block_threads(nest->assumptions) : schedule_threads(schedule);
}

// Returns why it could not, or NULL.
static const char *apply(Compilation *compilation, Nest *nest, const Schedule *schedule) {
    uint32_t blocks = (uint32_t)schedule_blocks(nest, schedule);
    uint32_t threads = hardware_threads(nest, schedule);
    describe(compilation, nest, schedule);
    pad_axes(nest, schedule);
    const char *refusal = schedule->depth ? apply_staged(compilation, nest, schedule) : NULL;
    if (refusal) return refusal;
    if (!schedule->depth) apply_unstaged(compilation, nest, schedule);
    if (shared_bytes(nest, NULL, NULL) > MOST_SHARED_BYTES) return "it would take more than 48 KiB of shared memory";
    compilation->artifact.blocks = blocks;
    compilation->artifact.threads = threads;
    bound_launch(compilation, nest, schedule);
    NOTE(compilation, "launched as: %u blocks of %u threads", blocks, threads);
    return NULL;
}

// Threads that differ only along an axis that nothing reads all do the same. In lockstep, that is what one does.
static void collapse_unread_axes(Compilation *compilation, Nest *nest) {
    for (Axis *axis = nest->axes; axis < nest->axes + nest->axis_count; axis++) {
        if (axis->extent == 1 || tree_mentions(nest->kernel->body, axis->variable)) continue;
        NOTE(compilation, "collapsed: the %" PRId64 " threads along `%s` all do the same", axis->extent,
             axis->variable->name);
        axis->extent = 1;
    }
    nest_survey(nest);
}

// Returns why the kernel has none that a schedule can work on, or NULL.
static const char *find_normal_form(Nest *nest) {
    const Assumptions *assumptions = nest->assumptions;
    if (!assumptions->grid[0] || !assumptions->block[0]) return "its grid is not bound";
    if ((uint64_t)assumptions->grid[0] * assumptions->block[0] > LONGEST_SHORT_AXIS) return "its grid is too long";
    const char *refusal = flatten(nest->module, nest->kernel);
    if (refusal) return refusal;
    nest->keeps_blocks = threads_cooperate(nest->kernel);
    refusal = nest->keeps_blocks ? fix_shared_memory(nest) : NULL;
    if (!refusal) refusal = normalise(nest);
    if (refusal) return refusal;
    if (!nest->keeps_blocks) load_elements_whole(nest);
    // Each call that was inlined has its own copy of them, even with no tile.
    if (tree_local_bytes(nest->kernel->body) > MOST_COPIED_BYTES) return "its local arrays are too large";
    return nest->keeps_blocks ? objection_to_merging(nest) : NULL;
}

void pass_schedule(Compilation *compilation) {
    const Assumptions *assumptions = compilation->request->assumptions;
    if (assumptions->rewrite < REWRITE_BEST_SCHEDULE) return;
    Nest nest = {.module = compilation->module, .kernel = variant_kernel(compilation), .assumptions = assumptions};
    Schedule schedule = schedule_unpack(assumptions->schedule);
    const char *reason = compilation->must_keep_loops ? MUST_KEEP_LOOPS : find_normal_form(&nest);
    if (!reason && !nest.keeps_blocks) collapse_unread_axes(compilation, &nest);
    if (!reason && assumptions->rewrite == REWRITE_FORCED_SCHEDULE)
        reason = objection_to_forced(&nest, &schedule);
    else if (!reason)
        reason = choose_schedule(&nest, &schedule);
    if (!reason) reason = apply(compilation, &nest, &schedule);
    if (reason) decline_variant(compilation, "scheduled", reason);
}
