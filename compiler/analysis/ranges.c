#include "compiler/analysis/ranges.h"

#include "compiler/ir/walk.h"

// A bound that still moves after this many rounds goes to the end of its type.
enum { PATIENT_ROUNDS = 3 };

// No value has been seen yet.
static const Range nothing = {1, 0};
#define HUGE_VALUE ((__int128)1 << 100)
static const Range anything = {-HUGE_VALUE, HUGE_VALUE};

static bool is_empty(Range range) { return range.least > range.most; }
static __int128 lesser(__int128 a, __int128 b) { return a < b ? a : b; }
static __int128 greater(__int128 a, __int128 b) { return a > b ? a : b; }

static Range join(Range a, Range b) {
    return is_empty(a) ? b : is_empty(b) ? a : (Range){lesser(a.least, b.least), greater(a.most, b.most)};
}

Range range_of_type(const Type *type) {
    if (!type_is_integer(type)) return anything;
    __int128 count = (__int128)1 << (type->kind == TYPE_BOOL ? 1 : 8 * type->size);
    return type_is_signed(type) ? (Range){-count / 2, count / 2 - 1} : (Range){0, count - 1};
}

static bool fits(Range range, const Type *type) {
    return is_empty(range) || (range.least >= range_of_type(type).least && range.most <= range_of_type(type).most);
}

static Range cut_to(const Ranges *ranges, Range range, const Type *type) {
    if (!type_is_integer(type)) return anything;
    if (!ranges->assumptions && range.least >= 0 && !is_empty(range)) {
        __int128 most = lesser(range_of_type(type).most, INT64_MAX);
        return (Range){lesser(range.least, most), lesser(range.most, most)};
    }
    return fits(range, type) ? range : range_of_type(type);
}

static __int128 product(__int128 a, __int128 b) {
    __int128 result;
    if (__builtin_mul_overflow(a, b, &result)) return (a < 0) == (b < 0) ? HUGE_VALUE : -HUGE_VALUE;
    return greater(-HUGE_VALUE, lesser(result, HUGE_VALUE));
}

Range range_of_operation(Operator op, Range a, Range b) {
    if (is_empty(a) || is_empty(b)) return nothing;
    bool is_shift = operator_info[op].group == GROUP_SHIFT, both_natural = a.least >= 0 && b.least >= 0;
    if (is_shift && (b.least < 0 || b.most > 63)) return anything;
    if (is_shift) b = (Range){(__int128)1 << b.least, (__int128)1 << b.most};
    switch (op) {
    case OP_ADD: return (Range){a.least + b.least, a.most + b.most};
    case OP_SUBTRACT: return (Range){a.least - b.most, a.most - b.least};
    case OP_SHIFT_LEFT:
    case OP_MULTIPLY: {
        __int128 w = product(a.least, b.least), x = product(a.least, b.most), y = product(a.most, b.least),
                 z = product(a.most, b.most);
        return (Range){lesser(lesser(w, x), lesser(y, z)), greater(greater(w, x), greater(y, z))};
    }
    case OP_SHIFT_RIGHT:
    case OP_DIVIDE: return both_natural && b.least ? (Range){a.least / b.most, a.most / b.least} : anything;
    case OP_REMAINDER: return both_natural && b.least ? (Range){0, lesser(a.most, b.most - 1)} : anything;
    case OP_BIT_AND:
        if (a.least < 0 && b.least < 0) return anything;
        return (Range){0, lesser(a.least < 0 ? HUGE_VALUE : a.most, b.least < 0 ? HUGE_VALUE : b.most)};
    case OP_BIT_OR:
    case OP_BIT_XOR: return both_natural ? (Range){0, a.most + b.most} : anything;
    default: return anything;
    }
}

static Range operate(const Ranges *ranges, Operator op, Range a, Range b, const Type *type) {
    bool divides = op == OP_DIVIDE || op == OP_REMAINDER;
    if (!ranges->assumptions && divides && b.least == 0 && b.most) b.least = 1;
    return cut_to(ranges, range_of_operation(op, a, b), type);
}

