#include "compiler/passes/schedule/schedule.h"

#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

#include <inttypes.h>

enum { LARGE_TILE = 16 };

static void decline(Compilation *compilation, const char *reason) {
    compilation->artifact.notes = (StringList){0};
    NOTE(compilation, "not scheduled: %s", reason);
    compilation->artifact.lanes = 0;
}

static const char *objection_to_forced(const Nest *nest, const Schedule *schedule) {
    if (schedule->axes[0] >= nest->axis_count || schedule->axes[1] >= nest->axis_count)
        return arena_printf(nest->module->arena, "the launch has only %u axes", nest->axis_count);
    if (!tile_is_affordable(nest, (int64_t)schedule->tile[0] * schedule->tile[1]))
        return "its code or its local arrays are too large for that tile";
    return schedule_blocks(nest, schedule) > INT32_MAX ? "it would need too many blocks" : NULL;
}

// A tile that hangs over the end of an axis has lanes that were never launched.
static void pad_axes(Nest *nest, const Schedule *schedule) {
    for (int side = 0; side < 2; side++) {
        Axis *axis = &nest->axes[schedule->axes[side]];
        int64_t over = axis->extent % schedule->tile[side];
        if (!over) continue;
        guard_axis(nest, axis->variable, axis->extent);
        axis->extent += schedule->tile[side] - over;
    }
    nest_survey(nest);
}

static void describe(Compilation *compilation, const Nest *nest, const Schedule *schedule) {
    Arena *arena = compilation->arena;
    const char *axes = "";
    for (uint32_t i = 0; i < nest->axis_count; i++)
        axes = arena_printf(arena, "%s%s%u is `%s`, of %" PRId64, axes, i ? "; " : "", i, nest->axes[i].variable->name,
                            nest->axes[i].extent);
    const char *first = nest->axes[schedule->axes[0]].variable->name;
    const char *second = nest->axes[schedule->axes[1]].variable->name;
    NOTE(compilation, "axes: %s", axes);
    NOTE(compilation, "schedule: " SCHEDULE_FORMAT, SCHEDULE_PARTS(*schedule));
    NOTE(compilation, "remapped: a block has %u threads along `%s` by %u along `%s`", schedule->threads[0], first,
         schedule->threads[1], second);
    if (schedule->tile[0] * schedule->tile[1] > 1)
        NOTE(compilation, "jammed: a thread runs %u launched threads along `%s` by %u along `%s`", schedule->tile[0],
             first, schedule->tile[1], second);
}

static void apply(Compilation *compilation, Nest *nest, const Schedule *schedule) {
    Module *module = nest->module;
    Function *kernel = nest->kernel;
    describe(compilation, nest, schedule);
    pad_axes(nest, schedule);
    Node *test, *edge = kernel->body, *inner = body_without_edges(nest, schedule, &test);
    kernel->body = inner;
    simplify(nest);
    unsigned widened = widen_loops(nest, kernel->body);
    simplify(nest);
    widened += jam(nest, schedule);
    if (test) {
        inner = kernel->body;
        kernel->body = edge;
        simplify(nest);
        widen_loops(nest, kernel->body);
        simplify(nest);
        jam(nest, schedule);
        kernel->body = STATEMENT_OF(module, NODE_BLOCK, kernel->position,
                                    build_if(module, test, inner, kept_apart(module, kernel->body)));
        NOTE(compilation, "edges: only the tiles there keep their guards");
    }
    if (widened) NOTE(compilation, "widened: %u access%s", widened, widened == 1 ? "" : "es");
    remap(nest, schedule);
    compilation->artifact.blocks = (uint32_t)schedule_blocks(nest, schedule);
    compilation->artifact.threads = (uint32_t)schedule->threads[0] * schedule->threads[1];
    // The kernel's own bounds were for another block. Any would override a cap on registers. Unless it is told that one
    // block is enough, ptxas may spill a large tile to make room for more.
    bool is_capped = compilation->request->max_registers;
    bool wants_registers = nest->assumptions->is_sparse || schedule->tile[0] * schedule->tile[1] >= LARGE_TILE;
    kernel->launch_bounds[0] = is_capped ? 0 : compilation->artifact.threads;
    kernel->launch_bounds[1] = !is_capped && wants_registers;
    kernel->launch_bounds[2] = 0;
    NOTE(compilation, "launched as: %u blocks of %u threads", compilation->artifact.blocks,
         compilation->artifact.threads);
}

void pass_schedule(Compilation *compilation) {
    const Assumptions *assumptions = compilation->request->assumptions;
    if (assumptions->rewrite < REWRITE_BEST_SCHEDULE) return;
    Nest nest = {.module = compilation->module, .kernel = variant_kernel(compilation), .assumptions = assumptions};
    Schedule schedule = assumptions->schedule;
    const char *reason = assumptions->grid[0] && assumptions->block[0] ? normalise(&nest) : "its grid is not bound";
    if (!reason && nest.axes->variable->type->kind != TYPE_INT) reason = "its grid is too long";
    // Each call that was inlined has its own copy of them, even with no tile.
    if (!reason && tree_local_bytes(nest.kernel->body) > MOST_COPIED_BYTES) reason = "its local arrays are too large";
    if (!reason && assumptions->rewrite == REWRITE_FORCED_SCHEDULE)
        reason = objection_to_forced(&nest, &schedule);
    else if (!reason)
        reason = choose_schedule(&nest, assumptions->rewrite == REWRITE_OTHER_SCHEDULE, &schedule);
    if (reason)
        decline(compilation, reason);
    else
        apply(compilation, &nest, &schedule);
}
