// The parts of scheduling, which docs/optimiser.md shows at work. Each takes a kernel in the normal form, freshly
// surveyed.
//
// Threads that never synchronise may run in any order, lockstep included. So a schedule needs no proof that their
// accesses are apart, and each launched thread keeps the order and the rounding of its own arithmetic.
#ifndef COMPILER_PASSES_SCHEDULE_SCHEDULE_H
#define COMPILER_PASSES_SCHEDULE_SCHEDULE_H

#include "compiler/analysis/variation.h"
#include "compiler/passes/normal/normal.h"
#include "compiler/passes/passes.h"

// What a kernel may have without asking the driver for more.
enum { MOST_SHARED_BYTES = 48 << 10 };

#define MUST_KEEP_LOOPS \
    "an approximate function is worked out while it compiles, for each turn of a loop that must stay unrolled"

// merge.c. Each returns why the kernel's blocks cannot be merged, or NULL. The first comes before the normal form, and
// turns dynamic shared memory into static.
const char *fix_shared_memory(Nest *nest);
const char *objection_to_merging(Nest *nest);
// What a block takes. With a variation, that is with the copies that the schedule would make.
uint64_t shared_bytes(const Nest *nest, const Variation *variation, const Schedule *schedule);

static inline bool runs_blocks_in_warps(const Nest *nest, const Schedule *schedule) {
    return nest->keeps_blocks && computing_threads(schedule) > 1;
}

// warps.c. Returns why a launched block cannot run in one warp, or NULL.
const char *objection_to_warps(const Nest *nest, const Schedule *schedule);
// Makes the block's warps a last axis, and returns the tile to jam, whose second side is all of that axis.
Schedule add_warp_axis(Nest *nest, const Schedule *schedule);
// Comes between jam and remap.
void give_each_warp_a_block(Nest *nest, const Schedule *schedule);

// choose.c. The schedule that the assumptions' rewrite stands for. Returns why there is none, or NULL.
const char *choose_schedule(Nest *nest, Schedule *schedule);

// model.c. Whether the code for so many threads in one is small enough to compile quickly, and their local arrays fit.
bool tile_is_affordable(const Nest *nest, int64_t threads);

// edges.c. A copy of the body without the guards that fail only near an edge of the launch. If `schedule` is given,
// this also makes `*is_inner`, which says whether a thread's tile may run that copy: NULL where there are no such
// guards.
Node *body_without_edges(Nest *nest, const Schedule *schedule, Node **is_inner);
// Gives the kernel such a body for a while, as the cost model wants it, and returns the one that is to be restored.
Node *set_edges_aside(Nest *nest);
void restore_edges(Nest *nest, Node *body);

typedef struct {
    unsigned loads, stores;
    int64_t bytes;
    Schedule rest; // what is still to be jammed and remapped
} Staging;

// stage.c. Needs axes that are whole blocks. It leaves two, for the lanes of a tile. Returns why it could not, or NULL.
const char *stage(Nest *nest, const Schedule *schedule, Staging *staging);

// versions.c. Gives the guards on an index along the tile's first side a copy for tiles that agree on them. Nothing but
// jam may follow. Returns false if even those tiles have a loop that their threads may leave at different turns.
bool version_guards(Nest *nest, const Schedule *schedule);

// For the rare version of some code, so that NVRTC does not merge its end with the usual one's.
static inline Node *kept_apart(Module *module, Node *rare) {
    Node *end = build_builtin(module, BUILTIN___kjit_keep_apart, type_scalar(module, TYPE_VOID), rare->position);
    return STATEMENT_OF(module, NODE_BLOCK, rare->position, rare, end);
}

// widen.c. The turns of its loop that can make this access as one, or 1.
uint64_t turns_to_widen(Nest *nest, const Access *access);
// Returns the number of accesses that it widened.
unsigned widen_loops(Nest *nest, Node *tree);
// `count` elements as one value, from the place of the first.
Node *build_pack(Module *module, Node *first, uint64_t count);
// The same, where the pointer and the subscript are each aligned, in a form that NVRTC is sure to store as one.
Node *build_stored_pack(Module *module, Node *first, uint64_t count);
Node *build_pack_element(Module *module, Variable *pack, uint64_t index);
// What is stored may have been read through a pointer to const.
Node *writable(Module *module, Node *place);

// jam.c. The neighbours along the axis that can make this access as one: a power of two, from 1 to `most`.
uint64_t lanes_to_widen(const Variation *variation, const Node *statement, unsigned axis, uint64_t most);
// What would be widened: the place that it accesses, or the whole element if it loads a member of one.
const Node *widened_place(const Node *statement);
// Returns the number of accesses that it widened. The kernel is then no longer in the normal form.
unsigned jam(Nest *nest, const Schedule *schedule);

// remap.c. The blocks along one axis, and in all.
int64_t blocks_along(const Nest *nest, const Schedule *schedule, uint32_t axis);
double schedule_blocks(const Nest *nest, const Schedule *schedule);
// Where a hardware block and thread are along an axis, or a side of the schedule.
Node *block_along(const Nest *nest, const Schedule *schedule, uint32_t axis);
Node *thread_along(const Nest *nest, const Schedule *schedule, unsigned side);
Node *first_of_tile(Module *module, const Schedule *schedule, unsigned side, Node *block, Node *thread);
// Declares the axes, from the indices of a one-dimensional grid of one-dimensional blocks.
void remap(Nest *nest, const Schedule *schedule);

#endif
