// The accesses that each word of memory remembers.
#include "runtime/device/cpu/checker/checker.h"

enum { PAGE_CELLS = 1024, WORD_SHIFT = 2, LONGEST_OVERFLOW = 256 };

static size_t page_count(const Shadow *shadow) { return (shadow->size >> shadow->shift) / PAGE_CELLS + 1; }
static size_t cell_bytes(int kind) {
    return kind == OVERFLOW_PAGES ? sizeof(uint32_t) : slots_of(kind) * sizeof(Access);
}

void *shadow_find(const Shadow *shadow, int kind, uint64_t cell) {
    char *page = shadow->pages[kind] ? shadow->pages[kind][cell / PAGE_CELLS] : NULL;
    return page ? page + cell % PAGE_CELLS * cell_bytes(kind) : NULL;
}

static void *make_cell(CpuWorker *worker, Shadow *shadow, int kind, uint64_t cell) {
    if (!shadow->pages[kind]) shadow->pages[kind] = (void **)zeroed(worker, page_count(shadow), sizeof(void *));
    void **page = &shadow->pages[kind][cell / PAGE_CELLS];
    if (!*page) {
        *page = zeroed(worker, PAGE_CELLS, cell_bytes(kind));
        worker->run->checker->cell_count += kind == OVERFLOW_PAGES ? 0 : PAGE_CELLS;
    }
    return (char *)*page + cell % PAGE_CELLS * cell_bytes(kind);
}

void shadow_forget_overflow(Checker *checker, Shadow *shadow, uint64_t cell) {
    uint32_t *first = shadow_find(shadow, OVERFLOW_PAGES, cell);
    while (first && *first) {
        uint32_t number = *first;
        *first = checker->overflow.items[number - 1].next;
        checker->overflow.items[number - 1].next = checker->spare_overflow;
        checker->spare_overflow = number;
    }
}

void shadow_clear(Checker *checker, Shadow *shadow) {
    for (size_t page = 0; shadow->pages[OVERFLOW_PAGES] && page < page_count(shadow); page++)
        for (uint64_t i = 0; shadow->pages[OVERFLOW_PAGES][page] && i < PAGE_CELLS; i++)
            shadow_forget_overflow(checker, shadow, page * PAGE_CELLS + i);
    for (int kind = 0; kind < PAGE_KINDS; kind++) {
        for (size_t page = 0; shadow->pages[kind] && page < page_count(shadow); page++) {
            checker->cell_count -= kind != OVERFLOW_PAGES && shadow->pages[kind][page] ? PAGE_CELLS : 0;
            free(shadow->pages[kind][page]);
        }
        free((void *)shadow->pages[kind]);
    }
    *shadow = (Shadow){0};
}

static void split_into_bytes(CpuWorker *worker, Shadow *shadow) {
    Shadow bytes = {.size = shadow->size};
    for (int history = 0; history < HISTORY_COUNT; history++)
        for (uint64_t at = 0; shadow->pages[history] && at < shadow->size; at++) {
            const Access *word = shadow_find(shadow, history, at >> WORD_SHIFT);
            if (word && word->time) memcpy(make_cell(worker, &bytes, history, at), word, cell_bytes(history));
        }
    shadow_clear(worker->run->checker, shadow);
    *shadow = bytes;
}

Shadow *shadow_for(const Event *event) {
    const Run *run = run_of(event->thread.warp);
    const Window *window = event->window;
    Shadow *shadow = window->region ? &run->checker->global[window->region - run->program->heap->regions]
                                    : &window->owner->history->shared[window->object];
    if (!shadow->size) *shadow = (Shadow){.size = window->size, .shift = WORD_SHIFT};
    if ((event->offset | event->size) % (1u << shadow->shift)) split_into_bytes(event->thread.warp->worker, shadow);
    return shadow;
}

// The lists may take about a third as much memory as the cells.
static void add_overflow(Thread thread, Shadow *shadow, uint64_t cell, Access access) {
    Checker *checker = checker_of(thread);
    if (!checker->spare_overflow && checker->overflow.count >= checker->cell_count / 4 + LONGEST_OVERFLOW) return;
    uint32_t *first = make_cell(thread.warp->worker, shadow, OVERFLOW_PAGES, cell);
    Overflow rest = *first ? checker->overflow.items[*first - 1] : (Overflow){0};
    Overflow entry = {access, *first, (uint16_t)(rest.length + 1), rest.has_writes || access.writes,
                      rest.has_plain || access.strength == PLAIN_ACCESS};
    if (entry.length > LONGEST_OVERFLOW) return;
    if (!checker->spare_overflow) {
        LIST_ADD(&checker->arena, checker->overflow, (Overflow){0});
        checker->spare_overflow = checker->overflow.count;
    }
    *first = checker->spare_overflow;
    checker->spare_overflow = checker->overflow.items[*first - 1].next;
    checker->overflow.items[*first - 1] = entry;
}

// Zero if whatever would race with the old access would race with the new one too. Otherwise, one from further away
// stays a rival for longer.
static unsigned worth_of(Thread thread, const Access *old, const Access *new) {
    bool is_weaker = old->time && old->strength < new->strength;
    if (!is_weaker && !unordered_lanes(thread, old)) return 0;
    unsigned distance = old->block != new->block ? 3 : old->warp != new->warp ? 2 : 1;
    return 2 * distance + is_weaker;
}

// The polls of a flag would fill any list.
static bool is_worth_listing(Thread thread, const Access *old) {
    const Checker *checker = checker_of(thread);
    if (!old->writes && tests_flag(run_of(thread.warp), old)) return false;
    return checker->has_fences ||
           (checker->has_warp_barriers && is_in_block_of(thread, old) && old->warp == thread.warp->number);
}

static bool are_one_step(const Access *a, const Access *b) {
    return a->time == b->time && a->op == b->op && a->warp == b->warp && a->block == b->block &&
           a->strength == b->strength;
}

void shadow_remember(Thread thread, Shadow *shadow, int history, uint64_t cell, Access access) {
    Access *slots = make_cell(thread.warp->worker, shadow, history, cell);
    if (are_one_step(slots, &access)) {
        slots->lanes |= access.lanes;
        return;
    }
    unsigned worths[] = {0, 0};
    for (int i = 0; history != WRITE_HISTORY && i < 2; i++) worths[i] = worth_of(thread, &slots[i], &access);
    int kept = worths[1] >= worths[0];
    if (worths[!kept] && is_worth_listing(thread, &slots[!kept])) add_overflow(thread, shadow, cell, slots[!kept]);
    if (worths[kept]) slots[1] = slots[kept];
    slots[0] = access;
}
