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
    // A counter goes on by one stride for a long run, and its values come back only when it starts again.
    bool is_counter;
    uint8_t streak;  // the changes in a row that have gone against `is_counter`
    uint16_t stay;   // the launches since the last change
    uint64_t stride; // of that change
    bool is_insisted[HISTORY_SIZE];
} History;

// Records the value, and returns whether it is worth binding. With `insists` it is, now and later.
bool history_note(History *history, uint64_t value, bool insists);

#endif
