// Finds the name that a mistyped one most likely meant.
#ifndef BASE_NEAREST_H
#define BASE_NEAREST_H

#include <stddef.h>

typedef struct {
    const char *typed, *best;
    size_t distance, best_length;
    char hint[160];
} Nearest;

void nearest_consider(Nearest *nearest, const char *candidate);
// The candidate is only the first `length` bytes.
void nearest_consider_start(Nearest *nearest, const char *candidate, size_t length);
// "; did you mean 'x'?", or "" if nothing came close.
const char *nearest_hint(Nearest *nearest);

#endif
