// Finds data races, and reads of shared memory that nothing has written.
#include "runtime/device/cpu/checker/checker.h"

#include <inttypes.h>

Checker *checker_new(const Run *run, jmp_buf *out_of_memory) {
    size_t regions = run->program->heap->count;
    Checker *checker = calloc(1, sizeof *checker + regions * sizeof(Shadow));
    if (!checker) return NULL;
    checker->arena.out_of_memory = out_of_memory;
    checker->clock = 1;
    checker->has_fences = run->kernel->function->effects & EFFECT_FENCE;
    checker->has_warp_barriers = run->kernel->function->effects & EFFECT_WARP;
    // An access keeps 32 bits of its block's number.
    uint64_t blocks = run->block_count < UINT32_MAX ? run->block_count : UINT32_MAX;
    checker->clocks = clocks_for(&checker->arena, blocks * (run->block_threads + 1));
    checker->region_count = regions;
    return checker;
}

void checker_free(Checker *checker) {
    if (!checker) return;
    for (size_t i = 0; i < checker->region_count; i++) shadow_clear(checker, &checker->global[i]);
    arena_free(&checker->arena);
    free(checker);
}

void checker_block_free(Block *block) {
    BlockHistory *history = block->history;
    if (!history) return;
    const Run *run = run_of(block->warps);
    for (uint32_t i = 0; history->shared && i < run->program->shared.count; i++)
        shadow_clear(run->checker, &history->shared[i]);
    phases_forget_block(block);
    ordering_forget_block(block);
    free(history->shared);
    free(history->warp_barriers);
    free(history);
    block->history = NULL;
}

void checker_block_start(Block *block) {
    CpuWorker *worker = block->warps->worker;
    checker_block_free(block);
    block->history = zeroed(worker, 1, sizeof(BlockHistory));
    block->history->arena.out_of_memory = &worker->abandon;
    block->history->warp_barriers = zeroed(worker, (size_t)block->warp_count * LANES, sizeof(uint32_t[LANES]));
    block->history->shared = zeroed(worker, worker->run->program->shared.count, sizeof(Shadow));
}

static Strength strength_of(AccessKind kind) {
    if (!(kind & IS_ATOMIC)) return PLAIN_ACCESS;
    if (kind & IS_VOLATILE) return VOLATILE_ACCESS;
    return kind & IS_BLOCK_SCOPED ? ATOMIC_IN_BLOCK : kind & IS_CLUSTER_SCOPED ? ATOMIC_IN_CLUSTER : ATOMIC_IN_GRID;
}

Access access_by(Thread thread, AccessKind kind) {
    const Run *run = run_of(thread.warp);
    return (Access){.time = run->checker->clock,
                    .block = (uint32_t)thread.warp->block->number,
                    .lanes = 1u << thread.lane,
                    .warp = thread.warp->number,
                    .op = (uint32_t)(thread.op - run->program->code.items),
                    .strength = strength_of(kind),
                    .writes = (kind & WRITES) != 0};
}

// An access to one of the cells that an event touches.
typedef struct {
    const Event *event;
    const Access *access;
    uint64_t offset;
    bool is_flag;     // some thread tests what it reads there
    bool was_written; // before this
    uint32_t observed_until;
    const Access *volatile_rival;
    uint32_t rival_lanes;
} Probe;

// PTX calls such accesses morally strong. They never race.
static bool are_atomic_together(const Run *run, const Access *a, const Access *b) {
    Strength weaker = a->strength < b->strength ? a->strength : b->strength;
    if (weaker == ATOMIC_IN_CLUSTER) return are_in_one_cluster(run, a->block, b->block);
    return weaker == ATOMIC_IN_BLOCK ? a->block == b->block : weaker != PLAIN_ACCESS;
}

// Atomic and volatile accesses pass the cache that an acquire would clear, and CUDA's own guide counts on that after a
// flag. A lock is held to the rule.
static bool needs_no_acquire(const Probe *probe, const Access *old, uint32_t lanes) {
    Thread thread = probe->event->thread;
    return old->strength != PLAIN_ACCESS && probe->access->strength != PLAIN_ACCESS && !holds_lock(thread) &&
           lacks_only_acquire(thread, old, lanes);
}

static RaceKind kind_of_race(const Probe *probe, const Access *old, uint32_t lanes) {
    const Event *event = probe->event;
    if (lacks_only_acquire(event->thread, old, lanes)) return RACE_WITHOUT_ACQUIRE;
    if (old->strength != PLAIN_ACCESS && probe->access->strength != PLAIN_ACCESS) return RACE_OF_SCOPES;
    return event->keeps_value && old->writes && old->strength == PLAIN_ACCESS ? RACE_OF_EQUAL_STORES : RACE;
}

static void check_pair(Probe *probe, const Access *old) {
    const Event *event = probe->event;
    const Access *access = probe->access;
    probe->was_written |= old->writes;
    if (access->strength != PLAIN_ACCESS) probe->is_flag |= tests_flag(run_of(event->thread.warp), old);
    if (!old->writes && !access->writes) return;
    if (old->writes && old->strength != PLAIN_ACCESS && old->time < probe->observed_until) return;
    bool is_strong = are_atomic_together(run_of(event->thread.warp), old, access);
    if (is_strong && old->strength != VOLATILE_ACCESS && access->strength != VOLATILE_ACCESS) return;
    uint32_t lanes = unordered_lanes(event->thread, old);
    if (!lanes && checker_of(event->thread)->has_fences && !probe->is_flag &&
        was_made_before_acquiring(event->thread, old))
        report_race(event, probe->offset, RACE_IN_OTHER_ORDER, old, old->lanes);
    if (!lanes || needs_no_acquire(probe, old, lanes)) return;
    if (!is_strong) return report_race(event, probe->offset, kind_of_race(probe, old, lanes), old, lanes);
    probe->volatile_rival = old;
    probe->rival_lanes = lanes;
}

