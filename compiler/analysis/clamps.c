#include "compiler/analysis/clamps.h"

enum { DEEPEST = 12 };
// It fits no type, and so spoils whatever it is part of until something clamps it.
#define UNBOUNDED ((__int128)1 << 80)

static Range unknown_of(const Type *type) { return (Range){type_is_signed(type) ? -UNBOUNDED : 0, UNBOUNDED}; }

static bool fits(Range range, const Type *type) {
    Range limits = range_of_type(type);
    return range.least <= range.most && range.least >= limits.least && range.most <= limits.most;
}

static Range bounds_of(Nest *nest, const Guard *guards, const Node *value, int depth);

static bool is_extreme(const Node *call) {
    return (call->builtin == BUILTIN_min || call->builtin == BUILTIN_max) && ARGUMENT(call, 0)->type == call->type &&
           ARGUMENT(call, 1)->type == call->type;
}

// Each end is right by itself, though the other may still be open.
static Range extreme_of(Nest *nest, const Guard *guards, const Node *call, int depth) {
    Range a = bounds_of(nest, guards, ARGUMENT(call, 0), depth), b = bounds_of(nest, guards, ARGUMENT(call, 1), depth);
    bool takes_less = call->builtin == BUILTIN_min;
    return (Range){(a.least < b.least) == takes_less ? a.least : b.least,
                   (a.most < b.most) == takes_less ? a.most : b.most};
}

static Range computed(Nest *nest, const Guard *guards, const Node *value, int depth) {
    if (value->kind == NODE_CONVERT) return bounds_of(nest, guards, OPERAND(value), depth);
    Range left = bounds_of(nest, guards, CHILD(value, value->children.count - 2), depth);
    Range right = bounds_of(nest, guards, CHILD(value, value->children.count - 1), depth);
    if (value->kind == NODE_BINARY) return range_of_operation(value->op, left, right);
    return (Range){left.least < right.least ? left.least : right.least,
                   left.most > right.most ? left.most : right.most};
}

static Range bounds_of(Nest *nest, const Guard *guards, const Node *value, int depth) {
    const Type *type = value->type;
    if (!type_is_integer(type)) return (Range){-UNBOUNDED, UNBOUNDED};
    Affine form = affine_of(nest, value);
    const Node *named = fixed_value(nest->uses, value);
    Range range = unknown_of(type);
    if (form.is_known)
        range = range_under_guards(nest, guards, form);
    else if (depth && named)
        return bounds_of(nest, guards, named, depth - 1);
    else if (depth && value->kind == NODE_BUILTIN && is_extreme(value))
        return extreme_of(nest, guards, value, depth - 1);
    else if (depth && (value->kind == NODE_CONVERT || value->kind == NODE_BINARY || value->kind == NODE_SELECT))
        range = computed(nest, guards, value, depth - 1);
    return fits(range, type) ? range : unknown_of(type);
}

bool clamped_range(Nest *nest, const Guard *guards, const Node *index, Range *range) {
    *range = bounds_of(nest, guards, index, DEEPEST);
    return fits(*range, index->type) && range->least > INT32_MIN && range->most < INT32_MAX;
}
