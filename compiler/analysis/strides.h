// How a value runs along one side of a tile, where it has no affine form because a part of it is unknown: a size that
// is not bound, or an index that is loaded. In `table[row * 768 + x]` nothing is known of `row`, but if a tile's
// threads share it, their elements are still neighbours, and aligned.
#ifndef COMPILER_ANALYSIS_STRIDES_H
#define COMPILER_ANALYSIS_STRIDES_H

#include "compiler/analysis/variation.h"

typedef struct {
    bool is_known;
    int64_t step;      // from each thread to the next, in bytes for an address
    int64_t alignment; // a power of two that divides the first thread's value
} Stride;

// The threads are `count` in a row along the axis, from a multiple of that. The answer holds where all are active.
Stride stride_of(const Variation *variation, const Node *value, unsigned axis, int64_t count);
Stride stride_of_address(const Variation *variation, const Node *place, unsigned axis, int64_t count);

#endif
