// Each guard narrows the ranges to what could pass it. If every point that is left then passes all, the box is exact.
#include "compiler/analysis/boxes.h"

enum { ROUNDS = 4 };

// `form <= 0`, or `form != 0`.
typedef struct {
    Affine form;
    bool is_inequation;
} Constraint;

typedef LIST(Constraint) ConstraintList;

Range box_range(const Nest *nest, const Box *box, const Variable *atom) {
    LIST_EACH (side, *box)
        if (side->atom == atom) return side->range;
    return (Range){0, nest->extents[atom->id] - 1};
}

static Range *side_of(const Nest *nest, Box *box, Variable *atom) {
    LIST_EACH (side, *box)
        if (side->atom == atom) return &side->range;
    Side whole = {atom, box_range(nest, box, atom)};
    LIST_ADD(nest->module->arena, *box, whole);
    return &box->items[box->count - 1].range;
}

static Range range_in(const Nest *nest, const Box *box, const Affine *form) {
    Range sum = {form->constant, form->constant};
    for (const Term *term = form->terms; term < form->terms + form->count; term++) {
        Range range = box_range(nest, box, term->atom);
        sum.least += term->factor * (term->factor > 0 ? range.least : range.most);
        sum.most += term->factor * (term->factor > 0 ? range.most : range.least);
    }
    return sum;
}

static Affine signed_form(const Nest *nest, Affine form, int sign, int slack) {
    return affine_sum(nest, affine_constant(slack), sign, form);
}

static bool gather(Nest *nest, const Node *test, bool holds, ConstraintList *list) {
    if (test->kind == NODE_UNARY && test->op == OP_NOT) return gather(nest, OPERAND(test), !holds, list);
    if (test->kind == NODE_BINARY && test->op == (holds ? OP_AND : OP_OR))
        return gather(nest, LEFT(test), holds, list) && gather(nest, RIGHT(test), holds, list);
    Affine difference = affine_difference(nest, test);
    if (!difference.is_known) return false;
    bool at_zero = comparison_holds(test->op, 0) == holds, is_one_sided = false;
    for (int sign = -1; sign <= 1; sign += 2) {
        if (comparison_holds(test->op, sign) == holds) continue;
        Constraint constraint = {signed_form(nest, difference, sign, !at_zero), false};
        if (!constraint.form.is_known) return false;
        LIST_ADD(nest->module->arena, *list, constraint);
        is_one_sided = true;
    }
    if (!is_one_sided) LIST_ADD(nest->module->arena, *list, ((Constraint){difference, true}));
    return true;
}

// Returns false if nothing could pass.
static bool narrow(const Nest *nest, Box *box, const Constraint *constraint) {
    Affine form = constraint->form;
    Range range = range_in(nest, box, &form);
    if (constraint->is_inequation && range.least && range.most) return true;
    if (constraint->is_inequation) form = signed_form(nest, form, range.most ? -1 : 1, 1);
    if (!form.is_known) return true;
    __int128 room = -range_in(nest, box, &form).least;
    for (const Term *term = form.terms; room >= 0 && term < form.terms + form.count; term++) {
        Range *side = side_of(nest, box, term->atom);
        __int128 steps = room / (term->factor > 0 ? term->factor : -term->factor);
        if (steps >= side->most - side->least) continue;
        *side = term->factor > 0 ? (Range){side->least, side->least + steps} : (Range){side->most - steps, side->most};
    }
    return room >= 0;
}

static bool narrow_by_all(const Nest *nest, Box *box, ConstraintList constraints) {
    for (int round = 0; round < ROUNDS; round++)
        LIST_EACH (constraint, constraints)
            if (!narrow(nest, box, constraint)) return false;
    return true;
}

bool box_of_guards(Nest *nest, const Guard *guards, Box *box) {
    ConstraintList constraints = {0};
    *box = (Box){0};
    for (; guards; guards = guards->outer)
        if (!gather(nest, guards->condition, guards->holds, &constraints)) return false;
    if (!narrow_by_all(nest, box, constraints)) return false;
    LIST_EACH (constraint, constraints) {
        Range range = range_in(nest, box, &constraint->form);
        if (constraint->is_inequation ? range_holds(range, 0) : range.most > 0) return false;
    }
    return true;
}

// Leaves out the parts of the test that it cannot describe, which only lets more pass.
static void gather_some(Nest *nest, const Node *test, bool holds, ConstraintList *list) {
    const Node *named = fixed_value(nest->uses, test);
    if (named) {
        gather_some(nest, named, holds, list);
    } else if (test->kind == NODE_UNARY && test->op == OP_NOT && OPERAND(test)->type->kind == TYPE_BOOL) {
        gather_some(nest, OPERAND(test), !holds, list);
    } else if (test->kind == NODE_BINARY && test->op == (holds ? OP_AND : OP_OR)) {
        gather_some(nest, LEFT(test), holds, list);
        gather_some(nest, RIGHT(test), holds, list);
    } else {
        gather(nest, test, holds, list);
    }
}

// Where `limit <= 0`, a form is at most itself less any positive multiple of the limit. One that cancels a term may
// have a smaller maximum: under `i - 999 <= 0`, `4 * i` is at most 3996, however many atoms `i` is made of.
static __int128 most_under(const Nest *nest, const Box *box, ConstraintList constraints, Affine form) {
    LIST_EACH (constraint, constraints) {
        const Affine *limit = &constraint->form;
        Affine best = form;
        for (const Term *term = limit->terms; !constraint->is_inequation && term < limit->terms + limit->count;
             term++) {
            int64_t multiple = affine_factor(&form, term->atom) / term->factor;
            Affine relaxed = multiple > 0 ? affine_sum(nest, form, -multiple, *limit) : (Affine){0};
            if (relaxed.is_known && range_in(nest, box, &relaxed).most < range_in(nest, box, &best).most)
                best = relaxed;
        }
        form = best;
    }
    return range_in(nest, box, &form).most;
}

Range range_under_guards(Nest *nest, const Guard *guards, Affine form) {
    ConstraintList constraints = {0};
    Box box = {0};
    for (; guards; guards = guards->outer) gather_some(nest, guards->condition, guards->holds, &constraints);
    if (!narrow_by_all(nest, &box, constraints)) return (Range){1, 0};
    Affine negated = signed_form(nest, form, -1, 0);
    return (Range){-most_under(nest, &box, constraints, negated), most_under(nest, &box, constraints, form)};
}
