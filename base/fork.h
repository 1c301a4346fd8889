// Keeps locks usable in the child of a fork, which has none of the threads that held them.
#ifndef BASE_FORK_H
#define BASE_FORK_H

#include <pthread.h>
#include <stdbool.h>

typedef enum {
    // A fork waits until the lock is free, so the child finds what it guards whole.
    HELD_BRIEFLY,
    // Its holder may be waiting for a kernel or a compile, which a fork must not. The child frees
    // the lock, so what it guards must make sense at every moment, or be mended by `in_child`.
    HELD_LONG
} Holding;

// Runs in the child, before it has other threads. It must not take a lock.
typedef void InChild(void *data, bool was_held);

typedef struct ForkGuard {
    pthread_mutex_t *lock;
    Holding holding;
    InChild *in_child;
    void *data;
    struct ForkGuard *next, **link;
} ForkGuard;

// The guard lives beside its lock. `in_child` may be NULL.
void fork_guard_start(ForkGuard *guard, pthread_mutex_t *lock, Holding holding, InChild *in_child, void *data);
void fork_guard_stop(ForkGuard *guard);

#endif
