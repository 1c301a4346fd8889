// Inner tiles run without guards, and edge tiles keep them.
//
//     if (i > 0 && i < n - 1) work;        if (first_i > 0 && last_i < n - 1) work; else if (i > 0 && i < n - 1) work;
#include "compiler/ir/copy.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/schedule/schedule.h"

// A guard is an edge if its sign changes in the outer part of its range, of which this is the reciprocal.
enum { EDGE_SHARE = 6 };

typedef struct {
    Nest *nest;
    const Schedule *schedule;
    Variation variation;
    Node *is_inner;
} EdgeFinder;

static bool has_only_axes(const Nest *nest, const Affine *form) {
    for (const Term *term = form->terms; term < form->terms + form->count; term++)
        if (axis_number(nest, term->atom) < 0) return false;
    return form->is_known && form->count;
}

// Requires that `sign * form` is positive in the whole tile.
static void require_sign(EdgeFinder *finder, Affine form, int sign, Position at) {
    const Nest *nest = finder->nest;
    Module *module = nest->module;
    form = affine_sum(nest, affine_constant(0), sign, form);
    for (int side = 0; side < 2; side++) {
        int64_t factor = affine_factor(&form, nest->axes[finder->schedule->axes[side]].variable);
        if (factor < 0) form.constant += factor * (finder->schedule->tile[side] - 1);
    }
    // A block's threads must all take the same copy, if they synchronise.
    for (const Axis *axis = nest->axes; axis < nest->axes + nest->axis_count; axis++) {
        int64_t factor = axis->weight ? affine_factor(&form, axis->variable) : 0;
        Affine term = {.is_known = true, .count = 1, .terms = {{axis->variable, 1}}};
        if (factor < 0) form.constant += factor * (axis->extent - 1);
        if (factor) form = affine_sum(nest, form, -factor, term);
    }
    Node *least = affine_build(nest, &form, type_scalar(module, TYPE_LONG), at);
    Node *holds = build_binary(module, OP_GREATER, least, build_int(module, 0, at));
    finder->is_inner = build_both(module, finder->is_inner, holds);
}

static Node *settle_edge(void *data, Node *node) {
    EdgeFinder *finder = data;
    Nest *nest = finder->nest;
    Affine difference = affine_difference(nest, node);
    if (!has_only_axes(nest, &difference) || (finder->schedule && !variation_of(&finder->variation, node))) return node;
    Range range = affine_range(nest, &difference);
    int usual = range.most > -range.least ? 1 : -1;
    if ((usual > 0 ? -range.least : range.most) * EDGE_SHARE > range.most - range.least) return node;
    bool outcome = comparison_holds(node->op, usual);
    if (outcome == comparison_holds(node->op, 0)) difference.constant += usual;
    if (finder->schedule) require_sign(finder, difference, usual, node->position);
    return build_bool(nest->module, outcome, node->position);
}

// The guards are settled before the variables are renamed, while the survey still knows them.
Node *body_without_edges(Nest *nest, const Schedule *schedule, Node **is_inner) {
    EdgeFinder finder = {nest, schedule, .is_inner = NULL};
    if (schedule) finder.variation = variation_in_tile(nest, schedule);
    Node *body = rewrite(node_clone(nest->module, nest->kernel->body), settle_edge, &finder);
    if (schedule) *is_inner = finder.is_inner;
    return tree_copy(nest->module, &(Map){0}, body);
}

Node *set_edges_aside(Nest *nest) {
    Node *body = nest->kernel->body;
    nest->kernel->body = body_without_edges(nest, NULL, NULL);
    simplify(nest);
    return body;
}

void restore_edges(Nest *nest, Node *body) {
    nest->kernel->body = body;
    nest_survey(nest);
}
