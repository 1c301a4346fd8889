// The kernels of plain.cu and more.cu: beside nvcc, and with bounds checks beside compute-sanitizer.
#include "bench/chart.h"
#include "bench/duel.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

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
    {"mandelbrot", {4, 4, 1}, {16, 16, 1}, {ARRAY(1 << 12), NUMBER(64), NUMBER(500)}, 40},
    {"saxpy", {16, 1, 1}, {256, 1, 1}, {NUMBER(0.5), ARRAY(4096), ARRAY(4096), NUMBER(4000)}, 0},
    {"relu", {4096, 1, 1}, {256, 1, 1}, {ARRAY(1 << 20), ARRAY(1 << 20), NUMBER(1 << 20)}, 0},
    {"matmul", {4, 16, 1}, {32, 8, 1}, {ARRAY(1 << 14), ARRAY(1 << 14), ARRAY(1 << 14), NUMBER(128)}, 0},
};

// After the eight that gain come three controls, and then small sizes.
enum { GAINERS = 8, FULL_SIZED = 11, M = 1 << 27 };

static const Duel more[] = {
    {"add", {4096, 1, 1}, {256, 1, 1}, {ARRAY(M), ARRAY(M), ARRAY(M), NUMBER(M - 3)}, 0},
    {"gelu", {M / 256, 1, 1}, {256, 1, 1}, {ARRAY(M), ARRAY(M), NUMBER(M - 1)}, 0},
    {"add_bias", {M / 256, 1, 1}, {256, 1, 1}, {ARRAY(M), ARRAY(768), NUMBER(M), NUMBER(768)}, 0},
    {"to_half", {M / 128, 1, 1}, {128, 1, 1}, {ARRAY(M), ARRAY(M), NUMBER(M)}, 0},
    {"threshold", {1024, 1024, 1}, {16, 16, 1}, {ARRAY(N), NUMBER(16384), NUMBER(16384), NUMBER(128)}, 0},
    {"grey", {M / 256, 1, 1}, {256, 1, 1}, {ARRAY(3ul * M), ARRAY(M), NUMBER(M)}, 0},
    {"laplace", {SIDE / 32, SIDE / 8, 1}, {32, 8, 1}, {ARRAY(CELLS), ARRAY(CELLS), NUMBER(SIDE), NUMBER(SIDE)}, 0},
    {"fir",
     {CELLS / 256, 1, 1},
     {256, 1, 1},
     {ARRAY(CELLS + 16), ARRAY(16), ARRAY(CELLS), NUMBER(CELLS), NUMBER(16)},
     0},
    {"column_means", {32, 1, 1}, {256, 1, 1}, {ARRAY(CELLS), ARRAY(SIDE), NUMBER(SIDE), NUMBER(SIDE)}, 0},
    {"pull", {64, 1, 1}, {256, 1, 1}, {ARRAY(16384), ARRAY(16384), ARRAY(16384), NUMBER(16384)}, 0},
    {"max_pool",
     {M / 1024, 1, 1},
     {256, 1, 1},
     {ARRAY(M), ARRAY(M / 4), NUMBER(2048), NUMBER(256), NUMBER(256), NUMBER(2)},
     0},
    {"embed",
     {TOKENS / 256, 1, 1},
     {256, 1, 1},
     {ARRAY(65536), ARRAY(50000ul * 768), ARRAY(TOKENS), NUMBER(65536), NUMBER(768), NUMBER(50000)},
     0},
    {"softmax", {M / 1024, 1, 1}, {32, 1, 1}, {ARRAY(M), ARRAY(M), NUMBER(1024)}, 0},
};

static const char *suite(Bench *bench, const char *path) {
    const char *text = read_text(&bench->arena, path);
    return arena_printf(&bench->arena, "%sextern \"C\" {\n%s}\n",
                        strstr(text, "half") ? "#include <cuda_fp16.h>\n" : "", text);
}

static const char *with_restrict(Bench *bench, const char *source) {
    Buffer text = {0};
    bool in_head = false;
    for (const char *at = source; *at; at++) {
        in_head = starts_with(at, "__global__") || (in_head && *at != ')');
        buffer_add(&text, at, 1);
        if (in_head && *at == '*') buffer_text(&text, "__restrict__ ");
    }
    return buffer_keep(&text, &bench->arena).data;
}

