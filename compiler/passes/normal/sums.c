// Keeps in a register an element that every turn of a loop reads and writes, if nothing else in the loop can reach it.
//
//     for (k...) c[i] += a[k];             float kept = c[i]; for (k...) kept += a[k]; c[i] = kept;
#include "compiler/analysis/accesses.h"
#include "compiler/passes/normal/normal.h"

static bool can_keep(Nest *nest, const Node *loop, AccessList accesses, const Access *store) {
    if (!store->is_store || !store->address.is_known || store->place->kind != NODE_INDEX) return false;
    if (!type_is_scalar(store->place->type) || affine_factor(&store->address, loop_counter(loop))) return false;
    if (loop_turns(loop) == 1 || !affine_place(nest, store->place)) return false;
    bool is_unguarded = false;
    LIST_EACH (statement, LOOP_BODY(loop)->children) is_unguarded |= *statement == store->statement;
    LIST_EACH (other, accesses)
        if (!accesses_coincide(nest, store, other) && !accesses_are_apart(nest, store, other)) return false;
    return is_unguarded;
}

// The store that gives the element its first value, if nothing touches memory between that and the loop.
static Node *first_store(Nest *nest, const Node *block, uint32_t position, const Access *store) {
    while (position--) {
        Node *statement = CHILD(block, position);
        AccessList accesses = accesses_in(nest, statement);
        if (statement->kind == NODE_ASSIGN && accesses.count && accesses_coincide(nest, store, accesses.items))
            return statement;
        if (accesses.count || statement->kind != NODE_DECLARE) break;
    }
    return NULL;
}

static void keep(Nest *nest, Node *block, uint32_t position, AccessList accesses, const Access *store) {
    Module *module = nest->module;
    Node *whole = node_statement(module, NODE_BLOCK, block->position);
    Node *place = affine_place(nest, store->place);
    Node *first = first_store(nest, block, position, store);
    Variable *variable = new_local(module, "kept", place->type, place->position);
    Node *kept = build_variable(module, variable, place->position);
    if (first)
        *first = *build_declare(module, variable, ASSIGNED(first));
    else
        node_append(module, whole, build_declare(module, variable, node_clone(module, place)));
    LIST_EACH (access, accesses)
        if (accesses_coincide(nest, store, access)) CHILD(access->statement, 0) = node_clone(module, kept);
    node_append(module, whole, CHILD(block, position));
    node_append(module, whole, build_assign(module, place, kept));
    replace_statement(module, block, position, whole);
}

static bool promote_in_loop(Nest *nest, Node *block, uint32_t position) {
    Node *counted = CHILD(block, position);
    AccessList accesses = accesses_in(nest, counted);
    LIST_EACH (access, accesses) {
        if (!can_keep(nest, FOR_LOOP(counted), accesses, access)) continue;
        keep(nest, block, position, accesses, access);
        return true;
    }
    return false;
}

bool promote_sums(Nest *nest) { return rewrite_first_loop(nest, nest->kernel->body, promote_in_loop); }