// With any of the list from this entry on.
static bool may_race_with(const Probe *probe, const Overflow *entry) {
    const Access *access = probe->access;
    if (!access->writes && !entry->has_writes) return false;
    return entry->has_plain || (access->strength != ATOMIC_IN_GRID && !probe->is_flag);
}

// A thread that has tested the word has observed the atomic writes that led to its value, with or without a fence. It
// may then read the word or reset it, as the last block does with its counter.
static uint32_t time_observed(const Probe *probe, const Shadow *shadow, uint64_t cell) {
    Thread thread = probe->event->thread;
    const Run *run = run_of(thread.warp);
    uint32_t latest = 0;
    for (int history = READ_HISTORY; history <= ATOMIC_HISTORY; history++) {
        const Access *slots = shadow_find(shadow, history, cell);
        for (size_t i = 0; slots && i < slots_of(history) && slots[i].time; i++) {
            bool reads = run->program->code.items[slots[i].op].result > 0;
            if (!reads || !tests_flag(run, &slots[i]) || unordered_lanes(thread, &slots[i]) == slots[i].lanes) continue;
            if (slots[i].time > latest) latest = slots[i].time;
        }
    }
    return latest;
}

static void check_cell(Probe *probe, const Shadow *shadow, uint64_t cell) {
    const Event *event = probe->event;
    Checker *checker = checker_of(event->thread);
    bool is_plain_read = !probe->access->writes && probe->access->strength == PLAIN_ACCESS;
    const Access *atomics = shadow_find(shadow, ATOMIC_HISTORY, cell);
    if (probe->access->strength == PLAIN_ACCESS && atomics && atomics->time)
        probe->observed_until = time_observed(probe, shadow, cell);
    for (int history = 0; history < HISTORY_COUNT; history++) {
        const Access *slots = history == READ_HISTORY && is_plain_read ? NULL : shadow_find(shadow, history, cell);
        for (size_t i = 0; slots && i < slots_of(history) && slots[i].time; i++) check_pair(probe, &slots[i]);
    }
    const uint32_t *first = shadow_find(shadow, OVERFLOW_PAGES, cell);
    for (uint32_t number = first ? *first : 0; number && may_race_with(probe, &checker->overflow.items[number - 1]);
         number = checker->overflow.items[number - 1].next)
        check_pair(probe, &checker->overflow.items[number - 1].access);
    if (probe->is_flag)
        report_flag(checker, unique_address(event->window, probe->offset));
    else if (probe->volatile_rival)
        report_race(event, probe->offset, RACE_OF_VOLATILES, probe->volatile_rival, probe->rival_lanes);
}

static _Noreturn void report_unset(const Event *event) {
    Buffer text = report_begin(event->thread);
    buffer_printf(&text, "read of uninitialised memory at byte %" PRIu64 " of ", event->offset);
    describe_window(event->thread, event->window, &text);
    buffer_text(&text, "; if another thread is to write it, a barrier is missing and the two race");
    report_fail(event->thread, &text);
}

// A barrier does not help, since nothing brings the texture cache up to date until the next launch.
static _Noreturn void report_stale(const Event *event) {
    Buffer text = report_begin(event->thread);
    buffer_printf(&text, "read of byte %" PRIu64 " of ", event->offset);
    describe_window(event->thread, event->window, &text);
    buffer_text(&text, " through the texture cache, which may not show what this launch has written there");
    report_fail(event->thread, &text);
}

void checker_access(Thread thread, const Window *window, uint64_t offset, uint64_t size, AccessKind kind,
                    bool keeps_value) {
    const Run *run = run_of(thread.warp);
    const Event event = {thread, window, offset, size, kind, keeps_value};
    Shadow *shadow = shadow_for(&event);
    int history = !(kind & WRITES) ? READ_HISTORY : kind & IS_ATOMIC ? ATOMIC_HISTORY : WRITE_HISTORY;
    // A test of a flag must be told from the writes before it and after it.
    run->checker->clock += kind & IS_ATOMIC && thread.op->is_tested;
    run->checker->access_count++;
    const Access access = access_by(thread, kind);
    if (window->owner && window->owner->history->transits.count) transit_check_access(&event);
    if (window->owner && window->owner != thread.warp->block) visitors_note(&event, access);
    uint64_t unset = 0, cells = size >> shadow->shift;
    for (uint64_t cell = offset >> shadow->shift, left = cells; left; cell++, left--) {
        Probe probe = {&event, &access, cell << shadow->shift, .is_flag = tests_flag(run, &access)};
        check_cell(&probe, shadow, cell);
        if (kind & IS_FETCH && probe.was_written) report_stale(&event);
        unset += !probe.was_written;
        if (history == WRITE_HISTORY) shadow_forget_overflow(run->checker, shadow, cell);
        shadow_remember(thread, shadow, history, cell, access);
    }
    if (kind & IS_ATOMIC && run->checker->has_fences) ordering_note_access(&event);
    bool reads_unset = kind & READS && (kind == ACCESS_COPY_READ ? unset == cells : unset && !(kind & MAY_BE_UNSET));
    if (window->tag == TAG_SHARED && reads_unset) report_unset(&event);
}
