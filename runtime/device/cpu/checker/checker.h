// What the files of the race checker share. One clock ticks at each barrier and fence, and every word remembers some of
// its accesses, with who made them and when.
#ifndef RUNTIME_DEVICE_CPU_CHECKER_CHECKER_H
#define RUNTIME_DEVICE_CPU_CHECKER_CHECKER_H

#include "runtime/device/cpu/checker/clocks.h"
#include "runtime/device/cpu/machine.h"

#include <stdlib.h>

// Each can race with fewer accesses than the one before.
typedef enum { PLAIN_ACCESS, ATOMIC_IN_BLOCK, ATOMIC_IN_CLUSTER, VOLATILE_ACCESS, ATOMIC_IN_GRID } Strength;

// By some lanes of one warp.
typedef struct {
    uint32_t time; // 0 for no access
    uint32_t block, lanes;
    uint32_t warp : 5, op : 23, strength : 3, writes : 1;
} Access;

// A cell keeps its last plain write. Of its reads, and of its atomic writes, it keeps the latest and one rival.
enum { WRITE_HISTORY, READ_HISTORY, ATOMIC_HISTORY, HISTORY_COUNT };
// In a kernel with fences or warp barriers it lists more, since those may order some of them and not the rest.
enum { OVERFLOW_PAGES = HISTORY_COUNT, PAGE_KINDS };

typedef struct {
    Access access;
    uint32_t next;   // entries are numbered from 1
    uint16_t length; // of the list from here on, of which this is true too:
    bool has_writes, has_plain;
} Overflow;

typedef struct {
    uint64_t size;
    unsigned shift; // cells are words until something smaller is accessed
    void **pages[PAGE_KINDS];
} Shadow;

typedef struct ThreadOrder ThreadOrder;

// What a barrier's arrivals have released: all so far, and those of the phases that are over.
typedef struct {
    Clock *pending, *finished;
} Phases;

// Bytes of one shared object that a copy is using.
typedef struct {
    Window window;
    uint64_t first, end;
    const Op *op;
    uint64_t barrier;         // that a load completes on; zero for a store
    uint32_t thread, commits; // of a store: who began it, and how many groups that thread has committed since
} Transit;

typedef struct BlockHistory {
    uint32_t barrier;
    uint32_t horizon;                 // once the checker is coarse, the time of its latest atomic read
    uint32_t (*warp_barriers)[LANES]; // by thread and by the other's lane
    ThreadOrder *orders;              // by thread; NULL until one of them has a use for it
    bool has_news;                    // for its next barrier to spread
    Arena arena;
    Map flags;         // by address, what has been released to this block alone
    Map cluster_flags; // in the block of rank 0, likewise to its cluster
    LIST(struct Flag *) flag_list;
    Shadow *shared;    // by object
    Phases of_cluster; // in the block of rank 0
    Map barriers;      // their Phases, by address
    LIST(Phases *) barrier_list;
    LIST(Transit) transits;
    uint32_t proxy_fence; // the time of its latest
    Access *visits;       // by rank and thread, the latest access of each to this block's shared memory; or NULL
} BlockHistory;

typedef struct Suspicion Suspicion;

struct Checker {
    Arena arena;
    uint32_t clock, grid_barrier;
    bool has_fences, has_warp_barriers;
    bool is_coarse; // following the flags has cost too much
    uint64_t access_count;
    Clocks clocks;
    Map flags;  // by address in global memory
    Map warned; // by op
    Map suspects;
    LIST(Suspicion *) suspicions;
    LIST(Overflow) overflow;
    uint32_t spare_overflow;
    uint64_t cell_count;
    size_t region_count;
    Shadow global[];
};

// An access that is being checked.
typedef struct {
    Thread thread;
    const Window *window;
    uint64_t offset, size;
    AccessKind kind;
    bool keeps_value;
} Event;

static inline Checker *checker_of(Thread thread) { return run_of(thread.warp)->checker; }
static inline BlockHistory *history_of(Thread thread) { return thread.warp->block->history; }
static inline unsigned number_of(Thread thread) { return thread.warp->number * LANES + thread.lane; }
static inline bool is_in_block_of(Thread thread, const Access *access) {
    return access->block == (uint32_t)thread.warp->block->number;
}

// The same for each block that reaches it.
static inline uint64_t unique_address(const Window *window, uint64_t offset) {
    return window->owner ? with_frame(window->start, window->owner->rank + 1) + offset : window->start + offset;
}

static inline bool tests_flag(const Run *run, const Access *access) {
    return access->strength != PLAIN_ACCESS && run->program->code.items[access->op].is_tested;
}

static inline void *zeroed(CpuWorker *worker, size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) worker_run_out(worker);
    return memory;
}

// races.c. One that the thread makes now.
Access access_by(Thread thread, AccessKind kind);

// shadow.c. A history has one slot for writes, and two for the others.
static inline size_t slots_of(int history) { return history == WRITE_HISTORY ? 1 : 2; }
// The shadow of what the event touches, with cells that are small enough for it.
Shadow *shadow_for(const Event *event);
// NULL if it has never been used. One of OVERFLOW_PAGES is the number of the first entry of a list.
void *shadow_find(const Shadow *shadow, int kind, uint64_t cell);
void shadow_remember(Thread thread, Shadow *shadow, int history, uint64_t cell, Access access);
void shadow_forget_overflow(Checker *checker, Shadow *shadow, uint64_t cell);
void shadow_clear(Checker *checker, Shadow *shadow);

// ordering.c. Those of the lanes whose access does not happen before the thread's next.
uint32_t unordered_lanes(Thread thread, const Access *old);
// Whether they all would, if the thread had made a fence since it last read a flag.
bool lacks_only_acquire(Thread thread, const Access *old, uint32_t lanes);
// One that another thread has had before it, which tells a lock from other uses of compare-and-swap.
bool holds_lock(Thread thread);
// Whether it was made under the lock that the thread now holds, and before any fence that would have acquired it.
bool was_made_before_acquiring(Thread thread, const Access *old);
// Passes on what an atomic or volatile access releases and acquires. The access has yet to change the memory.
void ordering_note_access(const Event *event);
// Each of these adds to the clock: all that happens before the thread's next step; only its own accesses; and what its
// last fence released to the cluster.
void ordering_release(Thread thread, Clock **clock);
void ordering_release_own(Thread thread, Clock **clock);
void ordering_pass_on_fence(Thread thread, Clock **clock);
void ordering_acquire(Thread thread, Clock *clock);
void ordering_forget_block(Block *block);

// phases.c
void phases_forget_block(Block *block);

// transit.c. Ends the loads that complete on the barrier, and returns whether there were any.
bool transit_land(Thread thread, uint64_t barrier);
void transit_check_access(const Event *event);

// visitors.c. For an access to another block's shared memory.
void visitors_note(const Event *event, Access access);

// reports.c
typedef enum {
    RACE,
    RACE_OF_EQUAL_STORES,
    RACE_OF_SCOPES,
    RACE_WITHOUT_ACQUIRE,
    RACE_IN_OTHER_ORDER,
    RACE_OF_VOLATILES
} RaceKind;
// An error does not return. `lanes` are those of `old` that race.
void report_race(const Event *event, uint64_t offset, RaceKind kind, const Access *old, uint32_t lanes);
// Withdraws the warning for a race of volatile accesses there.
void report_flag(Checker *checker, uint64_t address);

#endif
