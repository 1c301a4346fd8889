// What NVRTC may come to know of each value, in one variant of a kernel or another.
#ifndef COMPILER_ANALYSIS_FOLDING_H
#define COMPILER_ANALYSIS_FOLDING_H

#include "compiler/ir/origins.h"

typedef enum {
    MAY_FOLD = 1,    // some variant may find that it is a constant
    MAY_VARY = 2,    // some variant may not
    IS_ARGUMENT = 4, // it follows from an integer parameter of the kernel
    IS_BOUND = 8,    // from one that is bound
    IS_UNROLLED = 16 // from the counter of a loop that is taken to be unrolled fully
} Knowledge;

typedef struct {
    const Pointers *pointers;
    uint8_t *of_variable, *of_result;
    Origins holding_constants;
    // It then allows for more: a test such as `c == n` may pin down any integer that a float is made of, and a function
    // that NVRTC calls may be inlined by a variant.
    bool is_wary;
} Folding;

// `bound` has a bit for each bound parameter of `kernel`, which may be NULL.
Folding folding_of(const Pointers *pointers, const Function *kernel, uint64_t bound, bool is_wary);
unsigned knowledge_of(const Folding *folding, const Node *value);

static inline bool folds_in_some_variants(const Folding *folding, const Node *value) {
    return (knowledge_of(folding, value) & (MAY_FOLD | MAY_VARY)) == (MAY_FOLD | MAY_VARY);
}

#endif
