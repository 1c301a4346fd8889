// Finds data races, and reads of shared memory that nothing has written.
//
// One clock ticks at each synchronisation. Every word remembers a few accesses, with who made them and when. An old
// access is ordered before a new one if a barrier that both threads were in came between, or if a fence published it
// and the new thread has since read, atomically, something written later than it. That last rule does not ask which
// flag was read, so it can miss a race among several flags, but it reports no correct program.
#include "runtime/device/cpu/machine.h"

#include <inttypes.h>
#include <stdlib.h>

enum { PAGE_CELLS = 1024, WORD_SHIFT = 2 };
// Reads and atomics keep two accesses a cell: the latest, and one by a thread that is not ordered before it.
enum { WRITE_HISTORY, READ_HISTORY, ATOMIC_HISTORY, HISTORY_COUNT };
enum { IN_BLOCK, IN_GRID, FENCE_SCOPE_COUNT };

typedef struct {
    uint32_t time; // 0 for no access
    uint32_t block;
    uint32_t thread : 10, op : 21, is_atomic : 1;
} Access;

struct Shadow {
    uint64_t size;
    unsigned shift; // cells are words until something smaller is accessed
    Access **pages[HISTORY_COUNT];
};

typedef struct BlockHistory {
    uint32_t barrier;
    uint32_t *acquired;               // by thread
    uint32_t (*warp_barriers)[LANES]; // by thread and by the other's lane
    Shadow *shared;                   // by object
} BlockHistory;

typedef struct {
    uint32_t whole_block[FENCE_SCOPE_COUNT];
    uint32_t threads[][FENCE_SCOPE_COUNT];
} Published;

struct Checker {
    Arena arena;
    uint32_t clock, grid_barrier;
    Map published; // by block
    Map warned;    // by op
    size_t region_count;
    Shadow global[];
};

static void *zeroed(CpuWorker *worker, size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) worker_run_out(worker);
    return memory;
}

static size_t page_count(const Shadow *shadow) { return (shadow->size >> shadow->shift) / PAGE_CELLS + 1; }
static size_t slots_of(int history) { return history == WRITE_HISTORY ? 1 : 2; }

static void shadow_clear(Shadow *shadow) {
    for (int history = 0; history < HISTORY_COUNT; history++) {
        for (size_t page = 0; shadow->pages[history] && page < page_count(shadow); page++)
            free(shadow->pages[history][page]);
        free(shadow->pages[history]);
    }
    *shadow = (Shadow){0};
}

static Access *find_cell(const Shadow *shadow, int history, uint64_t cell) {
    Access *page = shadow->pages[history] ? shadow->pages[history][cell / PAGE_CELLS] : NULL;
    return page ? page + cell % PAGE_CELLS * slots_of(history) : NULL;
}

static Access *make_cell(CpuWorker *worker, Shadow *shadow, int history, uint64_t cell) {
    if (!shadow->pages[history]) shadow->pages[history] = zeroed(worker, page_count(shadow), sizeof(Access *));
    Access **page = &shadow->pages[history][cell / PAGE_CELLS];
    if (!*page) *page = zeroed(worker, PAGE_CELLS * slots_of(history), sizeof(Access));
    return *page + cell % PAGE_CELLS * slots_of(history);
}

static void split_into_bytes(CpuWorker *worker, Shadow *shadow) {
    Shadow bytes = {.size = shadow->size};
    for (int history = 0; history < HISTORY_COUNT; history++)
        for (uint64_t at = 0; shadow->pages[history] && at < shadow->size; at++) {
            const Access *word = find_cell(shadow, history, at >> WORD_SHIFT);
            if (word && word->time)
                memcpy(make_cell(worker, &bytes, history, at), word, slots_of(history) * sizeof *word);
        }
    shadow_clear(shadow);
    *shadow = bytes;
}

Checker *checker_new(const Run *run, jmp_buf *out_of_memory) {
    size_t regions = run->program->heap->count;
    Checker *checker = calloc(1, sizeof *checker + regions * sizeof(Shadow));
    if (checker) checker->arena.out_of_memory = out_of_memory, checker->clock = 1, checker->region_count = regions;
    return checker;
}

void checker_free(Checker *checker) {
    if (!checker) return;
    for (size_t i = 0; i < checker->region_count; i++) shadow_clear(&checker->global[i]);
    arena_free(&checker->arena);
    free(checker);
}

