// What the benchmarks share. They measure kjit through its public API, and its peers through CUDA's own.
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "base/arena.h"
#include "base/buffer.h"

#include <cuda.h>
#include <kjit.h>

typedef struct {
    kjit_context *context;
    CUcontext cuda; // the same primary context, current on the main thread
    const char *scratch;
    Arena arena;
} Bench;

void must(kjit_status status);
void must_cuda(CUresult result);
_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));
double now_ms(void);
// Sorts the values.
double median(double *values, int count);
const char *read_text(Bench *bench, const char *path);
// Runs a shell command, and returns its standard output, or NULL if it failed.
const char *capture(Bench *bench, const char *command);
kjit_kernel *kernel_from(Bench *bench, const char *source, const char *name, const kjit_compile_options *options);
// The same text as nvcc -O3 builds it. Its kernels must be extern "C".
CUmodule nvcc_module(Bench *bench, const char *source);
kjit_array *random_array(Bench *bench, kjit_type type, size_t count);
// The median GPU time of each of two launchers, run in turn so that drift affects both.
void time_pair(void (*launch)(void *data, int which), void *data, double ms[2]);

void bench_compile(Bench *bench);
void bench_launch(Bench *bench);
void bench_samples(Bench *bench);

#endif
