// The combinations of a search's knob values. They are numbered from 0, with the last knob changing fastest.
#ifndef RUNTIME_TUNE_KNOBS_H
#define RUNTIME_TUNE_KNOBS_H

#include "base/arena.h"
#include "kjit.h"

// What to compile for one of them.
typedef struct {
    const char **values; // one for each knob
    const char *kernel;
    StringList defines; // the caller's, and then the knobs'
} Combination;

size_t combination_count(const kjit_tune_options *options);
Combination combination_at(Arena *arena, const kjit_tune_options *options, size_t number);

#endif
