// Spans are worked out exactly, in 64 bits. Narrower arithmetic that wraps on the way still gives the exact value if
// the result fits its type, so that is asked only where a value is widened or compared.
#include "compiler/analysis/reach.h"

#include "compiler/ir/build.h"
#include "compiler/ir/walk.h"

// Each product doubles the expressions.
enum { MOST_STEPS = 48 };

typedef struct Counter {
    Counting counting;
    Node *first;
    const struct Counter *outer;
} Counter;

typedef struct {
    Module *module;
    const Use *uses;
    Node *loop;
    Map unsettled; // the variables that the loop declares or changes
    const Counter *counters;
    Node *holds;
    int steps_left;
    ReachList found;
} Reacher;

static void note_unsettled(void *data, Node *node) {
    Reacher *r = data;
    const Variable *variable = node->kind == NODE_DECLARE ? node->variable
                               : node_changes_place(node) ? place_variable(TARGET(node))
                                                          : NULL;
    if (variable) map_put(r->module->arena, &r->unsettled, KEY_OF(variable), r);
}

static bool is_settled(const Reacher *r, const Node *node) {
    BuiltinId builtin;
    unsigned axis;
    if (is_launch_index(node, &builtin, &axis)) return true;
    const Variable *variable = place_variable(node->kind == NODE_DECAY ? OPERAND(node) : node);
    if (variable)
        return !map_get(&r->unsettled, KEY_OF(variable)) &&
               (node->kind == NODE_DECAY || (variable->space == SPACE_LOCAL && !r->uses[variable->id].is_addressed));
    if (node->kind == NODE_INTEGER) return true;
    bool may_trap = node->kind == NODE_BINARY && (node->op == OP_DIVIDE || node->op == OP_REMAINDER) &&
                    (RIGHT(node)->kind != NODE_INTEGER || !RIGHT(node)->integer);
    if (may_trap || (node->kind != NODE_BINARY && node->kind != NODE_UNARY && node->kind != NODE_CONVERT)) return false;
    LIST_EACH (child, node->children)
        if (!is_settled(r, *child)) return false;
    return true;
}

static Node *wide(const Reacher *r, const Node *value) {
    return build_convert(r->module, node_clone(r->module, value), type_scalar(r->module, TYPE_LLONG));
}

static Node *number(const Reacher *r, int64_t value) {
    return build_integer(r->module, type_scalar(r->module, TYPE_LLONG), (uint64_t)value, r->loop->position);
}

static Node *combine(const Reacher *r, Operator op, const Node *a, const Node *b) {
    return build_binary(r->module, op, wide(r, a), wide(r, b));
}

static void require(Reacher *r, Node *condition) { r->holds = build_both(r->module, r->holds, condition); }

static void require_fit(Reacher *r, Span span, const Type *type) {
    int64_t most = (int64_t)(UINT64_MAX >> (64 - 8 * type->size + (type_is_signed(type) || type->size == 8)));
    if (type->size < 8 || !type_is_signed(type))
        require(r, combine(r, OP_GREATER_EQUAL, span.least, number(r, type_is_signed(type) ? -most - 1 : 0)));
    if (type->size < 8) require(r, combine(r, OP_LESS_EQUAL, span.most, number(r, most)));
}

static Span scaled(const Reacher *r, Span span, const Node *factor) {
    Node *a = combine(r, OP_MULTIPLY, span.least, factor), *b = combine(r, OP_MULTIPLY, span.most, factor);
    if (factor->kind == NODE_INTEGER && (int64_t)factor->integer >= 0) return (Span){a, b};
    Node *flips = combine(r, OP_LESS, factor, number(r, 0));
    return (Span){build_select(r->module, flips, b, a),
                  build_select(r->module, node_clone(r->module, flips), wide(r, a), wide(r, b))};
}

static Span sum(const Reacher *r, Operator op, Span a, Span b) {
    return (Span){combine(r, op, a.least, op == OP_ADD ? b.least : b.most),
                  combine(r, op, a.most, op == OP_ADD ? b.most : b.least)};
}

static Span span_of(Reacher *r, const Node *value);

static Span fitting_span(Reacher *r, const Node *value) {
    Span span = span_of(r, value);
    if (span.least && !is_settled(r, value)) require_fit(r, span, value->type);
    return span;
}

static Span counter_span(Reacher *r, const Counter *counter) {
    const Counting *counting = &counter->counting;
    const Counter *inner = r->counters;
    r->counters = counter->outer;
    // The outermost counter has its first value now.
    Span first = counter->first ? fitting_span(r, counter->first) : (Span){0}, limit = fitting_span(r, counting->limit);
    Span step = counting->step ? fitting_span(r, counting->step) : (Span){number(r, 1), number(r, 1)};
    r->counters = inner;
    if (!counter->first)
        first.least = first.most = wide(r, build_variable(r->module, counting->counter, r->loop->position));
    if (!first.least || !limit.least || !step.least) return (Span){0};
    Node *last = combine(r, counting->rises ? OP_SUBTRACT : OP_ADD, counting->rises ? limit.most : limit.least,
                         number(r, counting->is_strict));
    Span span = counting->rises ? (Span){first.least, last} : (Span){last, first.most};
    if (counting->step) require(r, combine(r, OP_GREATER_EQUAL, step.least, number(r, 0)));
    // The counter must not wrap, in its own type or in the one that it is compared in.
    Span visited = sum(r, counting->rises ? OP_ADD : OP_SUBTRACT, span, (Span){number(r, 0), step.most});
    require_fit(r, visited, counting->counter->type);
    if (counting->compared->type != counting->counter->type) require_fit(r, visited, counting->compared->type);
    if (counting->compared->type->size == 8) require_fit(r, limit, counting->compared->type);
    return span;
}

