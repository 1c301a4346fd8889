// Predictive commoning: what one turn of a loop stores and one of the next few loads is carried in registers.
//
//     for (k...) x[k + 1] += x[k];        float carried = x[0];
//                                         for (k...) x[k + 1] = carried = x[k + 1] + carried;
#include "compiler/analysis/accesses.h"
#include "compiler/ir/copy.h"
#include "compiler/passes/normal/normal.h"

enum { MOST_TURNS_CARRIED = 4 };

static bool is_only_store(const Nest *nest, AccessList accesses, const Access *store) {
    LIST_EACH (other, accesses)
        if (other != store && other->is_store && !accesses_are_apart(nest, store, other)) return false;
    return true;
}

// The load of what an earlier turn has stored, if there is one. That was `*lag` turns before.
static const Access *load_after(Nest *nest, const Node *loop, AccessList accesses, const Access *store, int64_t *lag) {
    if (!store->is_store || !store->place || store->loop != loop || !is_made_every_turn(store)) return NULL;
    if (store->place->kind != NODE_INDEX || !type_is_scalar(store->place->type)) return NULL;
    int64_t step = affine_factor(&store->address, loop_counter(loop));
    if (!step || step % (int64_t)store->place->type->size || !is_only_store(nest, accesses, store)) return NULL;
    LIST_EACH (load, accesses) {
        if (load->is_store || !load->place || load->loop != loop || load->place->type != store->place->type) continue;
        Affine distance = distance_between(nest, store, load);
        *lag = distance.is_known && distance.constant % step == 0 ? distance.constant / step : 0;
        bool is_near = *lag > 0 && *lag <= MOST_TURNS_CARRIED && *lag <= loop_turns(loop);
        if (is_near && is_made_every_turn(load) && affine_place(nest, load->place)) return load;
    }
    return NULL;
}

static Node *carry(Nest *nest, Node *counted, const Access *store, const Access *load, int64_t lag) {
    Module *module = nest->module;
    Node *whole = node_statement(module, NODE_BLOCK, counted->position), *body = LOOP_BODY(FOR_LOOP(counted));
    // What this turn and the next ones will load.
    Node *carried[MOST_TURNS_CARRIED + 1];
    for (int64_t turn = 0; turn < lag; turn++) {
        Map renames = {0};
        Variable *number = variable_rename(module, &renames, loop_counter(FOR_LOOP(counted)));
        node_append(module, whole, build_declare(module, number, build_int(module, turn, counted->position)));
        carried[turn] =
            append_local(module, whole, "carried", tree_copy(module, &renames, affine_place(nest, load->place)));
    }
    node_append(module, whole, counted);
    INITIAL(load->statement) = node_clone(module, carried[0]);

    Node *storing = node_statement(module, NODE_BLOCK, store->statement->position);
    Node *stored = append_local(module, storing, "stored", ASSIGNED(store->statement));
    node_append(module, storing, build_assign(module, TARGET(store->statement), stored));
    replace_statement(module, body, position_in(body, store->statement), storing);
    carried[lag] = stored;
    for (int64_t turn = 0; turn < lag; turn++)
        node_append(module, body, build_assign(module, carried[turn], node_clone(module, carried[turn + 1])));
    return whole;
}

static bool carry_in_loop(Nest *nest, Node *block, uint32_t position) {
    Node *counted = CHILD(block, position);
    AccessList accesses = accesses_in(nest, counted);
    LIST_EACH (store, accesses) {
        int64_t lag;
        const Access *load = load_after(nest, FOR_LOOP(counted), accesses, store, &lag);
        if (!load) continue;
        replace_statement(nest->module, block, position, carry(nest, counted, store, load, lag));
        return true;
    }
    return false;
}

bool carry_stores(Nest *nest) { return rewrite_first_loop(nest, nest->kernel->body, carry_in_loop); }
