// Seeded random kernels whose every result is defined by the language.
#ifndef TESTS_RANDOM_KERNEL_H
#define TESTS_RANDOM_KERNEL_H

#include "base/buffer.h"

enum { RANDOM_THREADS = 64 };

// Writes the kernels k0, k1 and so on, each `(const int *in, long long *out)` for one block of RANDOM_THREADS. Unless
// they communicate, they use nothing of CUDA's but threadIdx.x.
void random_kernels(Buffer *source, uint64_t seed, int count, bool communicate);

#endif
