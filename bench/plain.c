// The kernels of plain.cu: beside nvcc, and with bounds checks beside compute-sanitizer.
#include "bench/duel.h"

#include <stdio.h>

enum { N = 1 << 28, SIDE = 8192, CELLS = SIDE * SIDE, TOKENS = 64 * 1024 * 12 * 64 };
#define ARRAY(elements) {.count = (elements)}
#define NUMBER(number) {.value = (number)}

static const Duel duels[] = {
    {"saxpy", {N / 256, 1, 1}, {256, 1, 1}, {NUMBER(0.5), ARRAY(N), ARRAY(N), NUMBER(N)}, 0},
    {"invert", {N / 256, 1, 1}, {256, 1, 1}, {ARRAY(N), ARRAY(N), NUMBER(N)}, 0},
    {"relu", {N / 256, 1, 1}, {256, 1, 1}, {ARRAY(N), ARRAY(N), NUMBER(N)}, 0},
    {"convolve",
     {SIDE / 32, SIDE / 8, 1},
     {32, 8, 1},
     {ARRAY(CELLS), ARRAY(25), ARRAY(CELLS), NUMBER(SIDE), NUMBER(SIDE), NUMBER(2)},
     0},
    {"matmul", {64, 256, 1}, {32, 8, 1}, {ARRAY(1 << 22), ARRAY(1 << 22), ARRAY(1 << 22), NUMBER(2048)}, 0},
    {"permute",
     {TOKENS / 256, 1, 1},
     {256, 1, 1},
     {ARRAY(TOKENS), ARRAY(TOKENS), NUMBER(64), NUMBER(1024), NUMBER(12), NUMBER(64)},
     0},
    {"matvec", {64, 1, 1}, {256, 1, 1}, {ARRAY(N), ARRAY(16384), ARRAY(16384), NUMBER(16384)}, 0},
    {"rmsnorm", {65536, 1, 1}, {256, 1, 1}, {ARRAY(N), ARRAY(N), NUMBER(4096)}, 0},
    {"histogram", {1056, 1, 1}, {256, 1, 1}, {ARRAY(N), ARRAY(256), NUMBER(N)}, 0},
    {"transpose", {256, 256, 1}, {32, 8, 1}, {ARRAY(CELLS), ARRAY(CELLS), NUMBER(SIDE)}, 0},
    {"mandelbrot", {256, 256, 1}, {16, 16, 1}, {ARRAY(1 << 24), NUMBER(4096), NUMBER(500)}, (1 << 24) / 200},
};

static const char *suite(Bench *bench) {
    return arena_printf(&bench->arena, "extern \"C\" {\n%s}\n", read_text(&bench->arena, "bench/plain.cu"));
}

void bench_plain(Bench *bench) {
    const char *source = suite(bench);
    CUmodule peer = nvcc_module(bench, source);
    puts("\nplain.cu, in ms   kjit      nvcc    speed");
    for (size_t i = 0; i < COUNT_OF(duels); i++) {
        kjit_kernel *kernel = kernel_from(bench, source, duels[i].name, NULL);
        duel_run(bench, &duels[i], kernel, peer);
        kjit_kernel_free(kernel);
    }
}

void bench_plain_once(Bench *bench) {
    for (size_t i = 0; i < COUNT_OF(duels); i++) {
        double ms[2];
        kjit_kernel *kernel = kernel_from(bench, suite(bench), duels[i].name, NULL);
        duel_builds(bench, &duels[i], (kjit_kernel *[]){kernel, NULL}, ms);
        printf("%s: %f\n", duels[i].name, ms[0]);
        kjit_kernel_free(kernel);
    }
}

void bench_bounds(Bench *bench) {
    const char *source = suite(bench),
               *sanitized =
                   capture(&bench->arena,
                           arena_printf(&bench->arena, "timeout 40 compute-sanitizer %s once; true", bench->program));
    puts("\nBounds checks, in ms  unchecked   checked  slowdown | compute-sanitizer's slowdown");
    for (size_t i = 0; i < COUNT_OF(duels); i++) {
        const char *name = duels[i].name;
        kjit_kernel *kernels[] = {
            kernel_from(bench, source, name, NULL),
            kernel_from(bench, source, name,
                        &(kjit_compile_options){.size = sizeof(kjit_compile_options), .check = true})};
        double ms[2], peer = figure_after(sanitized, arena_printf(&bench->arena, "%s: ", name));
        duel_builds(bench, &duels[i], kernels, ms);
        printf("%-20s %10.3f %9.3f %8.2fx | ", name, ms[0], ms[1], ms[1] / ms[0]);
        if (peer)
            printf("%.0fx\n", peer / ms[0]);
        else
            puts("not measured");
        kjit_kernel_free(kernels[0]);
        kjit_kernel_free(kernels[1]);
    }
}
