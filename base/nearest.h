// Finds the name that a mistyped one most likely meant.
#ifndef BASE_NEAREST_H
#define BASE_NEAREST_H

#include <stddef.h>

typedef struct {
    const char *typed, *best;
    size_t distance;
    char hint[160];
} Nearest;

void nearest_consider(Nearest *nearest, const char *candidate);
// "; did you mean 'x'?", or "" if nothing came close.
const char *nearest_hint(Nearest *nearest);

#endif
