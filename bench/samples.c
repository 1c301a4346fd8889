// The samples' kernels beside nvcc -O3 on the same text.
#include "bench/duel.h"

#include <stdio.h>

enum { N = 1 << 27 };

static const Duel duels[] = {
    {"saxpy", {N / 256, 1, 1}, {256, 1, 1}, {{.value = 0.5}, {.count = N}, {.count = N}, {.value = N}}, 0},
    {"histogram", {0}, {256, 1, 1}, {{.count = N}, {.count = 256}, {.value = N}}, 0},
    {"reduce", {0}, {256, 1, 1}, {{.count = N}, {.count = 65536}, {.count = 1}, {.value = N}}, 0},
    {"stencil", {0}, {256, 1, 1}, {{.count = N + 4}, {.count = N}, {.value = N}}, 0},
};

static const Duel wide_histogram = {
    "wide_histogram", {512, 1, 1}, {512, 1, 1}, {{.count = N}, {.count = 65536}, {.value = N}}, 0};

static const char *source_of(Bench *bench, const char *name) {
    return read_text(&bench->arena, arena_printf(&bench->arena, "samples/%s.kj", name));
}

static void print_row(const char *name, const double *ms) {
    printf("%-14s %9.4f %9.4f %7.3fx\n", name, ms[KJIT], ms[NVCC], ms[NVCC] / ms[KJIT]);
}

static void play(Bench *bench, const Duel *duel) {
    const char *source = source_of(bench, duel->name);
    kjit_kernel *kernel = kernel_from(bench, source, duel->name, NULL);
    Verdict verdict = duel_run(bench, duel, kernel, nvcc_module(bench, source), NULL);
    print_row(duel->name, verdict.ms);
    kjit_kernel_free(kernel);
}

enum { SIDE = 1 << 13, CELLS = SIDE * SIDE };

typedef struct {
    kjit_kernel *kernel;
    CUfunction peer;
    kjit_tensor_map from, to[2];
} Diffusion;

static void launch_diffuse(void *data, int which) {
    Diffusion *run = data;
    kjit_config config = kjit_grid3(kjit_xyz(SIDE / 128, SIDE / 32, 1), kjit_xyz(256, 1, 1));
    if (which == KJIT)
        must(KJIT_LAUNCH(run->kernel, config, run->from, run->to[KJIT]));
    else
        must_cuda(cuLaunchKernel(run->peer, SIDE / 128, SIDE / 32, 1, 256, 1, 1, 0, NULL,
                                 (void *[]){&run->from, &run->to[NVCC]}, NULL));
}

static void play_diffuse(Bench *bench) {
    const char *source = source_of(bench, "diffuse");
    kjit_array *from = random_array(bench, KJIT_F32, CELLS), *to[2];
    Diffusion run = {kernel_from(bench, source, "diffuse", NULL), .from = square_map(from, SIDE, 34, 136, 0)};
    double ms[2];
    for (int i = 0; i < 2; i++) run.to[i] = square_map(to[i] = random_array(bench, KJIT_F32, CELLS), SIDE, 32, 128, 0);
    must_cuda(cuModuleGetFunction(&run.peer, nvcc_module(bench, source), "diffuse"));
    time_rivals(bench, launch_diffuse, &run, 2, ms);
    if (count_differences(bench, to[KJIT], to[NVCC], 1e-6f)) give_up("diffuse: kjit and nvcc differ");
    print_row("diffuse", ms);
    kjit_array_free(from);
    for (int i = 0; i < 2; i++) kjit_array_free(to[i]);
    kjit_kernel_free(run.kernel);
}

void bench_samples(Bench *bench) {
    puts("\nThe samples on 2^27 elements (diffuse: 2^26), in ms\n                    kjit      nvcc    speed");
    for (size_t i = 0; i < COUNT_OF(duels); i++) play(bench, &duels[i]);
    if (kjit_context_device(bench->context)->arch < 90) return (void)puts("wide_histogram and diffuse need sm_90");
    play(bench, &wide_histogram);
    play_diffuse(bench);
}
