// Gives each loop with a known number of turns one counter, and works out from it whatever steps with the loop.
//
//     float *p = x; int left = 64;                 for (int k = 0; k < 64; k++)
//     while (left != 0) sum += *p++, left--;           sum += x[k];
#include "compiler/ir/walk.h"
#include "compiler/passes/normal/normal.h"

#include <stdlib.h>

// A variable that one statement of the loop's body steps by a constant, and that nothing else changes.
typedef struct {
    Variable *variable;
    uint32_t statement;
    int64_t step;
    const Node *next; // its value after the step, from that before
} Induction;

typedef struct {
    Nest *nest;
    Node *block, *loop;
    uint32_t position; // of the loop in the block
    const Node *test;  // that each turn goes on, from the values at its start
    bool tests_last;   // so there is one more turn than passes the test
    LIST(Induction) inductions;
} Counter;

Node *build_counted_loop(Module *module, Variable *counter, int64_t turns, Node *body) {
    Position at = counter->position;
    Node *goes_on = build_binary(module, OP_LESS, build_variable(module, counter, at), build_int(module, turns, at));
    Node *step = build_update(module, OP_ADD, build_variable(module, counter, at), build_int(module, 1, at));
    return STATEMENT_OF(module, NODE_BLOCK, at, build_declare(module, counter, build_int(module, 0, at)),
                        STATEMENT_OF(module, NODE_LOOP, at, goes_on, step, body));
}

// Less the conversions that lose none of the bits that `type` has.
static const Node *unwidened(const Node *value, const Type *type) {
    while (value->kind == NODE_CONVERT && type_is_integer(value->type) && type_is_integer(OPERAND(value)->type) &&
           value->type->size >= type->size)
        value = OPERAND(value);
    return value;
}

// Whether the value is what the variable held at the start of the turn, perhaps under another name.
static bool is_old_value(const Counter *c, const Node *value, const Variable *variable, uint32_t before) {
    if (value->kind != NODE_VARIABLE || value->variable == variable) return value->kind == NODE_VARIABLE;
    const Use *use = &c->nest->uses[value->variable->id];
    for (uint32_t i = 0; i < before && use_is_fixed(use); i++) {
        const Node *statement = CHILD(LOOP_BODY(c->loop), i);
        if (statement == use->declaration && INITIAL(statement))
            return is_old_value(c, INITIAL(statement), variable, i);
    }
    return false;
}

static bool is_declared_before(const Counter *c, const Use *use) {
    for (uint32_t i = 0; i < c->position; i++)
        if (CHILD(c->block, i) == use->declaration) return INITIAL(use->declaration);
    return false;
}

static void find_induction(Counter *c, uint32_t index) {
    const Node *statement = CHILD(LOOP_BODY(c->loop), index);
    if (statement->kind != NODE_ASSIGN || TARGET(statement)->kind != NODE_VARIABLE) return;
    Variable *variable = TARGET(statement)->variable;
    const Type *type = variable->type;
    const Use *use = &c->nest->uses[variable->id];
    if (use->changes != 1 || use->is_addressed || !is_declared_before(c, use)) return;
    if (type->kind != TYPE_POINTER && (!type_is_integer(type) || type->size < 4)) return;
    const Node *sum = unwidened(ASSIGNED(statement), type);
    if (sum->kind == NODE_VARIABLE && use_is_fixed(&c->nest->uses[sum->variable->id]))
        for (uint32_t i = 0; i < index; i++) {
            const Node *earlier = CHILD(LOOP_BODY(c->loop), i);
            if (earlier->kind != NODE_DECLARE || earlier->variable != sum->variable || !INITIAL(earlier)) continue;
            sum = unwidened(INITIAL(earlier), type);
            break;
        }
    if (sum->kind != NODE_BINARY || (sum->op != OP_ADD && sum->op != OP_SUBTRACT)) return;
    if (type_is_real(sum->type) || RIGHT(sum)->kind != NODE_INTEGER) return;
    if (!is_old_value(c, unwidened(LEFT(sum), type), variable, index)) return;
    int64_t step = (int64_t)RIGHT(sum)->integer;
    if (step && step > -INT32_MAX && step < INT32_MAX)
        LIST_ADD(c->nest->module->arena, c->inductions,
                 ((Induction){variable, index, sum->op == OP_ADD ? step : -step,
                              value_from_start(c->nest, LOOP_BODY(c->loop), index, ASSIGNED(statement))}));
}

// The turns for which `start + turn * step < 0`, with a positive step.
static __int128 turns_below_zero(__int128 start, int64_t step) { return start < 0 ? (step - 1 - start) / step : 0; }

static bool stays_within(const Nest *nest, const Affine *first, __int128 distance, const Type *type) {
    Range range = affine_range(nest, first), limits = range_of_type(type);
    return range.least + (distance < 0 ? distance : 0) >= limits.least &&
           range.most + (distance > 0 ? distance : 0) <= limits.most;
}

