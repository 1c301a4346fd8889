// Groups within a warp. A group's value is its lane mask, then its meta rank and meta size in 16 bits each.
#include "runtime/device/cpu/meaning.h"

static unsigned rank_in(uint32_t mask, unsigned lane) {
    return (unsigned)__builtin_popcount(mask & ((1u << lane) - 1));
}

static Value partition(const Call *call) {
    unsigned size = (unsigned)result_type(call)->count;
    const Type *parent = argument_type(call, 0);
    Value parent_size = parent->opaque == OPAQUE_TILE ? parent->count : run_of(call->thread.warp)->block_threads;
    return ALL_LANES >> (LANES - size) << (call->thread.lane & -size) | group_rank(call) / size << 32 |
           (parent_size + size - 1) / size << 48;
}

LANE_FUNCTION(coalesce, call->thread.warp->active | (Value)1 << 48)
LANE_FUNCTION(meta_field, (uint16_t)(x[0] >> call->variant))
LANE_FUNCTION(member_count, __builtin_popcount((uint32_t)x[0]))

static Value shuffle(Warp *warp, unsigned lane, uint32_t members) {
    const Op *op = stopped_at(warp, lane);
    uint32_t mask = warp->awaited[lane];
    unsigned size = (unsigned)__builtin_popcount(mask), rank = rank_in(mask, lane),
             step = (unsigned)stopped_argument(warp, lane, 2);
    int way = op->meaning->variant;
    if (op_argument_type(op, 0)->opaque == OPAQUE_TILE) step %= way == '=' ? size : LANES;
    unsigned wanted = way == '=' ? step : way == '-' ? rank - step : way == '+' ? rank + step : rank ^ step;
    for (unsigned skipped = wanted < size ? wanted : rank; skipped; skipped--) mask &= mask - 1;
    return shuffled_value(warp, lane, first_lane(mask), members);
}

// From a set of lanes to a set of ranks.
static Value as_ranks(Warp *warp, unsigned lane, Value lanes) {
    uint32_t ranks = 0;
    EACH_LANE (member, (uint32_t)lanes) ranks |= 1u << rank_in(warp->awaited[lane], member);
    return ranks;
}

static Value ballot(Warp *warp, unsigned lane, uint32_t members) {
    return as_ranks(warp, lane, warp_vote(warp, lane, members));
}
static Value match(Warp *warp, unsigned lane, uint32_t members) {
    return as_ranks(warp, lane, warp_match_any(warp, lane, members));
}

// Labelled groups are numbered in the order of their first lanes, and the two halves of a binary split by their vote.
static Value split(Warp *warp, unsigned lane, uint32_t members) {
    uint32_t alike = (uint32_t)warp_match_any(warp, lane, members), firsts = 0;
    EACH_LANE (member, members) firsts |= 1u << first_lane((uint32_t)warp_match_any(warp, member, members));
    Value count = (Value)__builtin_popcount(firsts), number = rank_in(firsts, first_lane(alike));
    if (stopped_at(warp, lane)->meaning->variant == '2' && count == 2) number = stopped_argument(warp, lane, 1);
    return alike | number << 32 | count << 48;
}

#define WAITING(id, function, which) {BUILTIN_##id, .warp = op_group_barrier, .result = (function), .variant = (which)}
#define BOTH(kind, name, function, which) kind(tile_##name, function, which), kind(coalesced_##name, function, which)

const Meaning tile_meanings[] = {
    LANE_ROW(cg_tiled_partition, partition, 0),
    LANE_ROW(cg_coalesced_threads, coalesce, 0),
    LANE_ROW(coalesced_size, member_count, 0),
    WAITING(cg_labeled_partition, split, 0),
    WAITING(cg_binary_partition, split, '2'),
    BOTH(LANE_ROW, thread_rank, group_rank, 0),
    BOTH(LANE_ROW, meta_group_rank, meta_field, 32),
    BOTH(LANE_ROW, meta_group_size, meta_field, 48),
    BOTH(WAITING, sync, NULL, 0),
    BOTH(WAITING, shfl, shuffle, '='),
    BOTH(WAITING, shfl_up, shuffle, '-'),
    BOTH(WAITING, shfl_down, shuffle, '+'),
    WAITING(tile_shfl_xor, shuffle, '^'),
    BOTH(WAITING, any, warp_vote, '|'),
    BOTH(WAITING, all, warp_vote, '&'),
    BOTH(WAITING, ballot, ballot, 'b'),
    BOTH(WAITING, match_any, match, 0),
    {0},
};
