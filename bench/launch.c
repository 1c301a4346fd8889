// The host's cost of one checked launch, beside a bare cuLaunchKernel of the same kernel.
#include "bench/bench.h"

#include <stdio.h>

// A batch is short enough that the driver's queue never fills, which would time the GPU instead.
enum { ROUNDS = 401, BATCH = 200, COUNT = 256 };
enum { BARE, ARRAYS, POINTERS, COVER, NO_CONTEXT, ROTATING, UNSPECIALISED, WAY_COUNT };

static const char *const way_names[WAY_COUNT] = {
    "bare cuLaunchKernel",      "kjit, arrays",           "kjit, raw pointers",    "kjit, kjit_cover",
    "kjit, no current context", "kjit, 20 sizes in turn", "kjit, specialising off"};

typedef struct {
    kjit_kernel *kernel, *rotating, *general;
    CUfunction function;
    kjit_array *x, *y;
    float *raw_x, *raw_y;
    kjit_stream *stream;
} Launcher;

static double time_batch(const Launcher *launcher, int way) {
    float a = 0.5f;
    int n = COUNT;
    void *arguments[] = {&a, (void *)&launcher->raw_x, (void *)&launcher->raw_y, &n};
    CUstream stream = kjit_stream_handle(launcher->stream);
    kjit_config config = way == COVER ? kjit_cover(COUNT) : kjit_grid(1, COUNT);
    config.stream = launcher->stream;
    double start = now_ms();
    for (int i = 0; i < BATCH; i++) {
        if (way == BARE)
            must_cuda(cuLaunchKernel(launcher->function, 1, 1, 1, COUNT, 1, 1, 0, stream, arguments, NULL));
        else if (way == POINTERS)
            must(KJIT_LAUNCH(launcher->kernel, config, a, launcher->raw_x, launcher->raw_y, n));
        else if (way == ROTATING)
            must(KJIT_LAUNCH(launcher->rotating, config, a, launcher->x, launcher->y, n - i % 20));
        else
            must(KJIT_LAUNCH(way == UNSPECIALISED ? launcher->general : launcher->kernel, config, a, launcher->x,
                             launcher->y, n));
    }
    return (now_ms() - start) * 1000 / BATCH;
}

static void time_ways(const Bench *bench, const Launcher *launcher, double medians[WAY_COUNT]) {
    static double times[WAY_COUNT][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        for (int way = 0; way < WAY_COUNT; way++) {
            must_cuda(cuCtxSetCurrent(way == NO_CONTEXT ? NULL : bench->cuda));
            times[way][round] = time_batch(launcher, way);
            must_cuda(cuCtxSetCurrent(bench->cuda));
            must_cuda(cuCtxSynchronize());
        }
    }
    for (int way = 0; way < WAY_COUNT; way++) medians[way] = median(times[way], ROUNDS);
}

static void count_variants_of_a_stream(Bench *bench, const char *source) {
    enum { SIZES = 100000, STEP = 41 };
    kjit_kernel *kernel = kernel_from(bench, source, "saxpy", NULL);
    kjit_array *x = random_array(bench, KJIT_F32, (size_t)SIZES * STEP),
               *y = random_array(bench, KJIT_F32, (size_t)SIZES * STEP);
    kjit_variant_counts counts = {.size = sizeof counts};
    for (int n = 1; n < SIZES * STEP; n += STEP) must(KJIT_LAUNCH(kernel, kjit_cover(n), 0.5f, x, y, n));
    must(kjit_kernel_variants(&counts, kernel));
    printf("%d launches of sizes that never repeat: %u variants, %u more pending\n", SIZES, counts.compiled,
           counts.pending);
    kjit_array_free(x);
    kjit_array_free(y);
    kjit_kernel_free(kernel);
}

void bench_launch(Bench *bench) {
    const char *source = read_text(&bench->arena, "samples/saxpy.kj");
    Launcher launcher = {.kernel = kernel_from(bench, source, "saxpy", NULL),
                         .x = random_array(bench, KJIT_F32, COUNT),
                         .y = random_array(bench, KJIT_F32, COUNT)};
    launcher.raw_x = kjit_array_data(launcher.x);
    launcher.raw_y = kjit_array_data(launcher.y);
    must_cuda(cuModuleGetFunction(&launcher.function, nvcc_module(bench, source), "saxpy"));
    launcher.rotating = kernel_from(bench, source, "saxpy", NULL),
    launcher.general = kernel_from(bench, source, "saxpy", NULL);
    must(kjit_kernel_specialize(launcher.general, KJIT_SPECIALIZE_OFF));
    double on_default[WAY_COUNT], on_stream[WAY_COUNT];
    time_ways(bench, &launcher, on_default);
    must(kjit_stream_new(&launcher.stream, bench->context));
    time_ways(bench, &launcher, on_stream);
    puts("\nOne launch of saxpy, in us   default stream      own stream");
    for (int way = 0; way < WAY_COUNT; way++)
        printf("%-26s %9.3f %5.3fx %8.3f %5.3fx\n", way_names[way], on_default[way], on_default[way] / on_default[BARE],
               on_stream[way], on_stream[way] / on_stream[BARE]);
    count_variants_of_a_stream(bench, source);
    kjit_kernel_free(launcher.rotating);
    kjit_kernel_free(launcher.general);
    kjit_stream_free(launcher.stream);
    kjit_array_free(launcher.x);
    kjit_array_free(launcher.y);
    kjit_kernel_free(launcher.kernel);
}
