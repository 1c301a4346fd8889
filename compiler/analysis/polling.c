#include "compiler/analysis/polling.h"

#include "compiler/ir/walk.h"

typedef struct {
    const Pointers *pointers;
    Map discarded;
    bool polls;
} Search;

static bool is_fresh_read(const Pointers *pointers, const Node *value) {
    Origins origins = 0;
    if (value->kind == NODE_BUILTIN &&
        (builtins[value->builtin].effects & (EFFECT_ATOMIC | EFFECT_VOLATILE) || value->builtin == BUILTIN___ldcg))
        origins = pointer_origins(pointers, ARGUMENT(value, 0));
    else if (node_is_place(value) && place_qualifiers(value) & QUALIFIER_VOLATILE)
        origins = place_origins(pointers, value);
    return origins & ~(ORIGIN_LOCAL | ORIGIN_SHARED);
}

static void look(void *data, Node *node) {
    Search *search = data;
    if (node->kind == NODE_ASSEMBLY)
        search->polls |= bytes_contain(ASSEMBLY_TEXT(node)->text, "ld.") ||
                         bytes_contain(ASSEMBLY_TEXT(node)->text, "atom") ||
                         bytes_contain(ASSEMBLY_TEXT(node)->text, "time");
    if (node->kind == NODE_BUILTIN)
        search->polls |=
            node->builtin == BUILTIN___nanosleep || node->builtin == BUILTIN_clock || node->builtin == BUILTIN_clock64;
    for (uint32_t i = node->kind == NODE_ASSIGN; i < node->children.count; i++) {
        const Node *child = CHILD(node, i);
        search->polls |= child && is_fresh_read(search->pointers, child) && !map_get(&search->discarded, KEY_OF(child));
    }
}

bool tree_polls(const Pointers *pointers, Node *tree) {
    Search search = {pointers, discarded_values(pointers->module, tree), false};
    walk_with_callees(pointers->module, tree, look, &search);
    return search.polls;
}
