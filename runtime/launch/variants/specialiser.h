// Chooses a variant for each launch of a kernel, and has those that recur compiled.
#ifndef RUNTIME_LAUNCH_VARIANTS_SPECIALISER_H
#define RUNTIME_LAUNCH_VARIANTS_SPECIALISER_H

#include "compiler/protocol/request.h"
#include "runtime/launch/launch.h"
#include "runtime/launch/variants/background.h"
#include "runtime/launch/variants/history.h"

// Once only the reserve is left, it goes to variants that bind nothing.
enum { MAX_VARIANTS = 192, RESERVED_VARIANTS = 16, TUPLE_SLOTS = 256, SHORTCUT_BITS = 8 };
#define SHORTEST_LAUNCH_MS 0.002f
enum { MAX_SURVEYS = 192, SURVEY_BITS = 6 };

typedef struct {
    Assumptions assumptions;
    Hash fusion;                     // of its request, if it stands for several launches of a graph; else zero
    CompileJob *job;                 // until it is loaded, and for good if it cannot be
    kjit_kernel *kernel;             // once it is loaded; it stays so, since a graph may hold it
    bool is_settled;                 // loaded, declined or failed
    unsigned lanes, blocks, threads; // as in its artifact
    unsigned last_parameter;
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
typedef struct Survey Survey;

// A kind of launch that has been seen.
typedef struct {
    uint32_t hash, count;
    enum { TUPLE_COLD, TUPLE_COMPILING, TUPLE_TIMING, TUPLE_SETTLED } stage;
    Variant *chosen;           // for its shortcut, and fixed once it has had one
    _Atomic(uint64_t) repeats; // the launches that took the shortcut
    bool awaits_survey, has_had_shortcut, has_verdict, is_dropped[CANDIDATES];
    Variant *variants[CANDIDATES];
    Trial *trial;
    float waiting_ms;     // what a launch takes until its variants are compiled; zero until that is known
    float ms[CANDIDATES]; // zero where it was not timed
    float gain;           // of the winner over the general kernel, in this run or an earlier one; else zero
    uint64_t profiled_launches;
} Tuple;

struct Specialiser {
    kjit_kernel *kernel;
    _Atomic(kjit_specialize) mode;
    size_t key_size;
    uint64_t integers, sizes; // a bit for each such fact
    _Atomic(uint64_t) forced; // the schedule, packed, or zero
    char *keys;               // each tuple's assumptions, which are fixed once it is hot
    _Atomic(Tuple *) latest;
    // Settled tuples that assume all that their launches reveal. A launch finds them without the lock.
    _Atomic(Tuple *) shortcuts[1 << SHORTCUT_BITS];
    _Atomic(Survey *) surveys[1 << SURVEY_BITS]; // likewise; one never changes, and is freed with the kernel

    ForkGuard guard;
    pthread_mutex_t lock; // guards what follows
    uint64_t always_bound, never_bound;
    History *histories; // of the block, the grid, and then each parameter
    Tuple tuples[TUPLE_SLOTS];
    Variant *variants[MAX_VARIANTS];
    unsigned variant_count, survey_count;
    uint64_t launches;
    double longest_load_ms;
    uint64_t verified_launches, unverified_launches;
    char why_unverified[256]; // the latest reason
};

// Gives NULL for a kernel that cannot have variants.
kjit_status specialiser_new(Specialiser **specialiser, kjit_kernel *kernel);
void specialiser_free(Specialiser *specialiser);
kjit_status specialiser_launch(Specialiser *specialiser, Launch *launch, const kjit_arg *args);
// In the mode `auto` or `eager`, on any device.
kjit_status specialiser_choose(Specialiser *specialiser, Launch *launch, const kjit_arg *args, bool is_eager);
kjit_status specialiser_prepare(Specialiser *specialiser, const Launch *launch, const kjit_arg *args);
// Counts the launch, and gives each variant that suits it, loaded. The caller is in an aside.
void specialiser_candidates(Specialiser *specialiser, const Launch *launch, const kjit_arg *args,
                            Variant *variants[CANDIDATES]);

// verdict.c. Recalling one drops every candidate but the winner.
void verdict_store(const Specialiser *specialiser, const Assumptions *assumptions, int winner, float gain);
void verdict_recall(const Specialiser *specialiser, Tuple *tuple, const Assumptions *assumptions);

// surveys.c. By fact, or NULL if no survey that holds for the launch is ready.
const Footprint *surveyed_footprints(Specialiser *specialiser, const Assumptions *launch);
// For the rest, the caller holds the lock. This has one made for the launch's grid and bound sizes, unless there is one
// already: here if `waits`, else in the background. Returns whether it is still to come.
bool survey_ask(Specialiser *specialiser, const Assumptions *launch, bool waits);
// NULL if it is not ready, or has failed. It has no footprints if the kernel has no normal form.
const Artifact *survey_result(Specialiser *specialiser, const Assumptions *launch);
void surveys_explain(Specialiser *specialiser, Buffer *out);
void surveys_free(Specialiser *specialiser);

// controls.c. For a kernel that has none.
const char *why_no_variant(const kjit_kernel *kernel);

// outcome.c. After each launch of a kernel that is profiled.
void outcome_report(const kjit_kernel *kernel);

// verify.c
kjit_status verify_and_launch(Specialiser *specialiser, Launch *launch, const kjit_arg *args);

typedef struct {
    uint64_t start, end;
} Extent;

static inline bool extents_overlap(Extent a, Extent b) { return a.start < b.end && b.start < a.end; }

// assume.c. The bytes that a launch may reach through a pointer, whose footprint may be NULL.
Extent pointer_extent(Device *device, const kjit_arg *arg, uint64_t address, const Footprint *footprint,
                      bool may_step_back);
bool overlaps_variables(const kjit_kernel *kernel, Extent extent);
// All that is true of the launch, on that device.
void assume_everything(Assumptions *assumptions, const kjit_kernel *kernel, const Launch *launch, const kjit_arg *args,
                       const kjit_device_info *device);
// The raw pointers that could overlap something, so that a survey may help.
uint64_t raw_rivals(const kjit_kernel *kernel, const kjit_arg *args);
bool assumes_overlap(const Assumptions *assumptions, uint64_t pointers);
// If raw pointers seem to overlap, waits for their footprints and looks again. The caller holds the lock.
void assume_after_survey(Assumptions *assumptions, Specialiser *specialiser, const Launch *launch,
                         const kjit_arg *args);
// Sets the rewrite that the candidate stands for, and returns whether it is worth asking for.
bool assume_candidate(Assumptions *assumptions, const kjit_kernel *kernel, int candidate);
// Keeps only the values that recur. The caller holds the lock.
void assume_what_recurs(Assumptions *assumptions, Specialiser *specialiser, bool insists);
// Forgets these integers, and the grid too if one of them is a size.
void assume_less(Assumptions *assumptions, const Specialiser *specialiser, uint64_t integers);
void assume_unbound(Assumptions *assumptions, uint64_t parameters);
void assume_no_grid(Assumptions *assumptions);
void assume_no_values(Assumptions *assumptions, const Specialiser *specialiser);

// Half the threads that a device can hold keep it busy.
static inline bool fills_device(const Launch *launch, unsigned lanes, uint64_t resident_threads) {
    return (unsigned __int128)launch_blocks(launch) * launch_block_threads(launch) >=
           (unsigned __int128)lanes * (resident_threads / 2);
}

// request.c. A variant to load is made from the kernel's IR, and one to show from the module's source.
kjit_status variant_request(Buffer *packed, const kjit_kernel *kernel, const Assumptions *assumptions, Goal goal);

// Gives NULL if memory is short.
CompileJob *compile_job_for(const kjit_kernel *kernel, const Assumptions *assumptions);
// The same for several kernels, of which `first` lends its options and its module.
CompileJob *compile_job_to_fuse(const kjit_kernel *first, const Assumptions *assumptions, FusedKernel *kernels,
                                uint32_t count);

// variants.c. The caller holds the lock. Finds the variant or has it compiled: here if `waits`, else in the background.
Variant *variant_for(Specialiser *specialiser, const Assumptions *assumptions, bool waits);
// The same for the fused kernel that the job asks for. It takes over the job.
Variant *variant_for_fusion(Specialiser *specialiser, const Assumptions *assumptions, CompileJob *job, bool waits);
// Loads it if it is ready, and returns whether it is settled. The caller is in an aside.
bool variant_settle(Specialiser *specialiser, Variant *variant, bool waits);
// NULL if it is not settled, or has failed.
const kjit_output *variant_output(const Variant *variant);
bool variant_suits(const Variant *variant, const Launch *launch);
// What the variant is launched as. It may point into `launch`, whose arguments need room for one more.
static PART_OF_EVERY_LAUNCH Launch variant_reshape(const Variant *variant, Launch *launch) {
    Launch merged = *launch;
    // A kernel that can see its clusters keeps its shape.
    if (variant && (variant->lanes > 1 || variant->threads)) memset(merged.cluster, 0, sizeof merged.cluster);
    if (variant && variant->lanes > 1) {
        launch->arguments[variant->last_parameter] = &launch->grid[0];
        merged.grid[0] = (launch->grid[0] - 1) / variant->lanes + 1;
    } else if (variant && variant->threads) {
        memcpy(merged.grid, (unsigned[]){variant->blocks, 1, 1}, sizeof merged.grid);
        memcpy(merged.block, (unsigned[]){variant->threads, 1, 1}, sizeof merged.block);
        merged.shared_bytes = 0;
    }
    return merged;
}
// With no variant, launches the general kernel.
kjit_status variant_launch(const Specialiser *specialiser, const Variant *variant, Launch *launch);

// trial.c. Times the user's own launches with each candidate in turn, and drops those that are slower. The caller holds
// the lock and is in an aside. Returns whether it made the launch.
bool trial_advance(Specialiser *specialiser, Tuple *tuple, const Assumptions *assumptions, Launch *launch,
                   kjit_status *status);
// Makes the trial's first launch early, which is the general kernel's, and later reads `waiting_ms` from it. Otherwise
// like trial_advance.
bool trial_estimate(Specialiser *specialiser, Tuple *tuple, const Assumptions *assumptions, Launch *launch,
                    kjit_status *status);
void trial_free(Device *device, Trial *trial);

#endif