static Range launch_range(const Ranges *ranges, BuiltinId builtin, unsigned axis) {
    bool is_grid = builtin == BUILTIN_blockIdx || builtin == BUILTIN_gridDim;
    uint32_t bound = !ranges->assumptions ? 0
                     : is_grid            ? ranges->assumptions->grid[axis]
                                          : ranges->assumptions->block[axis];
    Range size = bound ? (Range){bound, bound} : (Range){1, !is_grid ? 1024 : axis ? 65535 : INT32_MAX};
    return builtin == BUILTIN_blockIdx || builtin == BUILTIN_threadIdx ? (Range){0, size.most - 1} : size;
}

static Range builtin_range(const Ranges *ranges, const Node *call) {
    uint32_t bound = ranges->assumptions ? launched_block_threads(ranges->assumptions) : 0;
    Range threads = bound ? (Range){bound, bound} : (Range){1, MAX_BLOCK};
    switch (call->builtin) {
    case BUILTIN_warpSize: return (Range){WARP, WARP};
    case BUILTIN_block_size:
    case BUILTIN_block_num_threads: return threads;
    case BUILTIN_block_thread_rank: return (Range){0, threads.most - 1};
    default: return range_of_type(call->type);
    }
}

static Range evaluate(const Ranges *ranges, const Node *node) {
    const Type *type = node->type;
    BuiltinId builtin;
    unsigned axis;
    if (!type_is_integer(type)) return anything;
    if (is_launch_index(node, &builtin, &axis)) return launch_range(ranges, builtin, axis);
    switch (node->kind) {
    case NODE_INTEGER: {
        __int128 value = type_is_signed(type) ? (__int128)(int64_t)node->integer : (__int128)node->integer;
        return (Range){value, value};
    }
    case NODE_VARIABLE:
        if (node->variable->space != SPACE_LOCAL || ranges->uses[node->variable->id].is_addressed)
            return range_of_type(type);
        return ranges->of_variable[node->variable->id];
    case NODE_CONVERT: return cut_to(ranges, evaluate(ranges, OPERAND(node)), type);
    case NODE_UNARY:
        return node->op == OP_NEGATE
                   ? operate(ranges, OP_SUBTRACT, (Range){0, 0}, evaluate(ranges, OPERAND(node)), type)
                   : range_of_type(type);
    case NODE_BINARY:
        return operate(ranges, node->op, evaluate(ranges, LEFT(node)), evaluate(ranges, RIGHT(node)), type);
    case NODE_SELECT: return join(evaluate(ranges, THEN(node)), evaluate(ranges, ELSE(node)));
    case NODE_COMMA: return evaluate(ranges, RIGHT(node));
    case NODE_BUILTIN:
        if (node->builtin == BUILTIN___kjit_opaque) return evaluate(ranges, ARGUMENT(node, 0));
        return builtin_range(ranges, node);
    default: return range_of_type(type);
    }
}

Range range_of(const Ranges *ranges, const Node *integer) {
    Range range = evaluate(ranges, integer);
    return is_empty(range) ? range_of_type(integer->type) : range;
}

bool may_overflow(const Ranges *ranges, const Node *operation) {
    return !fits(
        range_of_operation(operation->op, range_of(ranges, LEFT(operation)), range_of(ranges, RIGHT(operation))),
        operation->type);
}

typedef struct {
    Ranges ranges;
    unsigned round;
    bool changed;
} Solver;

static void define(Solver *solver, const Variable *variable, Range value) {
    if (!type_is_integer(variable->type)) return;
    Range *known = &solver->ranges.of_variable[variable->id], joined = join(*known, value);
    if (is_empty(joined) || (joined.least == known->least && joined.most == known->most)) return;
    if (solver->round >= PATIENT_ROUNDS && !is_empty(*known)) {
        Range limits = range_of_type(variable->type);
        if (joined.least < known->least) joined.least = joined.least >= 0 ? 0 : limits.least;
        if (joined.most > known->most)
            joined.most = greater(joined.most, cut_to(&solver->ranges, (Range){0, limits.most}, variable->type).most);
    }
    *known = joined;
    solver->changed = true;
}

