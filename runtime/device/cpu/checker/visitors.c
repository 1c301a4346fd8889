// A block's shared memory goes when the block ends, so its end must come after every access from another block.
#include "runtime/device/cpu/checker/checker.h"

void visitors_note(const Event *event, Access access) {
    const Run *run = run_of(event->thread.warp);
    BlockHistory *history = event->window->owner->history;
    if (!history->visits)
        history->visits = ARENA_ARRAY(&history->arena, Access, (size_t)run->cluster_blocks * run->block_threads);
    history->visits[event->thread.warp->block->rank * run->block_threads + number_of(event->thread)] = access;
}

static bool is_awaited(Block *block, const Access *visit) {
    for (unsigned thread = 0; thread < run_of(block->warps)->block_threads; thread++)
        if (!unordered_lanes((Thread){&block->warps[thread / LANES], NULL, thread % LANES}, visit)) return true;
    return false;
}

void checker_block_end(Block *block) {
    const Run *run = run_of(block->warps);
    const Access *visits = block->history->visits;
    for (size_t i = 0; visits && i < (size_t)run->cluster_blocks * run->block_threads; i++) {
        if (!visits[i].time || is_awaited(block, &visits[i])) continue;
        Warp *warp = &block->cluster->blocks[i / run->block_threads]->warps[visits[i].warp];
        report_late_visit((Thread){warp, &run->program->code.items[visits[i].op], first_lane(visits[i].lanes)}, block);
    }
}
