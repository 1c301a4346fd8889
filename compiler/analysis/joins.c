#include "compiler/analysis/joins.h"

#include "compiler/ir/walk.h"

typedef struct {
    const Pointers *pointers;
    Joins found;
} Search;

static bool is_pointer(const Node *node) { return node && node->type->kind == TYPE_POINTER; }

static bool is_in_register(const Search *search, const Variable *variable) {
    return variable->space == SPACE_LOCAL && !search->pointers->uses[variable->id].is_addressed;
}

static bool changes_register(const Search *search, const Node *node) {
    return node_changes_place(node) && TARGET(node)->kind == NODE_VARIABLE &&
           is_in_register(search, TARGET(node)->variable);
}

// Whether the node's pointer operands go where their origins are not followed.
static bool hides_operands(const Search *search, const Node *node) {
    switch (node->kind) {
    case NODE_AGGREGATE:
    case NODE_ASSEMBLY: return true;
    case NODE_DECLARE: return !is_in_register(search, node->variable);
    case NODE_ASSIGN: return !changes_register(search, node);
    case NODE_CONVERT: return type_is_integer(node->type) && node->type->kind != TYPE_BOOL;
    case NODE_BUILTIN: return is_pointer(node) || !builtins[node->builtin].effects;
    default: return false;
    }
}

static void note_escapes(Search *search, const Node *node) {
    const Pointers *pointers = search->pointers;
    // A parameter whose address is taken is in memory from the start.
    if (node->kind == NODE_VARIABLE && !is_in_register(search, node->variable))
        search->found.escaped |= pointers->of_variable[node->variable->id];
    if (!hides_operands(search, node)) return;
    for (uint32_t i = node->kind == NODE_ASSIGN; i < node->children.count; i++)
        if (is_pointer(ARGUMENT(node, i))) search->found.escaped |= pointer_origins(pointers, ARGUMENT(node, i));
}

static void note_joins(void *data, Node *node) {
    Search *search = data;
    note_escapes(search, node);
    bool changes = changes_register(search, node);
    if (!is_pointer(node) || (!changes && node->kind != NODE_SELECT && node->kind != NODE_CALL)) return;
    Origins origins = pointer_origins(search->pointers, changes ? TARGET(node) : node);
    search->found.indirect |= origins;
    // A helper that steps its parameter mixes nothing, whichever pointers its callers give it.
    bool only_steps = changes && node->kind != NODE_ASSIGN;
    if (!only_steps && origins_are_several(origins)) search->found.mixed |= origins;
}

Joins tree_joins(const Pointers *pointers, Node *tree) {
    Search search = {.pointers = pointers};
    walk_with_callees(pointers->module, tree, note_joins, &search);
    return search.found;
}