static Range changed_value(const Ranges *ranges, const Node *change) {
    if (change->kind == NODE_ASSIGN) return evaluate(ranges, ASSIGNED(change));
    bool is_step = change->kind == NODE_POSTFIX;
    const Type *computed = is_step ? change->type : change->computed;
    Range before = cut_to(ranges, evaluate(ranges, TARGET(change)), computed);
    Range after =
        operate(ranges, change->op, before, is_step ? (Range){1, 1} : evaluate(ranges, ASSIGNED(change)), computed);
    return cut_to(ranges, after, change->type);
}

// What the counter of `for (int i = ...; ...)` is in the body.
static Range counted(const Ranges *ranges, const Counting *counting, const Node *first_value) {
    Range first = evaluate(ranges, first_value), limit = evaluate(ranges, counting->limit);
    Range step = counting->step ? evaluate(ranges, counting->step) : (Range){1, 1};
    if (is_empty(first) || is_empty(limit) || is_empty(step)) return nothing;
    const Type *type = counting->counter->type;
    Range inside = counting->rises ? (Range){first.least, limit.most - counting->is_strict}
                                   : (Range){limit.least + counting->is_strict, first.most};
    Range visited = join(first, range_of_operation(counting->rises ? OP_ADD : OP_SUBTRACT, inside, step));
    bool is_signed = type_is_signed(type) && type_is_signed(counting->compared->type) &&
                     (!counting->step || counting->step->type == type);
    bool cannot_wrap = is_signed || (fits(visited, type) && fits(visited, counting->compared->type)) ||
                       (!ranges->assumptions && visited.least >= 0);
    return step.least >= 0 && cannot_wrap ? cut_to(ranges, inside, type) : range_of_type(type);
}

// Perhaps in a type that holds all its values that are not negative.
static bool is_read_of(const Node *value, const Variable *variable) {
    if (value->kind == NODE_CONVERT && type_is_integer(value->type) && value->type->size >= variable->type->size &&
        value->type->kind != TYPE_BOOL && range_of_type(value->type).most >= range_of_type(variable->type).most)
        value = OPERAND(value);
    return value->kind == NODE_VARIABLE && value->variable == variable;
}

static bool is_entry_point(const Node *node) { return node->kind == NODE_LABEL || node->kind == NODE_CASE; }

// What the counter of `for (gap = 1; gap < n; gap *= 2)` or `for (gap = 16; gap > 0; gap /= 2)` is in the body. Returns
// false for any other loop.
static bool scaled(const Ranges *ranges, const Node *declaration, const Node *loop, Range *inside) {
    const Variable *counter = declaration->variable;
    const Node *test = loop->kind == NODE_LOOP ? CONDITION(loop) : NULL, *step = test ? LOOP_STEP(loop) : NULL;
    const Use *use = &ranges->uses[counter->id];
    if (!step || step->kind != NODE_UPDATE || !is_read_of(TARGET(step), counter) || use->changes > 1 ||
        use->is_addressed)
        return false;
    if (!type_is_integer(counter->type) || ASSIGNED(step)->kind != NODE_INTEGER || tree_contains(loop, is_entry_point))
        return false;
    Range first = evaluate(ranges, INITIAL(declaration)), by = evaluate(ranges, ASSIGNED(step));
    if (is_empty(first) || first.least < 0 || by.least < 1 || by.most > 8) return false;
    bool compares = test->kind == NODE_BINARY && is_read_of(LEFT(test), counter) && type_is_integer(RIGHT(test)->type);
    // The limit would also see the value that ends the loop.
    if (compares && tree_mentions(RIGHT(test), counter)) return false;
    Range limit = compares ? evaluate(ranges, RIGHT(test)) : (Range){0, 0};
    if (is_empty(limit)) return false;
    if (step->op == OP_DIVIDE || step->op == OP_SHIFT_RIGHT) {
        *inside = (Range){1, greater(1, first.most)};
        return compares ? limit.least >= (test->op == OP_GREATER_EQUAL) &&
                              (test->op == OP_GREATER || test->op == OP_GREATER_EQUAL)
                        : test->kind == NODE_CONVERT && is_read_of(OPERAND(test), counter);
    }
    *inside = (Range){first.least, greater(first.least, limit.most)};
    bool rises = step->op == OP_MULTIPLY || step->op == OP_SHIFT_LEFT;
    return rises && compares && (test->op == OP_LESS || test->op == OP_LESS_EQUAL) &&
           fits(range_of_operation(step->op, *inside, by), counter->type);
}

