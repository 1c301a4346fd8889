#include "runtime/streams/deferred.h"

#include "runtime/device/device.h"

static _Atomic(Deferred *) waiting;

static bool attempt(Deferred *deferred) {
    if (deferred->try_free(deferred->object)) return true;
    deferred->next = waiting;
    while (!atomic_compare_exchange_weak(&waiting, &deferred->next, deferred)) {
    }
    return false;
}

void free_or_defer(Deferred *deferred, TryFree *try_free, void *object) {
    *deferred = (Deferred){.try_free = try_free, .object = object};
    attempt(deferred);
}

bool deferred_retry(void) {
    // Each free ends by coming back here.
    static _Thread_local bool is_retrying;
    // After a fork, the objects are the parent's to free.
    if (!waiting || is_retrying || cuda_is_forked) return false;
    bool has_freed = false;
    is_retrying = true;
    for (Deferred *each = atomic_exchange(&waiting, NULL), *next; each; each = next) {
        next = each->next;
        has_freed |= attempt(each);
    }
    is_retrying = false;
    return has_freed;
}
