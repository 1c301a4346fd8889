// The mbarrier instructions. One worker runs a whole cluster, so a barrier's word needs no atomics of the host's.
//
// A copy counts its bytes as soon as it starts. The phase that it completes still ends only when some thread next
// uses the barrier, so that the checker sees any access that comes too early.
#include "runtime/device/cpu/meaning.h"

#include <inttypes.h>

enum { COUNT_BITS = 20, MOST_COUNT = (1 << COUNT_BITS) - 1 };

typedef struct {
    uint64_t pending : COUNT_BITS, expected : COUNT_BITS;
    int64_t bytes : COUNT_BITS + 1; // that are expected, less those that have come
    uint64_t phase : 1;
    uint64_t is_used : 1;    // in this phase; one that all have dropped out of is never due again
    uint64_t is_invalid : 1; // this bit is set in UNSET_BYTE too
} Barrier;

_Static_assert(sizeof(Barrier) == sizeof(uint64_t), "a barrier is one word");

static char *word_at(Thread thread, uint64_t address, AccessKind kind) {
    if (address >> TAG_SHIFT != TAG_SHARED) thread_fail(thread, "this barrier must be in shared memory");
    return memory_access(thread, address, sizeof(Barrier), sizeof(Barrier), kind, NULL);
}

// Ends the phase first, if it is due.
static Barrier *barrier_at(Thread thread, uint64_t address, AccessKind kind) {
    Barrier *barrier = (Barrier *)word_at(thread, address, kind);
    if (barrier->is_invalid)
        thread_fail(thread,
                    "this barrier is not initialised; one thread must do that, before a sync of all who use it");
    thread.warp->wrote |= kind & WRITES;
    if (barrier->pending || barrier->bytes || !barrier->is_used) return barrier;
    *barrier = (Barrier){.pending = barrier->expected, .expected = barrier->expected, .phase = !barrier->phase};
    thread.warp->wrote = true;
    if (run_of(thread.warp)->checker) phases_complete(thread, address);
    return barrier;
}

static void add_bytes(Thread thread, Barrier *barrier, int64_t bytes) {
    int64_t sum = barrier->bytes + bytes;
    if (sum > MOST_COUNT || sum < -MOST_COUNT)
        thread_fail(thread, "a barrier counts at most %d bytes in a phase", MOST_COUNT);
    barrier->bytes = sum;
}

void mbarrier_complete_bytes(Thread thread, uint64_t address, uint64_t bytes) {
    add_bytes(thread, barrier_at(thread, address, ACCESS_ATOMIC_UPDATE), -(int64_t)bytes);
}

// What a builtin does with the barrier that is its first argument. The first two take its second argument.
enum { COUNTS = 1, EXPECTS = 2, ARRIVES = 4, DROPS = 8, MAY_BE_REMOTE = 16, IS_RELAXED = 32 };

static Value refuse_remote(const Call *call) {
    thread_fail(call->thread, "this barrier is another block's; only cuda::ptx can arrive there, with space_cluster");
}

static uint64_t address_of(const Call *call) {
    const Block *block = call->thread.warp->block;
    bool is_remote = call->x[0] >> TAG_SHIFT == TAG_SHARED && shared_rank(block, call->x[0]) != block->rank;
    if (is_remote && !(call->variant & MAY_BE_REMOTE)) refuse_remote(call);
    return call->x[0];
}

static Value initialise(const Call *call) {
    Value count = call->x[1];
    if (count < 1 || count > MOST_COUNT)
        thread_fail(call->thread, "a barrier expects from 1 to %d arrivals, not %" PRIu64, MOST_COUNT, count);
    *(Barrier *)word_at(call->thread, address_of(call), ACCESS_WRITE) = (Barrier){.pending = count, .expected = count};
    return 0;
}

static Value invalidate(const Call *call) {
    barrier_at(call->thread, address_of(call), ACCESS_ATOMIC_UPDATE)->is_invalid = true;
    return 0;
}

// A token is the phase in which the thread arrived.
static Value update(const Call *call) {
    Barrier *barrier = barrier_at(call->thread, address_of(call), ACCESS_ATOMIC_UPDATE);
    if (call->variant & EXPECTS) add_bytes(call->thread, barrier, (int64_t)call->x[1]);
    if (!(call->variant & ARRIVES)) return 0;
    Value count = call->variant & COUNTS ? call->x[1] : 1;
    if (count > barrier->pending)
        thread_fail(call->thread, "this makes more arrivals than the %u that the barrier expects in a phase",
                    (unsigned)barrier->expected);
    barrier->pending -= count;
    barrier->expected -= (call->variant & DROPS) != 0;
    barrier->is_used = true;
    if (run_of(call->thread.warp)->checker) phases_arrive(call->thread, call->x[0], !(call->variant & IS_RELAXED));
    return barrier->phase;
}

static Value test(const Call *call) {
    bool is_over = barrier_at(call->thread, address_of(call), ACCESS_ATOMIC_READ)->phase != call->x[1];
    if (is_over && run_of(call->thread.warp)->checker) phases_acquire(call->thread, call->x[0]);
    return is_over;
}

static Value await_copies(const Call *call) {
    barrier_at(call->thread, address_of(call), ACCESS_ATOMIC_UPDATE);
    async_hand_over(call->thread, call->x[0]);
    return 0;
}

LANE_FUNCTION(pause_briefly, call->thread.warp->polled = true)

const Meaning mbarrier_meanings[] = {
    LANE_ROW(__kjit_barrier_init, initialise, 0),
    LANE_ROW(__kjit_barrier_invalidate, invalidate, 0),
    LANE_ROW(__kjit_barrier_arrive, update, ARRIVES),
    LANE_ROW(__kjit_barrier_drop, update, ARRIVES | DROPS),
    LANE_ROW(__kjit_barrier_arrive_many, update, ARRIVES | COUNTS),
    LANE_ROW(__kjit_barrier_arrive_expecting, update, ARRIVES | EXPECTS),
    LANE_ROW(__kjit_barrier_expect, update, EXPECTS),
    LANE_ROW(__kjit_barrier_arrive_remote, update, ARRIVES | COUNTS | MAY_BE_REMOTE),
    LANE_ROW(__kjit_barrier_arrive_relaxed, update, ARRIVES | COUNTS | MAY_BE_REMOTE | IS_RELAXED),
    LANE_ROW(__kjit_barrier_expect_remote, update, EXPECTS | MAY_BE_REMOTE),
    LANE_ROW(__kjit_barrier_test, test, 0),
    LANE_ROW(__kjit_barrier_test_parity, test, 0),
    LANE_ROW(__kjit_barrier_try_wait, test, 0),
    LANE_ROW(__kjit_barrier_try_wait_parity, test, 0),
    LANE_ROW(__kjit_barrier_await_copies, await_copies, 0),
    LANE_ROW(__kjit_barrier_refuse_remote, refuse_remote, 0),
    LANE_ROW(__kjit_barrier_pause, pause_briefly, 0),
    {0},
};
