#include "compiler/analysis/owners.h"

#include <stdlib.h>

// An axis is one digit of a dimension's index. Gives what a step along it adds to that index, or zero if it is
// another's digit.
static int64_t weight_in(const Dimension *dimension, const Node *digit) {
    if (digit->kind == NODE_VARIABLE) return digit->variable == dimension->launched;
    int64_t weight = weight_in(dimension, CHILD(digit, 0));
    return digit->kind == NODE_BINARY && digit->op == OP_DIVIDE ? weight * (int64_t)RIGHT(digit)->integer : weight;
}

static Affine index_along(const Nest *nest, const Dimension *dimension) {
    Affine index = affine_constant(0);
    for (const Axis *axis = nest->axes; axis < nest->axes + nest->axis_count; axis++) {
        int64_t weight = weight_in(dimension, axis->digit);
        if (weight && axis->extent > 1) index.terms[index.count++] = (Term){axis->variable, weight};
    }
    return index;
}

Ownership ownership_of_access(Nest *nest, const Guard *guards, Affine offset, uint64_t size) {
    Ownership ownership = {0};
    for (int i = 0; i < 3 && offset.is_known; i++) {
        Affine index = index_along(nest, &nest->dimensions[i]);
        if (index.count) ownership.strides[i] = affine_factor(&offset, index.terms[0].atom) / index.terms[0].factor;
        ownership.counts[i] = (int64_t)range_under_guards(nest, guards, index).most + 1;
        offset = affine_sum(nest, offset, -ownership.strides[i], index);
    }
    if (!offset.is_known) return (Ownership){0};
    // What is left are counters. One with short steps stays in the thread's own element or row.
    Affine within = affine_constant(offset.constant);
    for (const Term *term = offset.terms; term < offset.terms + offset.count; term++) {
        if (axis_number(nest, term->atom) >= 0) return (Ownership){0};
        if (llabs(term->factor) < ownership_pitch(&ownership))
            within.terms[within.count++] = *term;
        else
            ownership.period = common_period(ownership.period, term->factor);
    }
    Range range = range_under_guards(nest, guards, within);
    if (range.least > range.most || range.least < INT64_MIN / 4 || range.most > INT64_MAX / 4) return (Ownership){0};
    ownership.first = (int64_t)range.least;
    ownership.width = (int64_t)(range.most - range.least) + (int64_t)size;
    return ownership;
}
