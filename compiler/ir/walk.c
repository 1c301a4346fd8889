#include "compiler/ir/walk.h"

void walk(Node *node, void (*visit)(void *data, Node *node), void *data) {
    if (!node) return;
    visit(data, node);
    LIST_EACH (child, node->children) walk(*child, visit, data);
}

Node *rewrite(Node *node, Node *(*replace)(void *data, Node *node), void *data) {
    if (!node) return NULL;
    LIST_EACH (child, node->children) *child = rewrite(*child, replace, data);
    return replace(data, node);
}

bool tree_contains(const Node *node, bool (*matches)(const Node *node)) {
    if (!node) return false;
    if (matches(node)) return true;
    LIST_EACH (child, node->children)
        if (tree_contains(*child, matches)) return true;
    return false;
}

static bool is_side_effect(const Node *node) {
    switch (node->kind) {
    case NODE_ASSIGN:
    case NODE_UPDATE:
    case NODE_POSTFIX:
    case NODE_CALL: return true;
    case NODE_BUILTIN: return builtins[node->builtin].effects & ~(unsigned)(EFFECT_APPROXIMATE | EFFECT_READS);
    default: return node_is_place(node) && place_qualifiers(node) & QUALIFIER_VOLATILE;
    }
}

bool has_side_effects(const Node *node) { return tree_contains(node, is_side_effect); }
