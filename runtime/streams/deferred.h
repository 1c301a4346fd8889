// Frees that have to wait, since the work that may use their objects is on a stream that is being captured.
#ifndef RUNTIME_STREAMS_DEFERRED_H
#define RUNTIME_STREAMS_DEFERRED_H

#include <stdbool.h>

// Frees the object, or returns false if it cannot yet.
typedef bool TryFree(void *object);

// It lives in the object, so that deferring cannot fail.
typedef struct Deferred {
    struct Deferred *next;
    TryFree *try_free;
    void *object;
} Deferred;

void free_or_defer(Deferred *deferred, TryFree *try_free, void *object);
// Tries each of the process's again, and returns whether any was freed. It may wait for a device and call the
// program's release callbacks, so the caller holds no lock.
bool deferred_retry(void);

#endif
