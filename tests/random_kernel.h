// Seeded random kernels whose every result is defined by the language.
#ifndef TESTS_RANDOM_KERNEL_H
#define TESTS_RANDOM_KERNEL_H

#include "base/buffer.h"

enum { RANDOM_THREADS = 64 };

// Writes the kernels k0, k1 and so on, each `(const int *in, long long *out)` for one block of RANDOM_THREADS. Unless
// they communicate, they use nothing of CUDA's but threadIdx.x.
void random_kernels(Buffer *source, uint64_t seed, int count, bool communicate);

typedef enum { IN_ONE_DIMENSION, IN_TWO_DIMENSIONS, COMMUNICATES } ArrayKernelKind;

// One kernel, k(const T *a, T *b, T *c, const T *t, const int *in, int n, int width, int m, unsigned s), which has no
// race even where a, b and c are the same. t has 1,024 elements to spare. One that communicates needs blocks of
// RANDOM_THREADS.
void random_array_kernel(Buffer *source, uint64_t seed, ArrayKernelKind kind);

#endif
