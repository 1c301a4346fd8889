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

static Value partition_coalesced(const Call *call) {
    uint32_t parent = (uint32_t)call->x[0], size = (uint32_t)call->x[1], members = 0;
    if (!size || size > LANES || size & (size - 1))
        thread_fail(call->thread, "a tile has 1, 2, 4, 8, 16 or 32 threads, not %u", size);
    Value parent_size = (Value)__builtin_popcount(parent), number = group_rank(call) / size;
    if (parent_size <= size) return call->x[0];
    EACH_LANE (lane, parent) members |= (uint32_t)(rank_in(parent, lane) / size == number) << lane;
    return members | number << 32 | (parent_size + size - 1) / size << 48;
}

LANE_FUNCTION(coalesce, call->thread.warp->active | (Value)1 << 48)
LANE_FUNCTION(alone, 1u << call->thread.lane | (Value)1 << 48)
LANE_FUNCTION(renumber, (uint32_t)x[0] | x[1] << 32 | x[2] << 48)
LANE_FUNCTION(meta_field, (uint16_t)(x[0] >> call->variant))
LANE_FUNCTION(member_count, __builtin_popcount((uint32_t)x[0]))
LANE_FUNCTION(lane_mask, (uint32_t)x[0])

// A tile and a whole warp take their step as the hardware does, by its low bits.
static unsigned source_in_tile(uint32_t mask, unsigned lane, int way, unsigned step) {
    unsigned size = (unsigned)__builtin_popcount(mask), rank = rank_in(mask, lane);
    step %= way == '=' ? size : LANES;
    unsigned wanted = way == '=' ? step : way == '-' ? rank - step : way == '+' ? rank + step : rank ^ step;
    return wanted < size ? first_lane(mask) + wanted : lane;
}

// kjit_coalesced.cuh gives the rules.
static unsigned source_among_some(uint32_t mask, unsigned lane, int way, unsigned step) {
    unsigned source = way == '=' ? find_nth_set_bit(mask, 0, (int32_t)(step + 1)) % LANES
                                 : find_nth_set_bit(mask, lane, (int32_t)(way == '+' ? step + 1 : -(step + 1)));
    return source < LANES && mask >> source & 1 ? source : lane;
}

static Value shuffle(Warp *warp, unsigned lane, uint32_t members) {
    const Op *op = stopped_at(warp, lane);
    uint32_t mask = warp->awaited[lane];
    unsigned step = (unsigned)stopped_argument(warp, lane, 2);
    bool is_tile = op_argument_type(op, 0)->opaque == OPAQUE_TILE || mask == ALL_LANES;
    unsigned source = (is_tile ? source_in_tile : source_among_some)(mask, lane, op->meaning->variant, step);
    return shuffled_value(warp, lane, source, members);
}

// A thread that has exited, or that a block's last tile lacks, counts as a no.
static Value is_unanimous(Warp *warp, unsigned lane, uint32_t members) {
    return warp_vote(warp, lane, members) == warp->awaited[lane];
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
#define SHUFFLING(id, function, which) \
    {BUILTIN_##id, .warp = op_group_barrier, .result = (function), .variant = (which), .is_shuffle = true}
#define BOTH(kind, name, function, which) kind(tile_##name, function, which), kind(coalesced_##name, function, which)

const Meaning tile_meanings[] = {
    LANE_ROW(cg_tiled_partition, partition, 0),
    LANE_ROW(cg_coalesced_threads, coalesce, 0),
    LANE_ROW(cg_coalesced_tile, partition_coalesced, 0),
    LANE_ROW(cg_this_thread, alone, 0),
    LANE_ROW(__kjit_lane_mask, lane_mask, 0),
    LANE_ROW(__kjit_renumber, renumber, 0),
    LANE_ROW(coalesced_size, member_count, 0),
    WAITING(cg_labeled_partition, split, 0),
    WAITING(cg_binary_partition, split, '2'),
    LANE_ROW(coalesced_thread_rank, group_rank, 0),
    BOTH(LANE_ROW, meta_group_rank, meta_field, 32),
    BOTH(LANE_ROW, meta_group_size, meta_field, 48),
    BOTH(WAITING, sync, NULL, 0),
    BOTH(SHUFFLING, shfl, shuffle, '='),
    BOTH(SHUFFLING, shfl_up, shuffle, '-'),
    BOTH(SHUFFLING, shfl_down, shuffle, '+'),
    SHUFFLING(tile_shfl_xor, shuffle, '^'),
    BOTH(WAITING, any, warp_vote, '|'),
    BOTH(WAITING, all, is_unanimous, 'b'),
    BOTH(WAITING, ballot, ballot, 'b'),
    BOTH(WAITING, match_any, match, 0),
    {0},
};
