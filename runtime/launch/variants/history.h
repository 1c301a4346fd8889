// The values that one argument or size has had, to tell those that recur from a stream of new ones.
#ifndef RUNTIME_LAUNCH_VARIANTS_HISTORY_H
#define RUNTIME_LAUNCH_VARIANTS_HISTORY_H

#include <stdbool.h>
#include <stdint.h>

enum { HISTORY_SIZE = 128 };

typedef struct {
    uint64_t values[HISTORY_SIZE];
    uint16_t counts[HISTORY_SIZE];
    uint8_t latest;
    uint8_t novelty; // the new values since an older one last came back
} History;

// Records the value, and returns whether it is worth binding. With `insists` it is, now and later.
bool history_note(History *history, uint64_t value, bool insists);

#endif
