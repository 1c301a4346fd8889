// Chooses a variant for each launch of a kernel, and has those that recur compiled.
#ifndef RUNTIME_LAUNCH_VARIANTS_SPECIALISER_H
#define RUNTIME_LAUNCH_VARIANTS_SPECIALISER_H

#include "runtime/launch/launch.h"
#include "runtime/launch/variants/background.h"
#include "runtime/launch/variants/history.h"

// Once only the reserve is left, it goes to variants that bind nothing.
enum { MAX_VARIANTS = 192, RESERVED_VARIANTS = 16, TUPLE_SLOTS = 256, SHORTCUT_BITS = 8 };

typedef struct {
    Assumptions assumptions;
    CompileJob *job;                 // until it is loaded, and for good if it cannot be
    kjit_kernel *kernel;             // once it is loaded; it stays so, since a graph may hold it
    bool is_settled;                 // loaded, declined or failed
    unsigned lanes, blocks, threads; // as in its artifact
    uint64_t launches;
} Variant;

// A tuple's candidates. Until they have been timed, a later one is preferred. There is always a plain variant, so one
// that comes before it must win a trial to be used.
enum { GENERAL, IN_WARPS, PLAIN, RUNNER_UP, COARSE, SCHEDULED, CANDIDATES };

static inline const char *candidate_name(int candidate) {
    static const char *const names[] = {"general", "one-warp", "plain", "second scheduled", "coarsened", "scheduled"};
    return names[candidate];
}

typedef struct Trial Trial;

// A kind of launch that has been seen.
typedef struct {
    uint32_t hash, count;
    enum { TUPLE_COLD, TUPLE_COMPILING, TUPLE_TIMING, TUPLE_SETTLED } stage;
    Variant *chosen;           // for its shortcut, and fixed once it has had one
    _Atomic(uint64_t) repeats; // the launches that took the shortcut
    bool has_had_shortcut, has_verdict, is_dropped[CANDIDATES];
    Variant *variants[CANDIDATES];
    Trial *trial;
    float ms[CANDIDATES]; // zero where it was not timed
} Tuple;

struct Specialiser {
    kjit_kernel *kernel;
    _Atomic(kjit_specialize) mode;
    size_t key_size;
    uint64_t integers;        // a bit for each such parameter
    _Atomic(uint64_t) forced; // the schedule, packed, or zero
    char *keys;               // each tuple's assumptions, which are fixed once it is hot
    _Atomic(Tuple *) latest;
    // Settled tuples that assume all that their launches reveal. A launch finds them without the lock.
    _Atomic(Tuple *) shortcuts[1 << SHORTCUT_BITS];

    ForkGuard guard;
    pthread_mutex_t lock; // guards what follows
    uint64_t always_bound, never_bound;
    History *histories; // of the block, the grid, and then each parameter
    Tuple tuples[TUPLE_SLOTS];
    Variant *variants[MAX_VARIANTS];
    unsigned variant_count;
    uint64_t launches;
    double longest_load_ms;
    uint64_t verified_launches, unverified_launches;
    char why_unverified[256]; // the latest reason
};

// Gives NULL for a kernel that cannot have variants.
kjit_status specialiser_new(Specialiser **specialiser, kjit_kernel *kernel);
void specialiser_free(Specialiser *specialiser);
kjit_status specialiser_launch(Specialiser *specialiser, Launch *launch, const kjit_arg *args);
kjit_status specialiser_prepare(Specialiser *specialiser, const Launch *launch, const kjit_arg *args);
// Counts the launch, and gives each variant that suits it, loaded. The caller is in an aside.
void specialiser_candidates(Specialiser *specialiser, const Launch *launch, const kjit_arg *args,
                            Variant *variants[CANDIDATES]);

// verdict.c. Recalling one drops every candidate but the winner.
void verdict_store(const Specialiser *specialiser, const Assumptions *assumptions, int winner);
void verdict_recall(const Specialiser *specialiser, Tuple *tuple, const Assumptions *assumptions);

// verify.c
kjit_status verify_and_launch(Specialiser *specialiser, Launch *launch, const kjit_arg *args);

// assume.c. All that is true of the launch, on that device.
void assume_everything(Assumptions *assumptions, const kjit_kernel *kernel, const Launch *launch, const kjit_arg *args,
                       const kjit_device_info *device);
// Sets the rewrite that the candidate stands for, and returns whether it is worth asking for.
bool assume_candidate(Assumptions *assumptions, const kjit_kernel *kernel, int candidate);
// Keeps only the values that recur. The caller holds the lock.
void assume_what_recurs(Assumptions *assumptions, Specialiser *specialiser, bool insists);
// Forgets what kjit_kernel_bind has said is never to be bound.
void assume_what_may_be_bound(Assumptions *assumptions, Specialiser *specialiser);
void assume_no_values(Assumptions *assumptions, const Specialiser *specialiser);

// Half the threads that a device can hold keep it busy.
static inline bool fills_device(const Launch *launch, unsigned lanes, uint64_t resident_threads) {
    return (unsigned __int128)launch_blocks(launch) * launch_block_threads(launch) >=
           (unsigned __int128)lanes * (resident_threads / 2);
}

// request.c. A variant to load is made from the kernel's IR, and one to show from the module's source.
kjit_status variant_request(Buffer *packed, const kjit_kernel *kernel, const Assumptions *assumptions, Goal goal);

// variants.c. The caller holds the lock. Finds the variant or has it compiled: here if `waits`, else in the background.
Variant *variant_for(Specialiser *specialiser, const Assumptions *assumptions, bool waits);
// Loads it if it is ready, and returns whether it is settled. The caller is in an aside.
bool variant_settle(Specialiser *specialiser, Variant *variant, bool waits);
bool variant_suits(const Variant *variant, const Launch *launch);
// With no variant, launches the general kernel.
kjit_status variant_launch(const Specialiser *specialiser, const Variant *variant, Launch *launch);

// trial.c. Times the user's own launches with each candidate in turn, and drops those that are slower. The caller holds
// the lock and is in an aside. Returns whether it made the launch.
bool trial_advance(Specialiser *specialiser, Tuple *tuple, const Assumptions *assumptions, Launch *launch,
                   kjit_status *status);
void trial_free(Device *device, Trial *trial);

#endif