void checker_block_free(Block *block) {
    BlockHistory *history = block->history;
    if (!history) return;
    for (uint32_t i = 0; history->shared && i < run_of(block->warps)->program->shared.count; i++)
        shadow_clear(&history->shared[i]);
    free(history->shared);
    free(history->acquired);
    free(history->warp_barriers);
    free(history);
    block->history = NULL;
}

void checker_block_start(Block *block) {
    CpuWorker *worker = block->warps->worker;
    size_t threads = (size_t)block->warp_count * LANES;
    checker_block_free(block);
    block->history = zeroed(worker, 1, sizeof(BlockHistory));
    block->history->acquired = zeroed(worker, threads, sizeof(uint32_t));
    block->history->warp_barriers = zeroed(worker, threads, sizeof(uint32_t[LANES]));
    block->history->shared = zeroed(worker, worker->run->program->shared.count, sizeof(Shadow));
}

static void raise_to(uint32_t *time, uint32_t later) { *time = later > *time ? later : *time; }

static unsigned number_of(Thread thread) { return thread.warp->number * LANES + thread.lane; }

void checker_warp_barrier(Warp *warp, uint32_t lanes) {
    BlockHistory *history = warp->block->history;
    uint32_t now = ++run_of(warp)->checker->clock, known[LANES] = {0}, acquired = 0, first = warp->number * LANES;
    EACH_LANE (lane, lanes) {
        for (unsigned other = 0; other < LANES; other++)
            raise_to(&known[other], lanes >> other & 1 ? now : history->warp_barriers[first + lane][other]);
        raise_to(&acquired, history->acquired[first + lane]);
    }
    EACH_LANE (lane, lanes) {
        memcpy(history->warp_barriers[first + lane], known, sizeof known);
        history->acquired[first + lane] = acquired;
    }
}

void checker_block_barrier(Block *block) {
    uint32_t acquired = 0;
    block->history->barrier = ++run_of(block->warps)->checker->clock;
    for (unsigned i = 0; i < block->warp_count * LANES; i++) raise_to(&acquired, block->history->acquired[i]);
    for (unsigned i = 0; i < block->warp_count * LANES; i++) block->history->acquired[i] = acquired;
}

void checker_grid_barrier(Run *run) { run->checker->grid_barrier = ++run->checker->clock; }

void checker_fence(Thread thread, bool reaches_grid) {
    const Block *block = thread.warp->block;
    Checker *checker = run_of(thread.warp)->checker;
    uint32_t key = (uint32_t)block->number, now = ++checker->clock, first = thread.warp->number * LANES;
    Published *published = map_get(&checker->published, KEY_OF(key));
    if (!published) {
        published = arena_alloc(&checker->arena,
                                sizeof *published + (size_t)block->warp_count * LANES * sizeof published->threads[0]);
        map_put(&checker->arena, &checker->published, KEY_OF(key), published);
    }
    for (int scope = IN_BLOCK; scope <= (reaches_grid ? IN_GRID : IN_BLOCK); scope++) {
        published->whole_block[scope] = block->history->barrier;
        for (unsigned lane = 0; lane < LANES; lane++)
            raise_to(&published->threads[first + lane][scope],
                     lane == thread.lane ? now : block->history->warp_barriers[number_of(thread)][lane]);
    }
}

static bool is_ordered(Thread thread, Access old) {
    const Block *block = thread.warp->block;
    const Checker *checker = run_of(thread.warp)->checker;
    unsigned me = number_of(thread);
    bool same_block = old.block == (uint32_t)block->number;
    if (!old.time || old.time < checker->grid_barrier) return true;
    if (same_block && (old.thread == me || old.time < block->history->barrier)) return true;
    if (same_block && old.thread / LANES == thread.warp->number &&
        old.time < block->history->warp_barriers[me][old.thread % LANES])
        return true;
    const Published *published =
        old.time < block->history->acquired[me] ? map_get(&checker->published, KEY_OF(old.block)) : NULL;
    int scope = same_block ? IN_BLOCK : IN_GRID;
    return published && (old.time < published->whole_block[scope] || old.time < published->threads[old.thread][scope]);
}

typedef struct {
    Thread thread;
    const Window *window;
    uint64_t offset;
    AccessKind kind;
    bool keeps_value;
} Event;

