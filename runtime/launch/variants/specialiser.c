#include "runtime/launch/variants/specialiser.h"

#include "base/error.h"
#include "base/hash.h"
#include "runtime/streams/waits.h"

#include <stdlib.h>
#include <string.h>

enum { HOT = 3, PROBES = 32 };

// A thread that the child of a fork lacks may have left a variant half made, so the child starts afresh.
static void forget_variants(void *data, bool was_held) {
    Specialiser *s = data;
    if (!was_held) return;
    s->latest = NULL;
    s->variant_count = 0;
    memset((void *)s->shortcuts, 0, sizeof s->shortcuts);
    memset(s->tuples, 0, sizeof s->tuples);
}

kjit_status specialiser_new(Specialiser **specialiser, kjit_kernel *kernel) {
    size_t count = kernel->signature->facts.count, key_size = assumptions_size(count);
    *specialiser = NULL;
    if (kernel->checks || count > MAX_ASSUMED_PARAMETERS || kernel->part->output->artifact.why_no_variants[0])
        return KJIT_OK;
    Specialiser *made = calloc(1, sizeof *made + (2 + count) * sizeof(History) + TUPLE_SLOTS * key_size);
    if (!made) return FAIL_NO_MEMORY();
    made->kernel = kernel;
    made->mode = kernel->module->context->specialize;
    made->key_size = key_size;
    made->histories = (History *)(made + 1);
    made->keys = (char *)(made->histories + 2 + count);
    pthread_mutex_init(&made->lock, NULL);
    fork_guard_start(&made->guard, &made->lock, HELD_LONG, forget_variants, made);
    for (size_t i = 0; i < count; i++)
        if (is_integer_parameter(&kernel->signature->facts.items[i])) made->integers |= ORIGIN(i);
    made->sizes = made->integers & kernel->signature->sizes;
    *specialiser = made;
    return KJIT_OK;
}

void specialiser_free(Specialiser *specialiser) {
    if (!specialiser) return;
    fork_guard_stop(&specialiser->guard);
    for (unsigned i = 0; i < TUPLE_SLOTS; i++) trial_free(specialiser->kernel->device, specialiser->tuples[i].trial);
    for (unsigned i = 0; i < specialiser->variant_count; i++) {
        compile_job_free(specialiser->variants[i]->job);
        free(specialiser->variants[i]);
    }
    surveys_free(specialiser);
    free(specialiser);
}

static void *key_of(const Specialiser *s, const Tuple *tuple) {
    return s->keys + (size_t)(tuple - s->tuples) * s->key_size;
}

static Tuple *note_latest(Specialiser *s, Tuple *tuple) {
    atomic_store_explicit(&s->latest, tuple, memory_order_relaxed);
    return tuple;
}

// A new tuple takes the place of the rarest cold one near it. Returns NULL if there is none.
static Tuple *find_tuple(Specialiser *s, const Assumptions *assumptions) {
    Tuple *latest = s->latest;
    if (latest && memcmp(key_of(s, latest), assumptions, s->key_size) == 0) return latest;
    uint32_t hash = (uint32_t)hash_bytes((Bytes){(const char *)assumptions, s->key_size}).low;
    Tuple *rarest = NULL;
    for (uint32_t probe = 0; probe < PROBES; probe++) {
        Tuple *tuple = &s->tuples[(hash + probe) % TUPLE_SLOTS];
        if (tuple->hash == hash && tuple->count && memcmp(key_of(s, tuple), assumptions, s->key_size) == 0)
            return note_latest(s, tuple);
        if (tuple->stage == TUPLE_COLD && (!rarest || tuple->count < rarest->count)) rarest = tuple;
    }
    if (!rarest) return note_latest(s, NULL);
    *rarest = (Tuple){.hash = hash};
    memcpy(key_of(s, rarest), assumptions, s->key_size);
    return note_latest(s, rarest);
}