// Fills in each kernel's speed over nvcc's, and its time.
static void run_suite(Bench *bench, const char *path, const Duel *rows, size_t count, size_t averaged, Bar *bars) {
    const char *source = suite(bench, path);
    CUmodule peer = nvcc_module(bench, source), restricted = nvcc_module(bench, with_restrict(bench, source));
    double logs[MOST_RIVALS] = {0};
    printf("\n%-15s kjit ms   nvcc ms | speed: kjit  on slices  nvcc with restrict | to variant, ms  stall, ms\n",
           path);
    for (size_t i = 0; i < count; i++) {
        kjit_kernel *kernel = kernel_from(bench, source, rows[i].name, NULL);
        Verdict verdict = duel_run(bench, &rows[i], kernel, peer, restricted);
        const double *ms = verdict.ms;
        printf("%-13s %9.4f %9.4f | %10.3fx %9.3fx %18.3fx | %14.0f %10.2f\n", rows[i].name, ms[KJIT], ms[NVCC],
               ms[NVCC] / ms[KJIT], ms[NVCC] / ms[SLICES], ms[NVCC] / ms[RESTRICTED], verdict.warm_up.ms_to_variant,
               verdict.warm_up.stall_ms);
        for (int rival = 0; i < averaged && rival < MOST_RIVALS; rival++)
            logs[rival] += log(ms[NVCC] / ms[rival]) / (double)averaged;
        bars[i] = (Bar){rows[i].name, ms[KJIT], ms[NVCC] / ms[KJIT], ms[NVCC] / ms[RESTRICTED]};
        kjit_kernel_free(kernel);
    }
    printf("geometric mean of the first %-5zu | %10.3fx %9.3fx %18.3fx\n", averaged, exp(logs[KJIT]), exp(logs[SLICES]),
           exp(logs[RESTRICTED]));
}

void bench_plain(Bench *bench) {
    static const double bytes_an_element[] = {12, 2, 8};
    Bar bars[COUNT_OF(duels)];
    run_suite(bench, "bench/plain.cu", duels, COUNT_OF(duels), GAINERS, bars);
    double copied = copied_bytes_per_ms(bench);
    printf("A copy moves %.0f GB/s. Of that:", copied / 1e6);
    for (size_t i = 0; i < COUNT_OF(bytes_an_element); i++)
        printf(" %s %.1f%%", bars[i].name, 100 * bytes_an_element[i] * N / bars[i].ms / copied);
    putchar('\n');
    if (bench->chart) chart_write(bench->chart, kjit_context_device(bench->context)->name, bars, FULL_SIZED);
}

void bench_more(Bench *bench) {
    Bar bars[COUNT_OF(more)];
    run_suite(bench, "bench/more.cu", more, COUNT_OF(more), COUNT_OF(more), bars);
}

static void run_modes(Bench *bench, const char *path, const Duel *rows, size_t count) {
    const char *source = suite(bench, path);
    if (bench->is_untimed) {
        for (size_t i = 0; i < count; i++) duel_each_variant(bench, &rows[i], 0, source);
        return;
    }
    CUmodule peer = nvcc_module(bench, source);
    duel_modes_heading(path);
    for (size_t i = 0; i < count; i++) duel_modes(bench, &rows[i], 0, source, peer);
}

void bench_modes(Bench *bench) {
    run_modes(bench, "bench/plain.cu", duels, COUNT_OF(duels));
    run_modes(bench, "bench/more.cu", more, COUNT_OF(more));
}

void bench_plain_once(Bench *bench) {
    for (size_t i = 0; i < FULL_SIZED; i++) {
        double ms[2];
        kjit_kernel *kernel = kernel_from(bench, suite(bench, "bench/plain.cu"), duels[i].name, NULL);
        duel_builds(bench, &duels[i], (kjit_kernel *[]){kernel, NULL}, ms);
        printf("%s: %f\n", duels[i].name, ms[0]);
        kjit_kernel_free(kernel);
    }
}

void bench_bounds(Bench *bench) {
    const char *source = suite(bench, "bench/plain.cu"),
               *sanitized =
                   capture(&bench->arena,
                           arena_printf(&bench->arena, "timeout 40 compute-sanitizer %s once; true", bench->program));
    puts("\nBounds checks, in ms  unchecked   checked  slowdown | compute-sanitizer's slowdown");
    for (size_t i = 0; i < FULL_SIZED; i++) {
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
