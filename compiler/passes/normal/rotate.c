// Finds the test of a loop whose condition has an effect, which flattening left in a flag, so that it can be counted.
//
//     written      while (n--) work;
//     flattened    while (!ended) { old = n; n = old - 1; ended = !old; if (!ended) work; }
//     rotated      while (n != 0) { n = n - 1; work; } n = n - 1;
#include "compiler/analysis/accesses.h"
#include "compiler/ir/copy.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/normal/normal.h"

enum { LARGEST_TEST = 40, MOST_STEPS_BEFORE_TEST = 6 };

typedef struct {
    Module *module;
    const Variable *variable;
    const Node *value;
} Substitution;

static Node *substitute(void *data, Node *node) {
    const Substitution *s = data;
    return node->kind == NODE_VARIABLE && node->variable == s->variable ? node_clone(s->module, s->value) : node;
}

static bool changes_any_of(const Node *node, const Node *value) {
    if (!node) return false;
    LIST_EACH (child, node->children)
        if (changes_any_of(*child, value)) return true;
    return node->kind == NODE_ASSIGN && place_variable(TARGET(node)) &&
           tree_mentions(value, place_variable(TARGET(node)));
}

static bool reads_addressed(const Nest *nest, const Node *value) {
    if (!value) return false;
    LIST_EACH (child, value->children)
        if (reads_addressed(nest, *child)) return true;
    return value->kind == NODE_VARIABLE && nest->uses[value->variable->id].is_addressed;
}

Node *value_from_start(const Nest *nest, const Node *block, uint32_t position, const Node *value) {
    Node *earlier = node_clone(nest->module, value);
    while (position-- && !reads_addressed(nest, earlier)) {
        const Node *statement = CHILD(block, position);
        Substitution s = {.module = nest->module};
        if (statement->kind == NODE_DECLARE)
            s = (Substitution){nest->module, statement->variable, INITIAL(statement)};
        else if (statement->kind == NODE_ASSIGN && TARGET(statement)->kind == NODE_VARIABLE)
            s = (Substitution){nest->module, TARGET(statement)->variable, ASSIGNED(statement)};
        else if (changes_any_of(statement, earlier))
            return NULL;
        if (!s.variable || !tree_mentions(earlier, s.variable)) continue;
        if (!s.value || is_unsafe_to_speculate(statement)) return NULL;
        earlier = rewrite(earlier, substitute, &s);
        if (tree_size(earlier) > LARGEST_TEST) return NULL;
    }
    return reads_addressed(nest, earlier) ? NULL : earlier;
}

// The flag in `!flag`, if it starts false and is set in one place.
static const Variable *flag_in(const Nest *nest, const Node *condition) {
    if (condition->kind != NODE_UNARY || OPERAND(condition)->kind != NODE_VARIABLE) return NULL;
    const Use *use = &nest->uses[OPERAND(condition)->variable->id];
    const Node *initial = use->declaration ? INITIAL(use->declaration) : NULL;
    bool starts_false = initial && initial->kind == NODE_INTEGER && !initial->integer;
    return starts_false && use->changes == 1 && !use->is_addressed ? OPERAND(condition)->variable : NULL;
}

// For `ended = !test`, so many statements before the end of the loop's body.
static Node *test_before_end(const Nest *nest, const Node *block, const Node *loop, uint32_t distance) {
    const Variable *flag = flag_in(nest, CONDITION(loop));
    const Node *body = LOOP_BODY(loop);
    // Under an outer loop, it would stay set.
    if (!flag || !is_declared_in(block, block->children.count, flag) || body->children.count < distance) return NULL;
    const Node *set = CHILD(body, body->children.count - distance);
    if (set->kind != NODE_ASSIGN || place_variable(TARGET(set)) != flag || ASSIGNED(set)->kind != NODE_UNARY)
        return NULL;
    return value_from_start(nest, body, body->children.count - distance, OPERAND(ASSIGNED(set)));
}

Node *last_test_of(const Nest *nest, const Node *block, const Node *loop) {
    return test_before_end(nest, block, loop, 1);
}

bool rotate_loop(Nest *nest, Node *block, uint32_t position) {
    Module *module = nest->module;
    Node *loop = CHILD(block, position), *body = LOOP_BODY(loop), *test = test_before_end(nest, block, loop, 2);
    if (!test || body->children.count > MOST_STEPS_BEFORE_TEST + 2) return false;
    Node **rest = &CHILD(body, body->children.count - 1);
    if ((*rest)->kind != NODE_IF || ELSE(*rest) || !trees_match(CONDITION(*rest), CONDITION(loop))) return false;
    Node *last_turn = node_statement(module, NODE_BLOCK, loop->position);
    for (Node **step = body->children.items; step < rest; step++) node_append(module, last_turn, *step);
    if (tree_size(last_turn) > 2 * LARGEST_TEST) return false;
    last_turn = tree_copy(module, &(Map){0}, last_turn);
    rest[-1] = THEN(*rest);
    body->children.count--;
    replace_statement(module, body, body->children.count - 1, rest[-1]);
    CONDITION(loop) = test;
    // The last step gets variables of its own from renaming, which leaves the loop's with one change.
    replace_statement(module, block, position, STATEMENT_OF(module, NODE_BLOCK, loop->position, loop, last_turn));
    replace_statement(module, block, position + 1, last_turn);
    return true;
}