static Span span_of(Reacher *r, const Node *value) {
    if (r->steps_left-- <= 0 || !type_is_integer(value->type) || value->type->kind == TYPE_BOOL) return (Span){0};
    if (is_settled(r, value)) return (Span){wide(r, value), wide(r, value)};
    for (const Counter *counter = r->counters; counter && value->kind == NODE_VARIABLE; counter = counter->outer)
        if (counter->counting.counter == value->variable) return counter_span(r, counter);
    if (fixed_value(r->uses, value)) return span_of(r, fixed_value(r->uses, value));
    if (value->kind == NODE_CONVERT)
        return (value->type->size > OPERAND(value)->type->size ? fitting_span : span_of)(r, OPERAND(value));
    if (value->kind != NODE_BINARY || !type_is_integer(LEFT(value)->type)) return (Span){0};
    bool is_product = value->op == OP_MULTIPLY && (is_settled(r, LEFT(value)) || is_settled(r, RIGHT(value)));
    if (!is_product && value->op != OP_ADD && value->op != OP_SUBTRACT) return (Span){0};
    Span a = span_of(r, LEFT(value)), b = span_of(r, RIGHT(value));
    if (!a.least || !b.least) return (Span){0};
    if (!is_product) return sum(r, value->op, a, b);
    return is_settled(r, RIGHT(value)) ? scaled(r, a, b.least) : scaled(r, b, a.least);
}

static bool reach_place(Reacher *r, const Node *place, Reach *reach);

static bool reach_offset(Reacher *r, const Node *index, Operator op, uint64_t size, Reach *reach) {
    Span span = fitting_span(r, index);
    if (span.least) reach->offset = sum(r, op, reach->offset, scaled(r, span, number(r, (int64_t)size)));
    return span.least;
}

static bool reach_pointer(Reacher *r, const Node *pointer, Reach *reach) {
    if (r->steps_left-- <= 0 || pointer->type->kind != TYPE_POINTER) return false;
    if (is_settled(r, pointer)) return reach->pointer = node_clone(r->module, pointer), true;
    if (fixed_value(r->uses, pointer)) return reach_pointer(r, fixed_value(r->uses, pointer), reach);
    if (pointer->kind == NODE_CONVERT) return reach_pointer(r, OPERAND(pointer), reach);
    if (pointer->kind == NODE_DECAY || pointer->kind == NODE_ADDRESS) return reach_place(r, OPERAND(pointer), reach);
    return pointer->kind == NODE_BINARY && reach_pointer(r, LEFT(pointer), reach) &&
           reach_offset(r, RIGHT(pointer), pointer->op, pointer->type->target->size, reach);
}

static bool reach_place(Reacher *r, const Node *place, Reach *reach) {
    return (place->kind == NODE_INDEX || place->kind == NODE_DEREFERENCE) && reach_pointer(r, POINTER(place), reach) &&
           (place->kind == NODE_DEREFERENCE || reach_offset(r, SUBSCRIPT(place), OP_ADD, place->type->size, reach));
}

static void search(Reacher *r, Node *node, const Node *before) {
    if (!node) return;
    Reach reach = {.place = node};
    if (node->kind == NODE_INDEX || node->kind == NODE_DEREFERENCE) {
        r->holds = NULL, r->steps_left = MOST_STEPS, reach.offset = (Span){number(r, 0), number(r, 0)};
        if (node->type->kind != TYPE_ARRAY && reach_place(r, node, &reach)) {
            reach.holds =
                r->holds ? r->holds : build_integer(r->module, type_scalar(r->module, TYPE_BOOL), 1, node->position);
            LIST_ADD(r->module->arena, r->found, reach);
        }
    }
    Counter counter = {.outer = r->counters};
    bool counts = loop_counts(node, r->uses, &counter.counting);
    if (counts && before && before->kind == NODE_DECLARE && before->variable == counter.counting.counter)
        counter.first = INITIAL(before);
    for (uint32_t i = 0; i < node->children.count; i++) {
        if (i == 2 && counts && (counter.first || node == r->loop)) r->counters = &counter;
        search(r, CHILD(node, i), i && node->kind == NODE_BLOCK ? CHILD(node, i - 1) : NULL);
    }
    r->counters = counter.outer;
}

ReachList loop_reaches(Module *module, const Use *uses, Node *loop) {
    Reacher r = {.module = module, .uses = uses, .loop = loop};
    walk(loop, note_unsettled, &r);
    search(&r, loop, NULL);
    return r.found;
}
