#include "compiler/analysis/variation.h"

#include <stdlib.h>

// For `<`, `<=`, `>` and `>=`: a form whose being negative or not settles the comparison.
static Affine comparison_as_sign(Nest *nest, const Node *comparison) {
    Affine difference = affine_difference(nest, comparison);
    if (!difference.is_known) return difference;
    bool below = comparison_holds(comparison->op, -1);
    if (below == comparison_holds(comparison->op, 1)) return (Affine){0};
    difference.constant -= below == comparison_holds(comparison->op, 0);
    return difference;
}

// As with `i < 3000` in tiles of 8, the sign may change only from one tile to the next.
static bool changes_between_tiles(const Affine *form, const Variable *axis, int64_t tile) {
    int64_t factor = affine_factor(form, axis), period = llabs(factor) * tile;
    if (!period) return false;
    for (const Term *term = form->terms; term < form->terms + form->count; term++)
        if (term->atom != axis && term->factor % period) return false;
    return floor_remainder(factor > 0 ? form->constant : -1 - form->constant, period) < llabs(factor);
}

AxisSet variation_of(const Variation *variation, const Node *value) {
    if (!value || is_asked_of_all(variation->nest, value)) return 0;
    if (value->kind == NODE_VARIABLE) return variation->of_variable[value->variable->id];
    AxisSet varies = 0;
    LIST_EACH (child, value->children) varies |= variation_of(variation, *child);
    Affine sign = varies ? comparison_as_sign(variation->nest, value) : (Affine){0};
    for (uint32_t i = 0; sign.is_known && i < variation->nest->axis_count; i++)
        if (changes_between_tiles(&sign, variation->nest->axes[i].variable, variation->tiles[i])) varies &= ~AXIS(i);
    return varies;
}

typedef struct {
    Variation *variation;
    bool changed;
} Solver;

static void widen(Solver *solver, const Variable *variable, AxisSet varies) {
    AxisSet *known = &solver->variation->of_variable[variable->id];
    solver->changed |= (varies & ~*known) != 0;
    *known |= varies;
}

static AxisSet grid_axes(const Nest *nest) {
    AxisSet axes = 0;
    for (uint32_t i = 0; i < nest->axis_count; i++) axes |= nest->axes[i].weight ? 0 : AXIS(i);
    return axes;
}

// A region runs only if some thread is active, so what is the same for all can be done once, with no guard.
static void solve_declaration(Solver *solver, const Node *declaration, AxisSet active) {
    const Variation *variation = solver->variation;
    const Node *value = INITIAL(declaration);
    AxisSet varies = variation_of(variation, value);
    if (variation->nest->uses[declaration->variable->id].is_addressed || builtin_writes(value))
        varies = variation->axes;
    // A barrier's vote is the same for the whole block.
    if (joins_block(value) && !variation->nest->uses[declaration->variable->id].is_addressed)
        varies &= grid_axes(variation->nest);
    widen(solver, declaration->variable, varies);
    if (variation->of_variable[declaration->variable->id] && is_unsafe_to_speculate(declaration))
        widen(solver, declaration->variable, active);
}

// Where blocks are merged, a shared variable differs between them as all that is stored in it does. The
// threads of a block have the same one.
static void widen_shared(Solver *solver, const Variable *root, AxisSet varies) {
    const Nest *nest = solver->variation->nest;
    varies &= grid_axes(nest);
    if (root && root->space == SPACE_SHARED) widen(solver, root, varies);
    for (uint32_t id = 0; !root && id < nest->surveyed; id++)
        if (nest->module->variables.items[id]->space == SPACE_SHARED)
            widen(solver, nest->module->variables.items[id], varies);
}

static void solve_stores(Solver *solver, const Node *statement, AxisSet active) {
    const Variation *variation = solver->variation;
    const Node *call = statement->kind == NODE_DECLARE ? INITIAL(statement) : statement;
    if (statement->kind == NODE_ASSIGN && accessed_place(statement))
        widen_shared(solver, place_root(variation->nest, TARGET(statement)),
                     variation_of(variation, statement) | active);
    if (!builtin_writes(call)) return;
    LIST_EACH (argument, call->children)
        if ((*argument)->type->kind == TYPE_POINTER)
            widen_shared(solver, pointer_root(variation->nest, *argument), variation->axes);
}

static void solve(Solver *solver, const Node *node, const Node *region, AxisSet active) {
    const Variation *variation = solver->variation;
    if (!node) return;
    if (variation->nest->keeps_blocks) solve_stores(solver, node, active);
    if (node->kind == NODE_DECLARE) {
        variation->region_of[node->variable->id] = region;
        solve_declaration(solver, node, active);
    } else if (node->kind == NODE_ASSIGN && !place_is_in_memory(TARGET(node))) {
        const Variable *variable = place_variable(TARGET(node));
        bool outlives = variation->region_of[variable->id] != region;
        widen(solver, variable, variation_of(variation, ASSIGNED(node)) | (outlives ? active : 0));
        variation->joint_assignment[variable->id] = !active && TARGET(node)->kind == NODE_VARIABLE ? node : NULL;
    } else if (node->kind == NODE_BLOCK) {
        LIST_EACH (statement, node->children) solve(solver, *statement, region, active);
    } else if (node->kind == NODE_IF || node->kind == NODE_LOOP) {
        AxisSet varies = variation_of(variation, CONDITION(node));
        for (uint32_t i = node->kind == NODE_IF ? 1 : 2; i < 3; i++)
            solve(solver, CHILD(node, i), varies ? CHILD(node, i) : region, active | varies);
    }
}

void variation_solve(Variation *variation) {
    const Nest *nest = variation->nest;
    variation->of_variable = ARENA_ARRAY(nest->module->arena, AxisSet, nest->surveyed);
    variation->region_of = ARENA_ARRAY(nest->module->arena, const Node *, nest->surveyed);
    variation->joint_assignment = ARENA_ARRAY(nest->module->arena, const Node *, nest->surveyed);
    for (uint32_t i = 0; i < nest->axis_count; i++)
        variation->of_variable[nest->axes[i].variable->id] = AXIS(i) & variation->axes;
    Solver solver = {variation, true};
    while (solver.changed) {
        solver.changed = false;
        solve(&solver, nest->kernel->body, NULL, 0);
    }
}

Variation variation_in_tile(Nest *nest, const Schedule *schedule) {
    Variation variation = {.nest = nest};
    for (int side = 0; side < 2; side++) {
        if (schedule->tile[side] > 1) variation.axes |= AXIS(schedule->axes[side]);
        variation.tiles[schedule->axes[side]] = schedule->tile[side];
    }
    variation_solve(&variation);
    return variation;
}
