// Random kernels to be launched one after another. Each is `k0`, `k1` and so on, and takes
// `(const float *x, float *y, int n, int m, float a)`, or one struct of those. `m` divides `n`.
#ifndef TESTS_RANDOM_STEP_KERNELS_H
#define TESTS_RANDOM_STEP_KERNELS_H

#include "base/buffer.h"

// It keeps its values between 0 and 1, and reaches at most `STEP_REACH(n)` floats through each pointer.
#define STEP_REACH(n) (2 * (n) + 8)

typedef struct {
    bool has_two_dimensions; // `m` threads along x, and `n / m` along y
    bool takes_struct;
    bool works_in_place; // `x` may be `y`; in any other way they must not overlap
} StepKernel;

void random_step_kernels(Buffer *source, uint64_t seed, StepKernel *kernels, int count);

#endif
