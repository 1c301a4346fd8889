#include "runtime/device/cpu/heap.h"

#include "compiler/ir/type.h"

#include <stdlib.h>
#include <string.h>

// The gap keeps a small overrun from landing in a neighbour. The alignment is that of the GPU's allocations.
enum { GAP = 1024, LEAST_ALIGNMENT = 256 };
#define LARGEST_REGION ((size_t)1 << 40)

// The launches that held the lock do not go on in the child of a fork.
static void forget_launches(void *heap, bool was_held) {
    (void)was_held;
    pthread_rwlock_init(&((Heap *)heap)->lock, NULL);
}

void heap_start(Heap *heap) {
    *heap = (Heap){.lock = PTHREAD_RWLOCK_INITIALIZER, .edit_lock = PTHREAD_MUTEX_INITIALIZER};
    fork_guard_start(&heap->guard, &heap->edit_lock, HELD_BRIEFLY, forget_launches, heap);
}

// Loans that overlap are views of one array, so each stands for them all. A pointer then has one object, whichever
// view it came from.
static void join_loans(Heap *heap) {
    for (size_t first = 0, next; heap->borrowed && first < heap->count; first = next) {
        uint64_t start = heap->regions[first].start, end = start + heap->regions[first].size;
        for (next = first + 1; next < heap->count && heap->regions[next].start < end; next++) {
            const Region *region = &heap->regions[next];
            if (region->start + region->size > end) end = region->start + region->size;
        }
        bool is_all_borrowed = true;
        for (size_t i = first; i < next; i++) is_all_borrowed &= !heap->regions[i].allocation;
        for (size_t i = first; is_all_borrowed && i < next; i++) {
            heap->regions[i].start = start;
            heap->regions[i].size = end - start;
        }
    }
}

static void part_loans(Heap *heap) {
    for (Region *region = heap->regions; heap->borrowed && region < heap->regions + heap->count; region++) {
        if (region->allocation) continue;
        region->start = region->loan_start;
        region->size = region->loan_size;
    }
}

static void begin_edit(Heap *heap) {
    pthread_rwlock_wrlock(&heap->lock);
    pthread_mutex_lock(&heap->edit_lock);
    part_loans(heap);
}

static void end_edit(Heap *heap) {
    join_loans(heap);
    pthread_mutex_unlock(&heap->edit_lock);
    pthread_rwlock_unlock(&heap->lock);
}

// How many regions begin at or before the address.
static size_t rank_of(const Heap *heap, uint64_t address) {
    size_t low = 0, high = heap->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (heap->regions[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Of regions that overlap, the largest counts.
const Region *heap_find(const Heap *heap, uint64_t address) {
    size_t rank = rank_of(heap, address);
    const Region *found = NULL, *before = rank ? &heap->regions[rank - 1] : NULL,
                 *after = rank < heap->count ? &heap->regions[rank] : NULL;
    for (size_t i = heap->borrowed || !rank ? 0 : rank - 1; i < rank; i++) {
        const Region *region = &heap->regions[i];
        if (address - region->start < region->size && (!found || region->size > found->size)) found = region;
    }
    if (found) return found;
    if (before && address - before->start < before->size + GAP) return before;
    return after && after->start - address <= GAP ? after : NULL;
}

static bool insert(Heap *heap, Region region) {
    if (heap->count == heap->capacity) {
        size_t capacity = 2 * heap->capacity + 16;
        Region *regions = realloc(heap->regions, capacity * sizeof *regions);
        if (!regions) return false;
        heap->regions = regions;
        heap->capacity = capacity;
    }
    size_t rank = rank_of(heap, region.start);
    memmove(&heap->regions[rank + 1], &heap->regions[rank], (heap->count++ - rank) * sizeof region);
    heap->regions[rank] = region;
    return true;
}

uint64_t heap_allocate(Heap *heap, size_t size, size_t alignment, const char *name, bool is_constant) {
    if (alignment < LEAST_ALIGNMENT) alignment = LEAST_ALIGNMENT;
    void *allocation = size < LARGEST_REGION ? calloc(1, size + alignment + 2 * GAP) : NULL;
    if (!allocation) return 0;
    Region region = {.start = round_up((uintptr_t)allocation + GAP, alignment),
                     .size = size,
                     .name = name,
                     .is_constant = is_constant,
                     .allocation = allocation};
    begin_edit(heap);
    bool is_known = insert(heap, region);
    end_edit(heap);
    if (!is_known) free(allocation);
    return is_known ? region.start : 0;
}

bool heap_borrow(Heap *heap, uint64_t address, size_t size) {
    begin_edit(heap);
    bool is_known = insert(heap, (Region){.start = address, .size = size, .loan_start = address, .loan_size = size});
    heap->borrowed += is_known;
    end_edit(heap);
    return is_known;
}

// With no size, it takes the heap's own region.
static void take_out(Heap *heap, uint64_t address, size_t borrowed_size) {
    begin_edit(heap);
    Region *region = &heap->regions[rank_of(heap, address) - 1];
    while (borrowed_size ? region->allocation || region->size != borrowed_size : !region->allocation) region--;
    free(region->allocation);
    heap->borrowed -= borrowed_size != 0;
    memmove(region, region + 1, (size_t)(heap->regions + --heap->count - region) * sizeof *region);
    end_edit(heap);
}

void heap_release(Heap *heap, uint64_t address) { take_out(heap, address, 0); }

void heap_disown(Heap *heap, uint64_t address, size_t size) { take_out(heap, address, size); }
