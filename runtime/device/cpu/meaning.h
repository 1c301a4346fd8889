// What each builtin does on the CPU device.
#ifndef RUNTIME_DEVICE_CPU_MEANING_H
#define RUNTIME_DEVICE_CPU_MEANING_H

#include "runtime/device/cpu/machine.h"

enum { MAX_BUILTIN_ARGUMENTS = 33 };

// One thread's call. If the result is a struct, `destination` is where it goes.
typedef struct {
    Thread thread;
    const Value *x;
    Value destination;
    int variant;
} Call;

typedef Value LaneFunction(const Call *call);

// A builtin is a function of one lane, or else a closure over the warp.
struct Meaning {
    BuiltinId builtin;
    LaneFunction *lane;
    int variant;          // tells apart the builtins that share a function
    bool widens;          // float arguments and results are passed as double
    bool is_shuffle;      // it moves its second argument between lanes
    bool is_block_scoped; // an atomic
    Closure *warp;
    // For a collective: its result in one lane, once all of `members` have arrived.
    Value (*result)(Warp *warp, unsigned lane, uint32_t members);
};

#define LANE_ROW(name, function, which) {BUILTIN_##name, .lane = (function), .variant = (which)}

// Each table ends with an entry that has neither function.
extern const Meaning maths_meanings[], rounding_meanings[], integer_meanings[], atomic_meanings[],
    collective_meanings[], group_meanings[], async_meanings[], system_meanings[], tile_meanings[], transfer_meanings[],
    cluster_meanings[], mbarrier_meanings[], bulk_meanings[], small_float_meanings[], texture_meanings[],
    surface_meanings[];

// NULL for a builtin that runs only on a GPU.
const Meaning *meaning_of(BuiltinId builtin);
Closure op_each_lane, op_index;

static inline const Type *argument_type(const Call *call, unsigned index) {
    return ARGUMENT(call->thread.op->node, index)->type;
}
static inline const Type *result_type(const Call *call) { return call->thread.op->node->type; }
static inline const Type *op_argument_type(const Op *op, unsigned index) { return ARGUMENT(op->node, index)->type; }

// Defines a lane function from one expression of the arguments x[0], x[1] and so on.
#define LANE_FUNCTION(name, expression)   \
    static Value name(const Call *call) { \
        const Value *x = call->x;         \
        (void)x;                          \
        return (Value)(expression);       \
    }

// integers.c. As __fns.
uint32_t find_nth_set_bit(uint32_t mask, uint32_t base, int32_t nth);
// groups.c. A thread's rank in a group, given as the builtin's first argument.
uint64_t group_rank(const Call *call);
// collectives.c. Waits for the group that is the op's first argument.
Closure op_group_barrier;
Value warp_vote(Warp *warp, unsigned lane, uint32_t members);
Value warp_match_any(Warp *warp, unsigned lane, uint32_t members);
// The second argument of the lane `source`, if that took part.
Value shuffled_value(Warp *warp, unsigned lane, unsigned source, uint32_t members);

static inline Value stopped_argument(const Warp *warp, unsigned lane, unsigned index) {
    return *stopped_register(warp, lane, stopped_at(warp, lane)->arguments[index]);
}

#endif