// The fewest and the most turns that any thread takes, if side `side` of the condition is this induction.
static Range turns_by(const Counter *c, const Induction *induction, uint32_t side) {
    static const Range none = {0, 0};
    Nest *nest = c->nest;
    const Node *condition = c->test, *compared = CHILD(condition, side);
    const Node *named = compared->kind == NODE_CONVERT ? OPERAND(compared) : compared;
    bool is_stepped = trees_match(named, induction->next);
    if (is_stepped) named = TARGET(CHILD(LOOP_BODY(c->loop), induction->statement));
    const Type *type = induction->variable->type;
    bool is_pointer = type->kind == TYPE_POINTER;
    if (named->kind != NODE_VARIABLE || named->variable != induction->variable) return none;
    if (is_pointer ? compared->type->kind != TYPE_POINTER : !type_is_integer(compared->type)) return none;
    Affine first = affine_of(nest, INITIAL(nest->uses[induction->variable->id].declaration));
    Affine limit = affine_of(nest, CHILD(condition, 1 - side));
    if (first.base != limit.base) return none;
    first.base = limit.base = NULL;
    // From here on the gap rises toward zero.
    int64_t step = induction->step * (is_pointer ? (int64_t)type->target->size : 1), sign = step > 0 ? 1 : -1;
    first.constant += is_stepped ? step : 0;
    Affine gap = affine_sum(nest, affine_constant(0), sign, affine_sum(nest, first, -1, limit));
    int ahead = (int)sign * (side ? -1 : 1);
    if (!gap.is_known || !step || !comparison_holds(condition->op, -ahead)) return none;
    Range start = affine_range(nest, &gap);
    if (comparison_holds(condition->op, ahead) && (gap.count || gap.constant > 0 || gap.constant % step)) return none;
    int slack = comparison_holds(condition->op, 0);
    Range turns = {turns_below_zero(start.most - slack, sign * step),
                   turns_below_zero(start.least - slack, sign * step)};
    if (is_pointer) return turns;
    __int128 distance = turns.most * step;
    return stays_within(nest, &first, distance, type) && stays_within(nest, &first, distance, compared->type) ? turns
                                                                                                              : none;
}

// Declares the variable's value after so many turns. The sum is 64 bits wide, so it wraps only where the steps would.
static Node *value_after(Module *module, const Induction *induction, Node *turns) {
    Variable *variable = induction->variable;
    Position at = variable->position;
    Node *step = build_integer(module, type_scalar(module, TYPE_LONG), (uint64_t)induction->step, at);
    Node *sum = build_binary(module, OP_ADD, build_variable(module, variable, at),
                             build_binary(module, OP_MULTIPLY, turns, step));
    return build_declare(module, new_local(module, variable->name, variable->type, at),
                         build_convert(module, sum, variable->type));
}

static bool is_read_afterwards(const Counter *c) {
    LIST_EACH (induction, c->inductions)
        for (uint32_t i = c->position + 1; i < c->block->children.count; i++)
            if (tree_mentions(CHILD(c->block, i), induction->variable)) return true;
    return false;
}

// Where the threads differ, as in a grid-stride loop, each turn keeps the loop's condition as its guard.
static void count_loop(const Counter *c, Range turns) {
    Module *module = c->nest->module;
    Position at = c->loop->position;
    Variable *counter = new_local(module, "turn", type_scalar(module, TYPE_INT), at);
    Node *body = LOOP_BODY(c->loop), *turn = node_statement(module, NODE_BLOCK, at);
    Node *counted = build_counted_loop(module, counter, (int64_t)turns.most, turn);
    Node *whole = STATEMENT_OF(module, NODE_BLOCK, at, counted);
    FOR_LOOP(counted)->unroll = c->loop->unroll;
    LIST_EACH (induction, c->inductions) {
        Node *number = build_variable(module, counter, at);
        Node *next = build_binary(module, OP_ADD, node_clone(module, number), build_int(module, 1, at));
        Node *before = value_after(module, induction, number), *after = value_after(module, induction, next);
        Node *last = value_after(module, induction, build_int(module, (int64_t)turns.most, at));
        CHILD(body, induction->statement) = node_statement(module, NODE_BLOCK, at);
        rename_reads(c->loop, 0, 1, induction->variable, before->variable);
        rename_reads(body, 0, induction->statement, induction->variable, before->variable);
        rename_reads(body, induction->statement, body->children.count, induction->variable, after->variable);
        rename_reads(c->block, c->position + 1, c->block->children.count, induction->variable, last->variable);
        node_append(module, turn, before);
        node_append(module, turn, after);
        node_append(module, whole, last);
    }
    node_append(module, turn, turns.least == turns.most ? body : build_if(module, CONDITION(c->loop), body, NULL));
    replace_statement(module, c->block, c->position, whole);
}

static bool try_to_count(Counter *c) {
    c->test = last_test_of(c->nest, c->block, c->loop);
    c->tests_last = c->test;
    if (!c->test) c->test = CONDITION(c->loop);
    if (c->test->kind != NODE_BINARY || operator_info[c->test->op].group != GROUP_COMPARE) return false;
    for (uint32_t i = 0; i < LOOP_BODY(c->loop)->children.count; i++) find_induction(c, i);
    LIST_EACH (induction, c->inductions) {
        for (uint32_t side = 0; side < 2; side++) {
            Range turns = turns_by(c, induction, side);
            if (!turns.most || turns.most >= INT32_MAX || turns.most - turns.least > 1) continue;
            if (turns.least != turns.most && (c->tests_last || is_read_afterwards(c))) continue;
            if (c->tests_last) turns = (Range){turns.most + 1, turns.most + 1};
            count_loop(c, turns);
            return true;
        }
    }
    return false;
}

// One loop at a time, since each spoils the survey.
static bool count_first_loop(Nest *nest, Node *node) {
    for (uint32_t i = 0; node && !node_is_expression(node) && i < node->children.count; i++) {
        Node *child = CHILD(node, i);
        bool is_open = child && child->kind == NODE_LOOP && !loop_turns(child);
        if (is_open && rotate_loop(nest, node, i)) return true;
        if (is_open && try_to_count(&(Counter){.nest = nest, .block = node, .loop = child, .position = i})) return true;
        if (count_first_loop(nest, child)) return true;
    }
    return false;
}

bool count_loops(Nest *nest) {
    bool changed = false;
    for (; count_first_loop(nest, nest->kernel->body); changed = true) nest_survey(nest);
    return changed;
}