static Tuple *count_launch(Specialiser *s, Assumptions *assumptions) {
    Tuple *tuple = find_tuple(s, assumptions);
    if ((!tuple || tuple->stage == TUPLE_COLD) && s->variant_count >= MAX_VARIANTS - RESERVED_VARIANTS) {
        assume_no_values(assumptions, s);
        tuple = find_tuple(s, assumptions);
    }
    if (tuple && tuple->count < HOT) tuple->count++;
    return tuple;
}

static Variant *candidate_for(Specialiser *s, const Assumptions *assumptions, int candidate, bool waits) {
    Assumptions wanted;
    memcpy(&wanted, assumptions, s->key_size);
    return assume_candidate(&wanted, s->kernel, candidate) ? variant_for(s, &wanted, waits) : NULL;
}

// With no timing to come, a candidate is needed only where those that are preferred will not do.
static void ready_eagerly(Specialiser *s, Tuple *tuple, const Assumptions *assumptions, const Launch *launch) {
    if (tuple->stage == TUPLE_COLD) verdict_recall(s, tuple, assumptions);
    for (int candidate = CANDIDATES - 1; candidate > GENERAL; candidate--) {
        Variant **variant = &tuple->variants[candidate];
        if (tuple->is_dropped[candidate]) continue;
        if (!*variant) *variant = candidate_for(s, assumptions, candidate, true);
        if (*variant && variant_settle(s, *variant, true) && variant_suits(*variant, launch)) break;
    }
    if (tuple->stage == TUPLE_COLD) tuple->stage = TUPLE_COMPILING;
}

static void ask_for_all(Specialiser *s, Tuple *tuple, const Assumptions *assumptions, bool waits) {
    if (tuple->stage == TUPLE_COLD && s->mode != KJIT_SPECIALIZE_VERIFY) verdict_recall(s, tuple, assumptions);
    for (int candidate = CANDIDATES - 1; candidate > GENERAL; candidate--)
        if (!tuple->variants[candidate] && !tuple->is_dropped[candidate])
            tuple->variants[candidate] = candidate_for(s, assumptions, candidate, waits);
    if (tuple->stage == TUPLE_COLD) tuple->stage = TUPLE_COMPILING;
}

static void load_all(Specialiser *s, Tuple *tuple, bool waits) {
    bool is_ready = true;
    for (int candidate = CANDIDATES - 1; candidate > GENERAL; candidate--)
        is_ready &= !tuple->variants[candidate] || variant_settle(s, tuple->variants[candidate], waits);
    if (is_ready && tuple->stage == TUPLE_COMPILING) tuple->stage = tuple->has_verdict ? TUPLE_SETTLED : TUPLE_TIMING;
}

static bool is_waiting_for_compiler(const Tuple *tuple) {
    bool waits = false;
    for (int candidate = GENERAL + 1; candidate < CANDIDATES; candidate++) {
        const Variant *variant = tuple->variants[candidate];
        if (variant && !variant->is_settled && variant->job->is_done) return false;
        waits |= variant && !variant->is_settled;
    }
    return waits;
}

static Variant *best_variant(const Tuple *tuple, const Launch *launch) {
    for (int candidate = CANDIDATES - 1; tuple && candidate > GENERAL; candidate--)
        if (!tuple->is_dropped[candidate] && variant_suits(tuple->variants[candidate], launch))
            return tuple->variants[candidate];
    return NULL;
}

// Tells the compiler's queue what the wait costs. Returns whether that included the launch.
static bool press_for_variants(Specialiser *s, Tuple *tuple, const Assumptions *assumptions, Launch *launch,
                               kjit_status *status) {
    Device *device = s->kernel->device;
    bool has_launched = false;
    int saved;
    if (tuple->waiting_ms == 0 && !tuple->has_verdict &&
        device->operations->aside_begin(device, launch->stream, &saved)) {
        has_launched = trial_estimate(s, tuple, assumptions, launch, status);
        device->operations->aside_end(device, saved);
    }
    float ms = tuple->waiting_ms > 0 ? tuple->waiting_ms : SHORTEST_LAUNCH_MS;
    for (int candidate = CANDIDATES - 1; candidate > GENERAL; candidate--) {
        const Variant *variant = tuple->variants[candidate];
        if (variant && !variant->is_settled) background_want(s->kernel->module->context->background, variant->job, ms);
    }
    return has_launched;
}

