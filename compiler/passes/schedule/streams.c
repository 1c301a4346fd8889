// Finds the elements that a loop walks over, and the loops whose elements a block could copy for its threads.
#include "compiler/ir/walk.h"
#include "compiler/passes/schedule/staging.h"

// Nothing else may touch it meanwhile, unless all only read it, and it is written back only if every turn would have
// written it.
bool can_hold(Nest *nest, const Access *access) {
    AccessList all = accesses_in(nest, (Node *)access->loop);
    bool is_read = false, is_written = false, has_store = false, is_shared = false;
    LIST_EACH (other, all) {
        if (accesses_coincide(nest, access, other)) {
            has_store |= other->is_store;
            *(other->is_store ? &is_written : &is_read) |= other->loop == access->loop && is_made_every_turn(other);
        } else if (!accesses_are_apart(nest, access, other)) {
            if (other->is_store) return false;
            is_shared = true;
        }
    }
    return has_store ? is_written && !is_shared : is_read;
}

StreamList streams_of(Nest *nest, Node *loop) {
    AccessList accesses = accesses_in(nest, loop);
    StreamList streams = {0};
    LIST_EACH (first, accesses) {
        if (first->loop != loop || !affine_factor(&first->address, loop_counter(loop))) continue;
        bool is_new = affine_place(nest, first->place);
        for (const Access *earlier = accesses.items; earlier < first; earlier++)
            is_new &= !accesses_coincide(nest, first, earlier);
        if (!is_new || !can_hold(nest, first)) continue;
        Stream stream = {*first, .is_loaded = !first->is_store || !is_made_every_turn(first)};
        LIST_EACH (access, accesses) {
            if (!accesses_coincide(nest, first, access)) continue;
            stream.is_stored |= access->is_store;
            LIST_ADD(nest->module->arena, stream.statements, access->statement);
        }
        LIST_ADD(nest->module->arena, streams, stream);
    }
    return streams;
}

// A loop is taken only if none inside it is.
static void search(Nest *nest, Node *block, const Guard *guards, double entries, StreamingLoops *found) {
    for (uint32_t i = 0; block && i < block->children.count; i++) {
        Node *statement = CHILD(block, i);
        if (statement->kind == NODE_IF) {
            search(nest, THEN(statement), &(Guard){CONDITION(statement), true, guards}, entries, found);
            search(nest, ELSE(statement), &(Guard){CONDITION(statement), false, guards}, entries, found);
        }
        StreamingLoop loop = {.counted = statement, .entries = entries};
        if (!holds_counted_loop(statement) || !box_of_guards(nest, guards, &loop.box)) continue;
        uint32_t before = found->count;
        search(nest, LOOP_BODY(FOR_LOOP(statement)), guards, entries * (double)loop_turns(FOR_LOOP(statement)), found);
        if (found->count == before) loop.streams = streams_of(nest, FOR_LOOP(statement));
        if (loop.streams.count) LIST_ADD(nest->module->arena, *found, loop);
    }
}

StreamingLoops streaming_loops(Nest *nest) {
    StreamingLoops found = {0};
    search(nest, nest->kernel->body, NULL, 1, &found);
    return found;
}
