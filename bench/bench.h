// What the benchmarks share. They measure kjit through its public API, and its peers through CUDA's own.
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "bench/peer.h"

#include <cuda.h>
#include <kjit.h>
#include <string.h>

typedef struct {
    kjit_context *context;
    CUcontext cuda; // the same primary context, current on the main thread
    const char *program, *scratch, *chart;
    const char *only_program; // of the sections "programs" and "tuned", or NULL for all
    bool is_untimed;          // each variant is only launched once, for a sanitizer or a profiler to watch
    Arena arena;
} Bench;

static inline bool bench_wants(const Bench *bench, const char *name) {
    return !bench->only_program || strcmp(bench->only_program, name) == 0;
}

void must_cuda(CUresult result);
kjit_kernel *kernel_from(Bench *bench, const char *source, const char *name, const kjit_compile_options *options);
// Builds a file of kernels with nvcc -O3, and returns the path of the cubin, which the next build replaces.
const char *nvcc_cubin(Bench *bench, const char *path);
// The same text as nvcc -O3 builds it. Its kernels must be extern "C".
CUmodule nvcc_module(Bench *bench, const char *source);
kjit_array *random_array(Bench *bench, kjit_type type, size_t count);
// A map of the array as a square, for tiles of `rows` x `columns`.
kjit_tensor_map square_map(kjit_array *array, int64_t side, int64_t rows, int64_t columns, size_t swizzle_bytes);
// The median GPU time of each of `count` launchers, run in turn so that drift affects all.
enum { MOST_RIVALS = 4 };
void time_rivals(Bench *bench, void (*launch)(void *data, int which), void *data, int count, double *ms);
// What the driver's own copy reads and writes, which is the most that memory gives.
double copied_bytes_per_ms(Bench *bench);

typedef struct {
    double ms_to_variant, stall_ms;
} WarmUp;

// Launches until the kernel's variants are settled.
WarmUp warm_up(kjit_kernel *kernel, const kjit_config *config, const kjit_arg *args, size_t count);
// How many 32-bit words differ. Floats may by `tolerance`, and so may halves.
unsigned count_differences(Bench *bench, kjit_array *a, kjit_array *b, float tolerance);

void bench_compile(Bench *bench);
void bench_launch(Bench *bench);
void bench_runtime(Bench *bench);
void bench_service(Bench *bench);
void bench_samples(Bench *bench);
void bench_plain(Bench *bench);
void bench_more(Bench *bench);
void bench_everyday(Bench *bench);
void bench_kindred(Bench *bench);
void bench_modes(Bench *bench);
void bench_programs(Bench *bench);
void bench_tuned(Bench *bench);
void bench_bounds(Bench *bench);
// What bench_bounds runs under compute-sanitizer.
void bench_plain_once(Bench *bench);

#endif
