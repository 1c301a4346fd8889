// The CPU device's global memory: real host memory, in regions that every access is checked against.
#ifndef RUNTIME_DEVICE_CPU_HEAP_H
#define RUNTIME_DEVICE_CPU_HEAP_H

#include "base/fork.h"
#include "kjit.h"

#include <pthread.h>

typedef struct {
    uint64_t start, size;
    const char *name; // of a module's variable; else NULL
    bool is_constant;
    void *allocation;               // NULL for memory that is borrowed
    uint64_t loan_start, loan_size; // of borrowed memory, before it was joined with the loans that it overlaps
} Region;

typedef struct {
    pthread_rwlock_t lock; // a launch reads the regions for as long as it runs
    // Held for a moment, inside that lock: to change the regions, or for a 16-byte atomic.
    pthread_mutex_t edit_lock;
    ForkGuard guard;
    Region *regions; // in order of address
    size_t count, capacity, borrowed;
} Heap;

// A heap lasts as long as the process.
void heap_start(Heap *heap);
// Returns 0 when out of memory. The memory is zeroed.
uint64_t heap_allocate(Heap *heap, size_t size, size_t alignment, const char *name, bool is_constant);
void heap_release(Heap *heap, uint64_t address);
// Someone else's memory, which may overlap other regions. Returns false when out of memory.
bool heap_borrow(Heap *heap, uint64_t address, size_t size);
void heap_disown(Heap *heap, uint64_t address, size_t size);
// The region that holds the address or lies just beside it, or NULL. The caller holds the lock.
const Region *heap_find(const Heap *heap, uint64_t address);

static inline char *host_pointer(uint64_t address) { return (char *)(uintptr_t)address; }

#endif