// Has a hot tuple's raw pointers surveyed. Variants for those that only seem to overlap would be wasted, so they wait.
// The tuple that a survey then leads to is hot at once.
static bool is_due_for_variants(Specialiser *s, Tuple *tuple, const Assumptions *assumptions, const kjit_arg *args) {
    uint64_t raw = raw_rivals(s->kernel, args);
    bool is_hot = tuple->stage != TUPLE_COLD || tuple->count == HOT || s->always_bound ||
                  (raw && surveyed_footprints(s, assumptions));
    tuple->awaits_survey = is_hot && raw && survey_ask(s, assumptions, false) && assumes_overlap(assumptions, raw);
    return is_hot && !tuple->awaits_survey;
}

// Does what the tuple is due for. Returns whether that included the launch.
static bool advance(Specialiser *s, Tuple *tuple, const Assumptions *assumptions, Launch *launch, const kjit_arg *args,
                    bool is_eager, kjit_status *status) {
    Device *device = s->kernel->device;
    bool is_due = !is_eager && is_due_for_variants(s, tuple, assumptions, args);
    if (is_eager ? best_variant(tuple, launch) != NULL : tuple->stage == TUPLE_SETTLED) return false;
    if (!is_eager && tuple->stage == TUPLE_COLD) {
        if (is_due) ask_for_all(s, tuple, assumptions, false);
        return false;
    }
    if (!is_eager && tuple->stage == TUPLE_COMPILING && press_for_variants(s, tuple, assumptions, launch, status))
        return true;
    int saved;
    if ((!is_eager && is_waiting_for_compiler(tuple)) ||
        !device->operations->aside_begin(device, launch->stream, &saved))
        return false;
    if (is_eager) ready_eagerly(s, tuple, assumptions, launch);
    if (!is_eager && tuple->stage == TUPLE_COMPILING &&
        streams_allow_loading(s->kernel->module->context, launch->owner))
        load_all(s, tuple, false);
    bool has_launched =
        !is_eager && tuple->stage == TUPLE_TIMING && trial_advance(s, tuple, assumptions, launch, status);
    device->operations->aside_end(device, saved);
    return has_launched;
}

static uint64_t word_at(const void *key, size_t offset) {
    uint64_t word;
    memcpy(&word, (const char *)key + offset, sizeof word);
    return word;
}

static _Atomic(Tuple *) *shortcut_for(Specialiser *s, const Assumptions *revealed) {
    uint64_t hash = 0;
    for (size_t at = 0; at < s->key_size; at += sizeof hash) hash = 31 * hash + word_at(revealed, at);
    return &s->shortcuts[hash * 0x9e3779b97f4a7c15u >> (64 - SHORTCUT_BITS)];
}

static bool has_key(const Specialiser *s, const Tuple *tuple, const Assumptions *assumptions) {
    const void *key = key_of(s, tuple);
    uint64_t difference = 0;
    for (size_t at = 0; at < s->key_size; at += sizeof difference)
        difference |= word_at(key, at) ^ word_at(assumptions, at);
    return !difference;
}

