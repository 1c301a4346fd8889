// What the files that stage loops share. A loop's turns are taken in chunks of the schedule's depth. What a block reads
// or writes of one array in a chunk is a panel, which has a slot in shared memory for each stage.
#ifndef COMPILER_PASSES_SCHEDULE_STAGING_H
#define COMPILER_PASSES_SCHEDULE_STAGING_H

#include "compiler/analysis/boxes.h"
#include "compiler/passes/schedule/schedule.h"

// The element that each turn of a loop accesses, perhaps several times.
typedef struct {
    Access access;
    bool is_loaded, is_stored;
    NodeList statements;
} Stream;

typedef LIST(Stream) StreamList;

static inline int64_t bytes_a_turn(const Stream *stream) {
    return affine_factor(&stream->access.address, loop_counter(stream->access.loop));
}
static inline bool runs_backward(const Stream *stream) { return bytes_a_turn(stream) < 0; }

// streams.c. The innermost loop's elements that may be kept elsewhere for several turns.
StreamList streams_of(Nest *nest, Node *loop);
bool can_hold(Nest *nest, const Access *access);

// A loop that has streams, and that exactly the threads of a box run.
typedef struct {
    Node *counted;
    double entries; // the times that a thread starts it
    Box box;
    StreamList streams;
} StreamingLoop;

typedef LIST(StreamingLoop) StreamingLoops;

StreamingLoops streaming_loops(Nest *nest);

// A panel's dimensions: the block's two sides, and the turns.
enum { TURNS = 2, DIMENSIONS };

typedef struct {
    const Stream *stream;
    int64_t extents[DIMENSIONS]; // 1 where the address does not depend on it
    unsigned contiguous;         // the dimension along which it lies in memory
    int64_t piece;               // the elements of one copy
    // Its layout in shared memory, in bytes.
    int64_t start; // of the first turn's element
    int64_t slot_size, slots;
    int64_t per_thread[2], per_lane[2], per_turn;
} Panel;

typedef struct {
    const StreamingLoop *loop;
    int64_t head, chunks; // the head's turns come first, and are not staged; nor are any that are left over
    LIST(Panel) panels;
    int64_t bytes;
} Plan;

static inline int64_t slots_in_use(const Plan *plan, const Schedule *schedule) {
    return plan->chunks < schedule->stages ? plan->chunks : schedule->stages;
}

// panels.c. It has no panels if nothing in the loop can be staged so.
Plan plan_loop(const Nest *nest, const StreamingLoop *loop, const Schedule *schedule);

// The atoms that take the place of the schedule's two axes, as `(block * threads + thread) * tile + lane`.
typedef struct {
    Nest *nest;
    const Schedule *schedule;
    Variable *whole[2], *block[2], *thread[2], *lane[2];
    Variable *pool; // of shared memory, which the loops use in turn
} Stager;

// copies.c. The panel's element in a slot. A NULL thread or lane is zero.
typedef struct {
    Node *slot, *thread[2], *lane[2], *turn;
} Cell;

Node *panel_element(const Stager *s, const Panel *panel, Cell cell);
// The whole block copies a chunk into its slots, asynchronously, or writes the stored panels back.
Node *copy_in(const Stager *s, const Plan *plan, const Node *chunk);
Node *copy_out(const Stager *s, const Plan *plan, const Node *chunk);

#endif
