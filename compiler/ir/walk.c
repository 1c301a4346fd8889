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

bool tree_mentions(const Node *node, const Variable *variable) {
    if (!node) return false;
    LIST_EACH (child, node->children)
        if (tree_mentions(*child, variable)) return true;
    return node->kind == NODE_VARIABLE && node->variable == variable;
}

uint32_t tree_size(const Node *node) {
    uint32_t size = node != NULL;
    for (uint32_t i = 0; node && i < node->children.count; i++) size += tree_size(CHILD(node, i));
    return size;
}

uint64_t tree_local_bytes(const Node *node) {
    if (!node) return 0;
    const Type *declared = node->kind == NODE_DECLARE ? node->variable->type : NULL;
    uint64_t bytes = declared && (declared->kind == TYPE_ARRAY || declared->kind == TYPE_RECORD) ? declared->size : 0;
    LIST_EACH (child, node->children) bytes += tree_local_bytes(*child);
    return bytes;
}

bool trees_match(const Node *a, const Node *b) {
    if (!a || !b) return a == b;
    // `integer` overlays whichever member is in use.
    if (a->kind != b->kind || a->op != b->op || a->type != b->type || a->integer != b->integer ||
        a->children.count != b->children.count)
        return false;
    for (uint32_t i = 0; i < a->children.count; i++)
        if (!trees_match(CHILD(a, i), CHILD(b, i))) return false;
    return true;
}

typedef struct {
    Arena *arena;
    void (*visit)(void *data, Node *node);
    void *data;
    Map seen;
    NodeList trees;
} Traveller;

static void visit_and_follow(void *data, Node *node) {
    Traveller *traveller = data;
    traveller->visit(traveller->data, node);
    if (node->kind != NODE_CALL || map_get(&traveller->seen, KEY_OF(node->function))) return;
    map_put(traveller->arena, &traveller->seen, KEY_OF(node->function), node);
    LIST_ADD(traveller->arena, traveller->trees, node->function->body);
}

void walk_with_callees(const Module *module, Node *tree, void (*visit)(void *data, Node *node), void *data) {
    Traveller traveller = {.arena = module->arena, .visit = visit, .data = data};
    walk(tree, visit_and_follow, &traveller);
    for (uint32_t i = 0; i < traveller.trees.count; i++) walk(traveller.trees.items[i], visit_and_follow, &traveller);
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

typedef struct {
    Arena *arena;
    Map found;
} Discards;

static void discard(Discards *discards, Node *node) {
    if (!node || !node_is_expression(node)) return;
    map_put(discards->arena, &discards->found, KEY_OF(node), node);
    bool is_logic = node->kind == NODE_BINARY && operator_info[node->op].group == GROUP_LOGIC;
    if (node->kind == NODE_CONVERT) discard(discards, OPERAND(node));
    if (node->kind != NODE_COMMA && node->kind != NODE_SELECT && !is_logic) return;
    for (uint32_t i = 1; i < node->children.count; i++) discard(discards, CHILD(node, i));
}

static void find_discards(void *data, Node *node) {
    if (node->kind == NODE_COMMA) discard(data, LEFT(node));
    if (node->kind == NODE_LOOP) discard(data, LOOP_STEP(node));
    if (node->kind != NODE_BLOCK) return;
    LIST_EACH (statement, node->children) discard(data, *statement);
}

Map discarded_values(const Module *module, Node *tree) {
    Discards discards = {.arena = module->arena};
    walk_with_callees(module, tree, find_discards, &discards);
    return discards.found;
}
