// Takes out of a branch the load with which both arms begin, and the store with which both end. In a branch, neither
// could be widened.
//
//     if (c) y[i] = a; else y[i] = b;            if (c) stored = a; else stored = b;
//                                                y[i] = stored;
#include "compiler/analysis/accesses.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/normal/normal.h"

typedef struct {
    Module *module;
    bool changed;
} Merger;

static bool access_alike(const Node *a, const Node *b, NodeKind kind) {
    if (a->kind != kind || b->kind != kind || !accessed_place(a)) return false;
    return trees_match(accessed_place(a), accessed_place(b)) && !type_has_padding(accessed_place(a)->type);
}

static Node *last_of(const Node *block) { return CHILD(block, block->children.count - 1); }

static Node *merge_arms(void *data, Node *branch) {
    Merger *merger = data;
    Module *module = merger->module;
    if (branch->kind != NODE_IF || !ELSE(branch) || !THEN(branch)->children.count || !ELSE(branch)->children.count)
        return branch;
    Node *firsts[] = {CHILD(THEN(branch), 0), CHILD(ELSE(branch), 0)};
    Node *lasts[] = {last_of(THEN(branch)), last_of(ELSE(branch))};
    bool loads = access_alike(firsts[0], firsts[1], NODE_DECLARE),
         stores = access_alike(lasts[0], lasts[1], NODE_ASSIGN);
    if (!loads && !stores) return branch;
    merger->changed = true;
    Node *block = node_statement(module, NODE_BLOCK, branch->position);
    if (loads) {
        Node *loaded = append_local(module, block, "loaded", INITIAL(firsts[0]));
        for (int i = 0; i < 2; i++) INITIAL(firsts[i]) = node_clone(module, loaded);
        node_append(module, block, branch);
        return block;
    }
    Node *place = TARGET(lasts[0]);
    Variable *stored = new_local(module, "stored", place->type, place->position);
    for (int i = 0; i < 2; i++) TARGET(lasts[i]) = build_variable(module, stored, place->position);
    node_append(module, block, build_declare(module, stored, NULL));
    node_append(module, block, branch);
    node_append(module, block, build_assign(module, place, build_variable(module, stored, place->position)));
    return block;
}

bool merge_branches(Nest *nest) {
    Merger merger = {nest->module, false};
    rewrite(nest->kernel->body, merge_arms, &merger);
    return merger.changed;
}
