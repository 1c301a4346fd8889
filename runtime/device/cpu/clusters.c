// Clusters: where a block is in its own, the other blocks' shared memory, and the barrier between them.
#include "runtime/device/cpu/meaning.h"

static const unsigned *cluster_size(const Run *run) {
    static const unsigned one_block[3] = {1, 1, 1};
    return run->launch->cluster[0] ? run->launch->cluster : one_block;
}

void block_place(Block *block, uint64_t cluster, unsigned rank) {
    const Run *run = run_of(block->warps);
    const unsigned *grid = run->launch->grid, *size = cluster_size(run);
    block->rank = rank;
    for (int axis = 0; axis < 3; axis++) {
        unsigned clusters = grid[axis] / size[axis];
        block->index[axis] = (unsigned)(cluster % clusters) * size[axis] + rank % size[axis];
        cluster /= clusters;
        rank /= size[axis];
    }
    block->number = block->index[0] + grid[0] * (block->index[1] + (uint64_t)grid[1] * block->index[2]);
}

bool are_in_one_cluster(const Run *run, uint64_t block, uint64_t other) {
    const unsigned *grid = run->launch->grid, *size = cluster_size(run);
    for (int axis = 0; axis < 3; block /= grid[axis], other /= grid[axis], axis++)
        if (block % grid[axis] / size[axis] != other % grid[axis] / size[axis]) return false;
    return true;
}

enum { CLUSTER_SIZE, INDEX_IN_CLUSTER, CLUSTERS_IN_GRID, CLUSTER_INDEX };

static Value triple(const Call *call) {
    const Warp *warp = call->thread.warp;
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned size = cluster_size(run_of(warp))[axis], index = warp->block->index[axis];
        const unsigned values[] = {[CLUSTER_SIZE] = size,
                                   [INDEX_IN_CLUSTER] = index % size,
                                   [CLUSTERS_IN_GRID] = run_of(warp)->launch->grid[axis] / size,
                                   [CLUSTER_INDEX] = index / size};
        memory_store(call->thread, call->destination + 4 * axis, result_type(call)->fields.items[0].type,
                     values[call->variant]);
    }
    return 0;
}

uint64_t address_in_block(Thread thread, uint64_t address, uint64_t rank) {
    unsigned blocks = run_of(thread.warp)->cluster_blocks;
    if (address >> TAG_SHIFT != TAG_SHARED)
        thread_fail(thread, "only an address in shared memory can be mapped to another block");
    if (rank >= blocks) thread_fail(thread, "there is no block of rank %d: the cluster has %u", (int)rank, blocks);
    return with_frame(address, (unsigned)rank + 1);
}

static Value owner_rank(const Call *call) {
    if (call->x[0] >> TAG_SHIFT != TAG_SHARED) thread_fail(call->thread, "only an address in shared memory has a rank");
    return shared_rank(call->thread.warp->block, call->x[0]);
}

static Value arrive(const Call *call) {
    Warp *warp = call->thread.warp;
    uint32_t lane = 1u << call->thread.lane;
    if ((warp->arrived_in_cluster | warp->passed_in_cluster) & lane)
        thread_fail(call->thread, "this thread arrives at the cluster's barrier again before it has waited for it");
    warp->arrived_in_cluster |= lane;
    warp->wrote = true;
    if (run_of(warp)->checker) phases_arrive(call->thread, CLUSTER_BARRIER, !call->variant);
    return 0;
}

static void op_wait_for_cluster(Warp *warp, const Op *op) {
    uint32_t absent = warp->active & ~(warp->arrived_in_cluster | warp->passed_in_cluster);
    if (absent)
        thread_fail((Thread){warp, op, first_lane(absent)},
                    "this thread waits for the cluster's barrier without arriving at it");
    warp->at_cluster_barrier |= warp_park(warp);
    warp_choose(warp);
}

// A thread that has ended counts as arrived.
static void try_completing(const Cluster *cluster, unsigned blocks) {
    uint32_t arrived = 0;
    for (unsigned rank = 0; rank < blocks; rank++)
        EACH_WARP (warp, cluster->blocks[rank]) {
            if (warp->live & ~warp->arrived_in_cluster) return;
            arrived |= warp->arrived_in_cluster;
        }
    if (!arrived) return;
    for (unsigned rank = 0; rank < blocks; rank++)
        EACH_WARP (warp, cluster->blocks[rank]) {
            warp->passed_in_cluster |= warp->arrived_in_cluster;
            warp->arrived_in_cluster = 0;
        }
    if (run_of(cluster->blocks[0]->warps)->checker) phases_complete_in_cluster(cluster);
}

bool cluster_try_barrier(Block *block) {
    const Run *run = run_of(block->warps);
    bool has_released = false;
    try_completing(block->cluster, run->cluster_blocks);
    EACH_WARP (warp, block) {
        uint32_t lanes = warp->at_cluster_barrier & warp->passed_in_cluster;
        EACH_LANE (lane, run->checker ? lanes : 0)
            phases_acquire((Thread){warp, stopped_at(warp, lane), lane}, CLUSTER_BARRIER);
        warp->at_cluster_barrier &= ~lanes;
        warp->passed_in_cluster &= ~lanes;
        warp->ready |= lanes;
        has_released |= lanes != 0;
    }
    return has_released;
}

#define BLOCK call->thread.warp->block
LANE_FUNCTION(is_specified, run_of(call->thread.warp)->launch->cluster[0] != 0)
LANE_FUNCTION(block_rank, BLOCK->rank)
LANE_FUNCTION(block_count, run_of(call->thread.warp)->cluster_blocks)
LANE_FUNCTION(mapped, address_in_block(call->thread, x[0], x[1]))
LANE_FUNCTION(is_own_shared, x[0] >> TAG_SHIFT == TAG_SHARED && shared_rank(BLOCK, x[0]) == BLOCK->rank)
LANE_FUNCTION(is_any_shared, x[0] >> TAG_SHIFT == TAG_SHARED)
// Launches run one after another here.
LANE_FUNCTION(nothing, 0)

const Meaning cluster_meanings[] = {
    LANE_ROW(__clusterDimIsSpecified, is_specified, 0),
    LANE_ROW(__clusterDim, triple, CLUSTER_SIZE),
    LANE_ROW(__clusterRelativeBlockIdx, triple, INDEX_IN_CLUSTER),
    LANE_ROW(__clusterGridDimInClusters, triple, CLUSTERS_IN_GRID),
    LANE_ROW(__clusterIdx, triple, CLUSTER_INDEX),
    LANE_ROW(__clusterRelativeBlockRank, block_rank, 0),
    LANE_ROW(__clusterSizeInBlocks, block_count, 0),
    LANE_ROW(__cluster_map_shared_rank, mapped, 0),
    LANE_ROW(__cluster_query_shared_rank, owner_rank, 0),
    LANE_ROW(__isShared, is_own_shared, 0),
    LANE_ROW(__isCtaShared, is_own_shared, 0),
    LANE_ROW(__isClusterShared, is_any_shared, 0),
    LANE_ROW(__cluster_barrier_arrive, arrive, false),
    LANE_ROW(__cluster_barrier_arrive_relaxed, arrive, true),
    {BUILTIN___cluster_barrier_wait, .warp = op_wait_for_cluster},
    LANE_ROW(__kjit_wait_for_launch, nothing, 0),
    LANE_ROW(__kjit_trigger_launch, nothing, 0),
    {0},
};
