// Barriers with phases: mbarriers, and a cluster's. A wait acquires what the arrivals of finished phases released.
#include "runtime/device/cpu/checker/checker.h"

static Phases *phases_at(Thread thread, uint64_t address) {
    Block *block = thread.warp->block;
    if (address == CLUSTER_BARRIER) return &block->cluster->blocks[0]->history->of_cluster;
    BlockHistory *history = shared_owner(block, address)->history;
    address = with_frame(address, 0);
    Phases *phases = map_get(&history->barriers, KEY_OF(address));
    if (phases) return phases;
    phases = ARENA_NEW(&history->arena, Phases);
    map_put(&history->arena, &history->barriers, KEY_OF(address), phases);
    LIST_ADD(&history->arena, history->barrier_list, phases);
    return phases;
}

void phases_arrive(Thread thread, uint64_t barrier, bool releases) {
    (releases ? ordering_release : ordering_pass_on_fence)(thread, &phases_at(thread, barrier)->pending);
}

void phases_complete(Thread thread, uint64_t barrier) {
    Phases *phases = phases_at(thread, barrier);
    if (transit_land(thread, barrier)) ordering_release_own(thread, &phases->pending);
    clock_assign(&checker_of(thread)->clocks, &phases->finished, phases->pending);
}

void phases_complete_in_cluster(const Cluster *cluster) {
    Phases *phases = &cluster->blocks[0]->history->of_cluster;
    clock_assign(&run_of(cluster->blocks[0]->warps)->checker->clocks, &phases->finished, phases->pending);
}

void phases_acquire(Thread thread, uint64_t barrier) { ordering_acquire(thread, phases_at(thread, barrier)->finished); }

static void forget(Clocks *clocks, Phases *phases) {
    clock_clear(clocks, &phases->pending);
    clock_clear(clocks, &phases->finished);
}

void phases_forget_block(Block *block) {
    Clocks *clocks = &run_of(block->warps)->checker->clocks;
    forget(clocks, &block->history->of_cluster);
    LIST_EACH (phases, block->history->barrier_list) forget(clocks, *phases);
}
