// Barriers, fences, shuffles and votes.
#include "runtime/device/cpu/meaning.h"

static int variant_of(const Warp *warp, unsigned lane) { return stopped_at(warp, lane)->meaning->variant; }

static void wait_for_lanes(Warp *warp, const Op *op, const Value *masks) {
    EACH_LANE (lane, warp->active) {
        warp->awaited[lane] = (uint32_t)masks[lane];
        if (masks[lane] >> lane & 1) continue;
        if (run_of(warp)->checker)
            thread_fail((Thread){warp, op, lane}, "lane %u calls %s, but is not in its mask %#x", lane,
                        builtins[op->node->builtin].name, warp->awaited[lane]);
        warp->awaited[lane] = 1u << lane;
    }
    warp->at_warp_barrier |= warp_park(warp);
    warp_try_barriers(warp);
    warp_choose(warp);
}

static void op_collective(Warp *warp, const Op *op) { wait_for_lanes(warp, op, operand(warp, op->arguments[0])); }

static void op_block_barrier(Warp *warp, const Op *op) { (void)op, wait_for_block(warp); }

void op_group_barrier(Warp *warp, const Op *op) {
    OpaqueId group = op_argument_type(op, 0)->opaque;
    (group == OPAQUE_BLOCK || group == OPAQUE_GRID ? op_block_barrier : op_collective)(warp, op);
}

static Value shuffle(Warp *warp, unsigned lane, uint32_t members) {
    const Op *op = stopped_at(warp, lane);
    unsigned step = stopped_argument(warp, lane, 2) % LANES, width = (unsigned)stopped_argument(warp, lane, 3);
    if (run_of(warp)->checker && (!width || width > LANES || width & (width - 1)))
        thread_fail((Thread){warp, op, lane}, "a shuffle's width must be a power of two up to 32, not %d", (int)width);
    unsigned within = (width - 1) % LANES, start = lane & ~within, end = start | within, source;
    switch (variant_of(warp, lane)) {
    case '=': source = start | (step & within); break;
    case '-': source = lane - start >= step ? lane - step : lane; break;
    case '+': source = lane + step <= end ? lane + step : lane; break;
    default: source = (lane ^ step) <= end ? lane ^ step : lane;
    }
    return shuffled_value(warp, lane, source, members);
}

Value shuffled_value(Warp *warp, unsigned lane, unsigned source, uint32_t members) {
    bool is_present = members >> source & 1;
    if (run_of(warp)->checker) poison_shuffle(warp, lane, source, !is_present);
    return is_present ? stopped_argument(warp, source, 1) : 0;
}

Value warp_vote(Warp *warp, unsigned lane, uint32_t members) {
    uint32_t ayes = 0;
    EACH_LANE (other, members) ayes |= (uint32_t)(stopped_argument(warp, other, 1) != 0) << other;
    int variant = variant_of(warp, lane);
    return variant == '&'   ? ayes == members
           : variant == '|' ? ayes != 0
           : variant == '=' ? ayes == members || !ayes
                            : ayes;
}

Value warp_match_any(Warp *warp, unsigned lane, uint32_t members) {
    uint32_t same = 0;
    EACH_LANE (other, members)
        same |= (uint32_t)(stopped_argument(warp, other, 1) == stopped_argument(warp, lane, 1)) << other;
    return same;
}

static Value match_all(Warp *warp, unsigned lane, uint32_t members) {
    const Op *op = stopped_at(warp, lane);
    bool agree = warp_match_any(warp, lane, members) == members;
    memory_store((Thread){warp, op, lane}, stopped_argument(warp, lane, 2), op_argument_type(op, 2)->target, agree);
    return agree ? warp->awaited[lane] : 0;
}

static Value reduce(Warp *warp, unsigned lane, uint32_t members) {
    int64_t total = (int64_t)stopped_argument(warp, lane, 1);
    EACH_LANE (other, members & ~(1u << lane)) {
        int64_t value = (int64_t)stopped_argument(warp, other, 1);
        switch (variant_of(warp, lane)) {
        case '+': total += value; break;
        case '&': total &= value; break;
        case '|': total |= value; break;
        case '^': total ^= value; break;
        case '<': total = value < total ? value : total; break;
        default: total = value > total ? value : total;
        }
    }
    return type_wrap(stopped_at(warp, lane)->node->type, (Value)total);
}

static Value fence(const Call *call) {
    atomic_thread_fence(memory_order_seq_cst);
    call->thread.warp->polled = true;
    if (run_of(call->thread.warp)->checker)
        checker_fence(call->thread, ACQUIRES | RELEASES | (AccessKind)call->variant);
    return 0;
}

LANE_FUNCTION(active_mask, call->thread.warp->active)

#define COLLECTIVE(name, function, which) \
    {BUILTIN_##name, .warp = op_collective, .result = (function), .variant = (which)}

#define SHUFFLE(name, which) \
    {BUILTIN_##name, .warp = op_collective, .result = shuffle, .variant = (which), .is_shuffle = true}

const Meaning collective_meanings[] = {
    {BUILTIN___syncthreads, .warp = op_block_barrier},
    {BUILTIN___syncthreads_count, .warp = op_block_barrier, .variant = 'c'},
    {BUILTIN___syncthreads_and, .warp = op_block_barrier, .variant = '&'},
    {BUILTIN___syncthreads_or, .warp = op_block_barrier, .variant = '|'},
    {BUILTIN_block_sync, .warp = op_block_barrier},
    {BUILTIN_grid_sync, .warp = op_group_barrier},
    {BUILTIN_grid_barrier_arrive, .warp = op_group_barrier},
    {BUILTIN_grid_barrier_wait, .warp = op_group_barrier},
    {BUILTIN_cg_sync, .warp = op_group_barrier},
    {BUILTIN___kjit_yield, .warp = op_yield},
    {BUILTIN___threadfence_block, .lane = fence, .variant = IS_BLOCK_SCOPED},
    {BUILTIN___threadfence_cluster, .lane = fence, .variant = IS_CLUSTER_SCOPED},
    {BUILTIN___kjit_barrier_publish, .lane = fence, .variant = IS_CLUSTER_SCOPED},
    {BUILTIN___threadfence, .lane = fence},
    {BUILTIN___threadfence_system, .lane = fence},
    {BUILTIN___activemask, .lane = active_mask},
    COLLECTIVE(__syncwarp, NULL, 0),
    SHUFFLE(__shfl_sync, '='),
    SHUFFLE(__shfl_up_sync, '-'),
    SHUFFLE(__shfl_down_sync, '+'),
    SHUFFLE(__shfl_xor_sync, '^'),
    COLLECTIVE(__all_sync, warp_vote, '&'),
    COLLECTIVE(__any_sync, warp_vote, '|'),
    COLLECTIVE(__uni_sync, warp_vote, '='),
    COLLECTIVE(__ballot_sync, warp_vote, 'b'),
    COLLECTIVE(__match_any_sync, warp_match_any, 0),
    COLLECTIVE(__match_all_sync, match_all, 0),
    COLLECTIVE(__reduce_add_sync, reduce, '+'),
    COLLECTIVE(__reduce_min_sync, reduce, '<'),
    COLLECTIVE(__reduce_max_sync, reduce, '>'),
    COLLECTIVE(__reduce_and_sync, reduce, '&'),
    COLLECTIVE(__reduce_or_sync, reduce, '|'),
    COLLECTIVE(__reduce_xor_sync, reduce, '^'),
    {0},
};
