// Writes a switch as a chain of branches. A case that falls through gets a copy of what follows it.
//
//     switch (x) { case 1: a; case 2: b; break; }        if (x == 1) { a; b; } else if (x == 2) { b; }
#include "compiler/ir/walk.h"
#include "compiler/passes/normal/normal.h"

enum { MOST_CASES = 32 };

static bool has_case(const Node *node) {
    if (!node || node->kind == NODE_SWITCH) return false;
    LIST_EACH (child, node->children)
        if (has_case(*child)) return true;
    return node->kind == NODE_CASE;
}

static bool has_break(const Node *node) {
    if (!node || node->kind == NODE_SWITCH || node->kind == NODE_LOOP || node->kind == NODE_DO) return false;
    LIST_EACH (child, node->children)
        if (has_break(*child)) return true;
    return node->kind == NODE_BREAK;
}

// Appends the statements up to the first break, and returns whether there was one.
static bool append_until_break(Module *module, Node *arm, const Node *block, uint32_t start) {
    for (uint32_t i = start; i < block->children.count; i++) {
        Node *statement = CHILD(block, i);
        if (statement->kind == NODE_BREAK) return true;
        if (statement->kind == NODE_BLOCK && append_until_break(module, arm, statement, 0)) return true;
        if (statement->kind != NODE_BLOCK && statement->kind != NODE_CASE) node_append(module, arm, statement);
    }
    return false;
}

// No case may lie inside another statement, or skip a declaration.
static bool is_plain(const Node *body) {
    bool has_declared = false;
    unsigned cases = 0;
    LIST_EACH (statement, body->children) {
        bool is_case = (*statement)->kind == NODE_CASE;
        if (is_case ? has_declared : has_case(*statement)) return false;
        has_declared |= (*statement)->kind == NODE_DECLARE;
        cases += is_case;
    }
    return cases <= MOST_CASES;
}

Node *switch_as_branches(Module *module, const Node *choice) {
    const Node *body = SWITCH_BODY(choice);
    if (!is_plain(body)) return NULL;
    Node *whole = node_statement(module, NODE_BLOCK, choice->position), *tail = whole, *by_default = NULL;
    Node *selector = append_local(module, whole, "selector", SELECTOR(choice));
    for (uint32_t i = 0; i < body->children.count; i++) {
        const Node *label = CHILD(body, i);
        if (label->kind != NODE_CASE) continue;
        Node *arm = node_statement(module, NODE_BLOCK, label->position);
        append_until_break(module, arm, body, i);
        if (has_break(arm)) return NULL;
        if (!CASE_VALUE(label)) {
            by_default = arm;
            continue;
        }
        Node *otherwise = node_statement(module, NODE_BLOCK, label->position);
        Node *matches =
            build_binary(module, OP_EQUAL, selector, build_convert(module, CASE_VALUE(label), selector->type));
        node_append(module, tail, build_if(module, matches, arm, otherwise));
        tail = otherwise;
    }
    if (by_default) node_append(module, tail, by_default);
    return whole;
}
