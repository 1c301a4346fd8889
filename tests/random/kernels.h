// Seeded random kernels whose every result is defined by the language.
#ifndef TESTS_RANDOM_KERNELS_H
#define TESTS_RANDOM_KERNELS_H

#include "base/buffer.h"

enum { RANDOM_THREADS = 64 };

// Writes the kernels k0, k1 and so on, each `(const int *in, long long *out)` for one block of RANDOM_THREADS. Unless
// they communicate, they use nothing of CUDA's but threadIdx.x.
void random_kernels(Buffer *source, uint64_t seed, int count, bool communicate);
// The same, made of classes, references and lambdas. They do not communicate.
void random_object_kernels(Buffer *source, uint64_t seed, int count);

typedef enum { IN_ONE_DIMENSION, IN_TWO_DIMENSIONS, COMMUNICATES } ArrayKernelKind;

ArrayKernelKind array_kernel_kind(int index);

enum { RECORD_BYTES = 9 };

// Writes the kernels s0::k, s1::k and so on, each with an element type T of its own and the parameters
//
//     const T *a, T *b, T *c, T *optional, const T *t, Packed *records, const int *in, const int *limit,
//     int n, int width, int m, unsigned s
//
// They have no race even where a, b and c are the same. `optional` and `limit` may be null, and t has 1,024 elements to
// spare. A kernel that communicates needs blocks of RANDOM_THREADS.
void random_array_kernels(Buffer *source, uint64_t seed, int count);
// Functions that those kernels only declare. It is to be linked with them, or added to their text.
extern const char random_array_library[];

typedef enum { OVER_A_SPACE, FLAT, STRIDED, STREAMING, FLAT_STREAMING, IN_BLOCKS } NestKernelKind;

NestKernelKind nest_kernel_kind(int index);

// Writes the kernels s0::k, s1::k and so on, each with an element type T of its own and the parameters
//
//     const T *a, const T *p, const T *q, T *io, T *out, T *rows, int nx, int ny, int nz, int nk, Job<T> job
//
// The job repeats the other parameters in their order, and some kernels read only that.
// p has nx * nk elements, q has ny * nk, rows has nk for each cell, and the others have a cell for each of nx * ny *
// nz. The flat kinds need a thread for each cell along x, a strided one takes any grid along x, and the others need a
// thread for each along x, y and z. A streaming kind has loops that can be staged. The last kind's threads work
// together, in blocks of 32, 64 or 128 that have a word of dynamic shared memory for each.
void random_nest_kernels(Buffer *source, uint64_t seed, int count);

#endif
