// One kernel as kjit and as nvcc build it: checks that they agree, and times both.
#ifndef BENCH_DUEL_H
#define BENCH_DUEL_H

#include "bench/bench.h"

enum { MAX_DUEL_ARGUMENTS = 12 };

// A pointer gets `count` random elements, and any other parameter gets `value`.
typedef struct {
    size_t count;
    double value;
} Operand;

typedef struct {
    const char *name;
    kjit_dim grid, block; // a grid of zero is the largest that is resident
    Operand operands[MAX_DUEL_ARGUMENTS];
    unsigned tolerated_differences;
} Duel;

// kjit on separate arrays; nvcc; nvcc on the source with __restrict__ added; and kjit on slices of one allocation.
enum { KJIT, NVCC, RESTRICTED, SLICES };

typedef struct {
    double ms[MOST_RIVALS];
    WarmUp warm_up;
    double bytes; // of all its arrays
} Verdict;

// With no `restricted`, it times only the first two.
Verdict duel_run(Bench *bench, const Duel *duel, kjit_kernel *kernel, CUmodule peer, CUmodule restricted);

// Times the kernel in each mode and from nvcc, and prints a row. `auto` warms up last, since it leaves a verdict.
enum { EAGER, OFF, AUTO, MODES };
void duel_modes_heading(const char *path);
Verdict duel_modes(Bench *bench, const Duel *duel, size_t shared_bytes, const char *source, CUmodule peer);

// Launches the general kernel and then each of its variants, once.
void duel_each_variant(Bench *bench, const Duel *duel, size_t shared_bytes, const char *source);

// Times two of kjit's builds of the kernel. With no second, it times one launch of the first.
void duel_builds(Bench *bench, const Duel *duel, kjit_kernel *const kernels[2], double ms[2]);

#endif