static void report_race(const Event *event, Access old, bool old_writes) {
    Thread thread = event->thread;
    const Run *run = run_of(thread.warp);
    bool is_harmless = event->keeps_value && old_writes && !old.is_atomic;
    if (is_harmless && map_get(&run->checker->warned, KEY_OF(thread.op))) return;
    if (is_harmless) map_put(&run->checker->arena, &run->checker->warned, KEY_OF(thread.op), run);
    Buffer text = report_begin(thread);
    buffer_printf(&text, "%s on byte %" PRIu64 " of ", is_harmless ? "stores of the same value race" : "data race",
                  event->offset);
    describe_window(thread, event->window, &text);
    buffer_printf(&text, ": nothing orders this %s after the %s at ", event->kind & WRITES ? "write" : "read",
                  old_writes ? "write" : "read");
    describe_site(run, &run->program->code.items[old.op], &text);
    buffer_text(&text, " by ");
    describe_thread(run, old.block, old.thread, &text);
    if (is_harmless)
        report_warn(thread, &text);
    else
        report_fail(thread, &text);
}

// Returns whether the cell was ever written.
static bool check_cell(const Event *event, const Shadow *shadow, uint64_t cell) {
    bool was_written = false;
    for (int history = 0; history < HISTORY_COUNT; history++) {
        const Access *slots = history != READ_HISTORY || event->kind & WRITES ? find_cell(shadow, history, cell) : NULL;
        for (size_t i = 0; slots && i < slots_of(history) && slots[i].time; i++) {
            was_written |= history != READ_HISTORY;
            if (slots[i].is_atomic && event->kind & IS_ATOMIC) {
                if (history == ATOMIC_HISTORY && event->kind & READS)
                    raise_to(&event->thread.warp->block->history->acquired[number_of(event->thread)], slots[i].time);
            } else if (!is_ordered(event->thread, slots[i])) {
                report_race(event, slots[i], history != READ_HISTORY);
            }
        }
    }
    return was_written;
}

static void remember(Thread thread, Access *slots, size_t count, Access access) {
    // Of two unordered accesses, one from another block stays a rival for longer.
    bool keeps_second = count == 2 && slots[1].block != access.block && !is_ordered(thread, slots[1]);
    if (count == 2 && !keeps_second && !is_ordered(thread, slots[0])) slots[1] = slots[0];
    slots[0] = access;
}

void checker_access(Thread thread, const Window *window, uint64_t offset, uint64_t size, AccessKind kind,
                    bool keeps_value) {
    const Run *run = run_of(thread.warp);
    Shadow *shadow = window->region ? &run->checker->global[window->region - run->program->heap->regions]
                                    : &thread.warp->block->history->shared[window->object];
    if (!shadow->size) *shadow = (Shadow){.size = window->size, .shift = WORD_SHIFT};
    if ((offset | size) % (1u << shadow->shift)) split_into_bytes(thread.warp->worker, shadow);
    int history = !(kind & WRITES) ? READ_HISTORY : kind & IS_ATOMIC ? ATOMIC_HISTORY : WRITE_HISTORY;
    if (history == ATOMIC_HISTORY) run->checker->clock++;
    Access access = {run->checker->clock, (uint32_t)thread.warp->block->number, number_of(thread),
                     (uint32_t)(thread.op - run->program->code.items), (kind & IS_ATOMIC) != 0};
    uint64_t unset = 0, cells = size >> shadow->shift;
    for (uint64_t cell = offset >> shadow->shift, left = cells; left; cell++, left--) {
        unset += !check_cell(&(Event){thread, window, cell << shadow->shift, kind, keeps_value}, shadow, cell);
        remember(thread, make_cell(thread.warp->worker, shadow, history, cell), slots_of(history), access);
    }
    bool reads_unset = kind & READS && (kind == ACCESS_COPY_READ ? unset == cells : unset && !(kind & MAY_BE_UNSET));
    if (window->tag != TAG_SHARED || !reads_unset) return;
    Buffer text = report_begin(thread);
    buffer_printf(&text, "read of uninitialised memory at byte %" PRIu64 " of ", offset);
    describe_window(thread, window, &text);
    buffer_text(&text, "; if another thread is to write it, a barrier is missing and the two race");
    report_fail(thread, &text);
}
