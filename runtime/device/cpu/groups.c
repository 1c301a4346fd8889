// Where a thread is: the index variables, and what the groups say of themselves.
#include "runtime/device/cpu/meaning.h"

enum { THREAD_INDEX, BLOCK_INDEX, BLOCK_SIZE, GRID_SIZE, INDEX_IN_GRID, THREADS_OF_GRID };

static const unsigned *uniform_triple(const Warp *warp, int which) {
    return which == BLOCK_INDEX  ? warp->block->index
           : which == BLOCK_SIZE ? run_of(warp)->launch->block
                                 : run_of(warp)->launch->grid;
}

static const Value *thread_index(const Warp *warp, unsigned axis) {
    return run_of(warp)->thread_indices[3 * warp->number + axis];
}

// One axis of a triple, which is nearly always all that is wanted of it. `target` is the axis.
void op_index(Warp *warp, const Op *op) {
    Value *results = warp->frame[op->result];
    if (op->meaning->variant == THREAD_INDEX) {
        const Value *indices = thread_index(warp, op->target);
        FOR_ACTIVE(warp, lane, results[lane] = indices[lane]);
    } else {
        Value value = uniform_triple(warp, op->meaning->variant)[op->target];
        FOR_ACTIVE(warp, lane, results[lane] = value);
    }
}

static Value component(Thread thread, int which, unsigned axis) {
    const Launch *launch = run_of(thread.warp)->launch;
    Value in_block = thread_index(thread.warp, axis)[thread.lane];
    switch (which) {
    case THREAD_INDEX: return in_block;
    case INDEX_IN_GRID: return thread.warp->block->index[axis] * launch->block[axis] + (unsigned)in_block;
    case THREADS_OF_GRID: return (unsigned)(launch->grid[axis] * launch->block[axis]);
    default: return uniform_triple(thread.warp, which)[axis];
    }
}

static Value triple(const Call *call) {
    for (unsigned axis = 0; axis < 3; axis++)
        memory_store(call->thread, call->destination + 4 * axis, result_type(call)->fields.items[0].type,
                     component(call->thread, call->variant, axis));
    return 0;
}

static Value rank_in_block(const Call *call) { return call->thread.warp->number * LANES + call->thread.lane; }

static Value rank_in_grid(const Call *call) {
    const Warp *warp = call->thread.warp;
    return warp->block->number * run_of(warp)->block_threads + rank_in_block(call);
}

uint64_t group_rank(const Call *call) {
    OpaqueId group = argument_type(call, 0)->opaque;
    if (group == OPAQUE_TILE || group == OPAQUE_COALESCED)
        return (uint64_t)__builtin_popcountll(call->x[0] & ((1u << call->thread.lane) - 1));
    return group == OPAQUE_GRID ? rank_in_grid(call) : rank_in_block(call);
}

#define RUN run_of(call->thread.warp)
LANE_FUNCTION(constant, call->variant)
LANE_FUNCTION(block_size, RUN->block_threads)
LANE_FUNCTION(grid_size, RUN->block_count * RUN->block_threads)
LANE_FUNCTION(block_count, RUN->block_count)
LANE_FUNCTION(block_rank, call->thread.warp->block->number)
LANE_FUNCTION(dynamic_shared_size, RUN->launch->shared_bytes)

const Meaning group_meanings[] = {
    LANE_ROW(threadIdx, triple, THREAD_INDEX),
    LANE_ROW(blockIdx, triple, BLOCK_INDEX),
    LANE_ROW(blockDim, triple, BLOCK_SIZE),
    LANE_ROW(gridDim, triple, GRID_SIZE),
    LANE_ROW(warpSize, constant, LANES),
    LANE_ROW(__kjit_dynamic_shared_size, dynamic_shared_size, 0),
    LANE_ROW(cg_this_thread_block, constant, 0),
    LANE_ROW(block_thread_rank, rank_in_block, 0),
    LANE_ROW(block_size, block_size, 0),
    LANE_ROW(block_num_threads, block_size, 0),
    LANE_ROW(block_group_index, triple, BLOCK_INDEX),
    LANE_ROW(block_thread_index, triple, THREAD_INDEX),
    LANE_ROW(block_group_dim, triple, BLOCK_SIZE),
    LANE_ROW(block_dim_threads, triple, BLOCK_SIZE),
    LANE_ROW(cg_this_grid, constant, 0),
    LANE_ROW(cg_known_grid, constant, 0),
    LANE_ROW(grid_is_valid, constant, true),
    LANE_ROW(grid_thread_rank, rank_in_grid, 0),
    LANE_ROW(grid_size, grid_size, 0),
    LANE_ROW(grid_num_threads, grid_size, 0),
    LANE_ROW(grid_group_dim, triple, GRID_SIZE),
    LANE_ROW(grid_dim_blocks, triple, GRID_SIZE),
    LANE_ROW(grid_block_rank, block_rank, 0),
    LANE_ROW(grid_num_blocks, block_count, 0),
    LANE_ROW(grid_block_index, triple, BLOCK_INDEX),
    LANE_ROW(grid_dim_threads, triple, THREADS_OF_GRID),
    LANE_ROW(grid_thread_index, triple, INDEX_IN_GRID),
    {0},
};
