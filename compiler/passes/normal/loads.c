// Reads a place once, where nothing between two loads of it can change it. A load in a branch could not be widened.
//
//     float a = x[i];                         float a = x[i];
//     if (a > 0) { float b = x[i]; ... }      if (a > 0) { float b = a; ... }
#include "compiler/analysis/accesses.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/normal/normal.h"

typedef struct {
    Nest *nest;
    const Node *load; // the declaration whose value is being reused
    bool changed;
} Reuser;

static bool spoils(const Reuser *r, const Node *node) {
    if (!node) return false;
    if (builtin_writes(node)) return true;
    if (node_changes_place(node)) {
        if (place_is_in_memory(TARGET(node))) return true;
        const Variable *changed = place_variable(TARGET(node));
        if (r->nest->uses[changed->id].is_addressed || tree_mentions(INITIAL(r->load), changed)) return true;
    }
    LIST_EACH (child, node->children)
        if (spoils(r, *child)) return true;
    return false;
}

// Returns whether the value still holds after the statement.
static bool reuse_in(Reuser *r, Node *statement) {
    if (statement->kind == NODE_BLOCK) {
        LIST_EACH (child, statement->children)
            if (!reuse_in(r, *child)) return false;
        return true;
    }
    if (statement->kind == NODE_IF) {
        bool holds = reuse_in(r, THEN(statement));
        return (!ELSE(statement) || reuse_in(r, ELSE(statement))) && holds;
    }
    if (spoils(r, statement)) return false;
    if (statement->kind == NODE_LOOP) return reuse_in(r, LOOP_BODY(statement));
    if (statement->kind == NODE_DECLARE && trees_match(INITIAL(statement), INITIAL(r->load))) {
        INITIAL(statement) = build_variable(r->nest->module, r->load->variable, statement->position);
        r->changed = true;
    }
    return true;
}

static void reuse_in_block(void *data, Node *block) {
    Reuser *r = data;
    for (uint32_t i = 0; block->kind == NODE_BLOCK && i < block->children.count; i++) {
        const Node *load = r->load = CHILD(block, i);
        if (load->kind != NODE_DECLARE || !accessed_place(load) || !use_is_fixed(&r->nest->uses[load->variable->id]))
            continue;
        for (uint32_t later = i + 1; later < block->children.count && reuse_in(r, CHILD(block, later));) later++;
    }
}

bool reuse_loads(Nest *nest) {
    Reuser r = {.nest = nest};
    walk(nest->kernel->body, reuse_in_block, &r);
    return r.changed;
}
