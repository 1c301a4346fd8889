// The kernels that were launched since the device was last known to be idle and well. A GPU reports a fault late, and
// does not say whose it was.
#ifndef RUNTIME_DEVICE_SUSPECTS_H
#define RUNTIME_DEVICE_SUSPECTS_H

#include "base/buffer.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MOST_SUSPECTS = 16 };

// Zero is the empty list.
typedef struct {
    atomic_uint round;
    pthread_mutex_t lock;
    unsigned count;
    char names[MOST_SUSPECTS][256]; // overloads differ only at their ends
} Suspects;

// `noted` is the kernel's own, starts as zero, and makes all but its first launch in a round cost one comparison.
static inline bool suspect_is_new(Suspects *suspects, atomic_uint *noted) {
    unsigned round = atomic_load_explicit(&suspects->round, memory_order_relaxed) + 1;
    return atomic_load_explicit(noted, memory_order_relaxed) != round && atomic_exchange(noted, round) != round;
}

void suspects_add(Suspects *suspects, const char *name);
// Clears the list, unless it has changed from the length that it had before the wait.
unsigned suspects_count(Suspects *suspects);
void suspects_clear(Suspects *suspects, unsigned count_before);
// Latest first.
void suspects_list(Suspects *suspects, Buffer *text);

#endif
