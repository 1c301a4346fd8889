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

void bench_samples(Bench *bench) {
    puts("\nThe samples on 2^27 elements, in ms\n                  kjit      nvcc    speed");
    for (size_t i = 0; i < COUNT_OF(duels); i++) {
        const char *source = read_text(&bench->arena, arena_printf(&bench->arena, "samples/%s.kj", duels[i].name));
        kjit_kernel *kernel = kernel_from(bench, source, duels[i].name, NULL);
        Verdict verdict = duel_run(bench, &duels[i], kernel, nvcc_module(bench, source), NULL);
        printf("%-12s %9.4f %9.4f %7.3fx\n", duels[i].name, verdict.ms[KJIT], verdict.ms[NVCC],
               verdict.ms[NVCC] / verdict.ms[KJIT]);
        kjit_kernel_free(kernel);
    }
}
