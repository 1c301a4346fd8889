// A time limit that runs only while its owner does. Time spent stopped (by Ctrl-Z, a debugger or a
// paused container) is not the fault of what was waited for.
#ifndef BASE_COUNTDOWN_H
#define BASE_COUNTDOWN_H

#include "base/clock.h"

#include <stdbool.h>

// The owner must look at least this often. A gap of twice as long is taken for a stop.
enum { COUNTDOWN_STEP_MS = 125 };

typedef struct {
    uint64_t left, last_look; // in microseconds
} Countdown;

static inline Countdown countdown_start(uint64_t ms) { return (Countdown){1000 * ms, clock_microseconds()}; }

static inline bool countdown_has_ended(Countdown *countdown) {
    uint64_t now = clock_microseconds();
    uint64_t passed = now - countdown->last_look;
    if (passed > 2000 * COUNTDOWN_STEP_MS) passed = 2000 * COUNTDOWN_STEP_MS;
    countdown->left -= passed < countdown->left ? passed : countdown->left;
    countdown->last_look = now;
    return !countdown->left;
}

#endif