static void solve(Solver *solver, const Node *node) {
    if (!node) return;
    const Ranges *ranges = &solver->ranges;
    Counting counting;
    Range inside;
    bool is_for = node->kind == NODE_BLOCK && node->children.count == 2 &&
                  FOR_DECLARATION(node)->kind == NODE_DECLARE && INITIAL(FOR_DECLARATION(node));
    if (is_for && scaled(ranges, FOR_DECLARATION(node), FOR_LOOP(node), &inside)) {
        solve(solver, INITIAL(FOR_DECLARATION(node)));
        solve(solver, CONDITION(FOR_LOOP(node)));
        define(solver, FOR_DECLARATION(node)->variable, inside);
        solve(solver, LOOP_BODY(FOR_LOOP(node)));
        return;
    }
    if (is_for && loop_counts(FOR_LOOP(node), ranges->uses, &counting) &&
        counting.counter == FOR_DECLARATION(node)->variable) {
        const Node *first = INITIAL(FOR_DECLARATION(node));
        solve(solver, first), solve(solver, counting.limit), solve(solver, counting.step);
        define(solver, counting.counter, counted(ranges, &counting, first));
        solve(solver, LOOP_BODY(FOR_LOOP(node)));
        return;
    }
    if (node->kind == NODE_DECLARE && INITIAL(node)) define(solver, node->variable, evaluate(ranges, INITIAL(node)));
    if (node->kind != NODE_DECLARE && node_changes_place(node) && TARGET(node)->kind == NODE_VARIABLE)
        define(solver, TARGET(node)->variable, changed_value(ranges, node));
    for (uint32_t i = 0; node->kind == NODE_CALL && i < node->children.count; i++)
        define(solver, node->function->parameters.items[i], evaluate(ranges, ARGUMENT(node, i)));
    LIST_EACH (child, node->children) solve(solver, *child);
}

static Range argument_range(const Ranges *ranges, const Function *function, const Function *kernel, uint32_t index) {
    const Type *type = function->parameters.items[index]->type;
    if (!ranges->assumptions) return cut_to(ranges, (Range){0, HUGE_VALUE}, type);
    if (function != kernel || !(ranges->assumptions->bound & ORIGIN(index))) return range_of_type(type);
    return evaluate(ranges,
                    &(Node){.kind = NODE_INTEGER, .type = type, .integer = ranges->assumptions->of_parameter[index]});
}

Ranges ranges_of(const Module *module, const Use *uses, const Function *kernel, const Assumptions *assumptions) {
    Solver solver = {.ranges = {uses, assumptions, ARENA_ARRAY(module->arena, Range, module->variables.count)}};
    for (uint32_t i = 0; i < module->variables.count; i++) solver.ranges.of_variable[i] = nothing;
    LIST_EACH (function, module->functions)
        for (uint32_t i = 0; (*function)->is_kernel && i < (*function)->parameters.count; i++)
            define(&solver, (*function)->parameters.items[i], argument_range(&solver.ranges, *function, kernel, i));
    do {
        solver.changed = false;
        LIST_EACH (function, module->functions) solve(&solver, (*function)->body);
        solver.round++;
    } while (solver.changed);
    return solver.ranges;
}