// Kept out of line, so that a shortcut touches little code.
__attribute__((noinline)) static kjit_status choose_and_launch(Specialiser *s, Launch *launch, const kjit_arg *args,
                                                               const Assumptions *revealed, bool is_eager) {
    Assumptions assumptions;
    kjit_status status = KJIT_OK;
    memcpy(&assumptions, revealed, s->key_size);
    pthread_mutex_lock(&s->lock);
    s->launches++;
    assume_what_recurs(&assumptions, s, false);
    if (is_eager) assume_after_survey(&assumptions, s, launch, args);
    Tuple *tuple = count_launch(s, &assumptions);
    bool has_launched = tuple && advance(s, tuple, &assumptions, launch, args, is_eager, &status);
    Variant *variant = has_launched ? NULL : best_variant(tuple, launch);
    if (variant) variant->launches++;
    // What suits a cooperative launch depends on its shared size too, which no key holds.
    if (tuple && tuple->stage == TUPLE_SETTLED && !tuple->awaits_survey && !has_launched && !launch->cooperative &&
        has_key(s, tuple, revealed)) {
        if (!tuple->has_had_shortcut) tuple->chosen = variant, tuple->has_had_shortcut = true;
        atomic_store_explicit(shortcut_for(s, revealed), tuple, memory_order_release);
    }
    pthread_mutex_unlock(&s->lock);
    return has_launched ? status : variant_launch(s, variant, launch);
}

ON_EVERY_LAUNCH kjit_status specialiser_choose(Specialiser *s, Launch *launch, const kjit_arg *args, bool is_eager) {
    Assumptions revealed;
    assume_everything(&revealed, s->kernel, launch, args, &s->kernel->device->info);
    Tuple *tuple = is_eager ? NULL : atomic_load_explicit(shortcut_for(s, &revealed), memory_order_acquire);
    if (!tuple || !has_key(s, tuple, &revealed)) return choose_and_launch(s, launch, args, &revealed, is_eager);
    atomic_fetch_add_explicit(&note_latest(s, tuple)->repeats, 1, memory_order_relaxed);
    return variant_launch(s, tuple->chosen, launch);
}

ON_EVERY_LAUNCH kjit_status specialiser_launch(Specialiser *s, Launch *launch, const kjit_arg *args) {
    kjit_specialize mode = atomic_load_explicit(&s->mode, memory_order_relaxed);
    if (mode == KJIT_SPECIALIZE_OFF ||
        (mode == KJIT_SPECIALIZE_AUTO && s->kernel->device->info.kind == KJIT_DEVICE_CPU))
        return variant_launch(s, NULL, launch);
    if (mode == KJIT_SPECIALIZE_VERIFY) return verify_and_launch(s, launch, args);
    return specialiser_choose(s, launch, args, mode == KJIT_SPECIALIZE_EAGER);
}

// The caller holds the lock, and is in an aside.
static Tuple *load_for(Specialiser *s, const Launch *launch, const kjit_arg *args, bool insists) {
    Assumptions assumptions;
    assume_everything(&assumptions, s->kernel, launch, args, &s->kernel->device->info);
    assume_what_recurs(&assumptions, s, insists);
    assume_after_survey(&assumptions, s, launch, args);
    Tuple *tuple = count_launch(s, &assumptions);
    if (!tuple) return NULL;
    ask_for_all(s, tuple, &assumptions, true);
    load_all(s, tuple, true);
    return tuple;
}

kjit_status specialiser_prepare(Specialiser *s, const Launch *launch, const kjit_arg *args) {
    Device *device = s->kernel->device;
    int saved;
    if (s->mode == KJIT_SPECIALIZE_OFF) return KJIT_OK;
    if (!device->operations->aside_begin(device, launch->stream, &saved))
        return FAIL(KJIT_ERROR_ARGUMENT,
                    "%s: a variant cannot be loaded while a graph is being captured; prepare it before", launch->name);
    pthread_mutex_lock(&s->lock);
    load_for(s, launch, args, true);
    pthread_mutex_unlock(&s->lock);
    device->operations->aside_end(device, saved);
    return KJIT_OK;
}

void specialiser_candidates(Specialiser *s, const Launch *launch, const kjit_arg *args, Variant *variants[CANDIDATES]) {
    pthread_mutex_lock(&s->lock);
    s->launches++;
    const Tuple *tuple = load_for(s, launch, args, false);
    for (int candidate = GENERAL + 1; candidate < CANDIDATES; candidate++)
        variants[candidate] =
            tuple && variant_suits(tuple->variants[candidate], launch) ? tuple->variants[candidate] : NULL;
    pthread_mutex_unlock(&s->lock);
}
