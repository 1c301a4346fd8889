// kjit in a long-lived server: parallel compiles, launches beside them, a full cache, and long sources.
#include "bench/bench.h"

#include "base/file.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { THREADS = 8, ROUNDS = 5, LAUNCHES = 600000, HITS = 301 };

static atomic_int serial;
static atomic_bool is_over;

static void *load_a_new_module(void *context) {
    char source[200];
    kjit_module *module;
    snprintf(source, sizeof source,
             "__global__ void k(float *p) { for (int i = 0; i < 9; i++) p[i] = sinf(p[i] + %d); }", ++serial);
    must(kjit_module_from_source(
        &module, context, source,
        &(kjit_compile_options){.size = sizeof(kjit_compile_options), .no_cache = true, .no_file_includes = true}));
    kjit_module_free(module);
    return NULL;
}

static void *keep_loading(void *context) {
    while (!is_over) load_a_new_module(context);
    return NULL;
}

static void start_threads(pthread_t threads[THREADS], void *(*work)(void *), Bench *bench) {
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, work, bench->context)) give_up("cannot start a thread");
}

static void join_threads(pthread_t threads[THREADS]) {
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

static void bench_parallel(Bench *bench) {
    pthread_t threads[THREADS];
    double together[ROUNDS], in_turn[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = now_ms();
        start_threads(threads, load_a_new_module, bench), join_threads(threads);
        together[round] = now_ms() - start;
        for (int i = 0; i < THREADS; i++) load_a_new_module(bench->context);
        in_turn[round] = now_ms() - start - together[round];
    }
    printf("\n%d compiles take %.0f ms in turn and %.0f at once: %.1fx\n", THREADS, median(in_turn, ROUNDS),
           median(together, ROUNDS), median(in_turn, ROUNDS) / median(together, ROUNDS));
}

static void bench_latency(Bench *bench, bool is_busy) {
    static double times[LAUNCHES];
    pthread_t threads[THREADS];
    kjit_kernel *kernel = kernel_from(bench, read_text(&bench->arena, "samples/saxpy.kj"), "saxpy", NULL);
    kjit_array *x = random_array(bench, KJIT_F32, 256), *y = random_array(bench, KJIT_F32, 256);
    int before = serial;
    if (is_busy) start_threads(threads, keep_loading, bench);
    for (int i = 0; i < LAUNCHES; i++) {
        double start = now_ms();
        must(KJIT_LAUNCH(kernel, kjit_grid(1, 256), 0.5f, x, y, 256));
        times[i] = (now_ms() - start) * 1000;
        if (i % 20 == 0) must(kjit_synchronize(bench->context));
    }
    is_over = is_busy;
    if (is_busy) join_threads(threads);
    double middle = median(times, LAUNCHES); // which sorts them
    printf("While %3d modules come and go, a launch takes %.1f us; 99th percentile %.1f, 99.9th %.1f\n",
           serial - before, middle, times[LAUNCHES - LAUNCHES / 100], times[LAUNCHES - LAUNCHES / 1000]);
    kjit_array_free(x), kjit_array_free(y), kjit_kernel_free(kernel);
}

// Files with entries' names stand in for the others, since a hit never reads those.
static void bench_full_cache(Bench *bench) {
    int made = 0;
    for (int entries = 1000; entries <= 100000; entries *= 10) {
        for (char path[4096]; made < entries; made++) {
            int length = snprintf(path, sizeof path, "%s/cache/%02x", bench->scratch, made % 256);
            if (made < 256) folder_create(path, 0700);
            snprintf(path + length, sizeof path - (size_t)length, "/%02x%030x.kjit", made % 256, made);
            FILE *file = fopen(path, "w");
            if (!file || fclose(file)) give_up("cannot fill the cache");
        }
        double times[HITS];
        for (int i = 0; i < HITS; i++) {
            kjit_output *output;
            must(kjit_compile_file(&output, bench->context, "samples/saxpy.kj", KJIT_EMIT_CUBIN, NULL));
            times[i] = kjit_output_info(output)->total_ms;
            kjit_output_free(output);
        }
        printf("A hit among %6d entries takes %.3f ms\n", entries, median(times, HITS));
    }
}

// The most that the newest helper has held, in MiB.
static double helpers_peak(Bench *bench) {
    const char *found = capture(&bench->arena, "grep VmHWM /proc/$(pgrep -n -x kjit-worker)/status | tr -dc 0-9");
    return found ? strtod(found, NULL) / 1024 : 0;
}

static void bench_long_sources(Bench *bench) {
    for (int lines = 10; lines <= 10000; lines *= lines == 10 ? 100 : 10) {
        kjit_context *context;
        Buffer source = {0};
        double times[ROUNDS];
        must(kjit_open(&context, &(kjit_options){.size = sizeof(kjit_options), .device = "none"}));
        buffer_text(&source, "__global__ void k(float *p, int n) {\n");
        for (int i = 0; i < lines; i++)
            buffer_printf(&source, "float v%d = p[%d] * n + 2; if (v%d > 3) p[%d] = v%d;\n", i, i, i, i + 1, i);
        buffer_text(&source, "}\n");
        for (int round = 0; round < ROUNDS; round++) {
            kjit_output *output;
            must(kjit_compile_source(&output, context, buffer_string(&source), KJIT_EMIT_CUDA,
                                     &(kjit_compile_options){.size = sizeof(kjit_compile_options), .no_cache = true}));
            times[round] = kjit_output_info(output)->total_ms;
            kjit_output_free(output);
        }
        printf("%5d lines take %.1f ms and %.0f MiB before NVRTC\n", lines, median(times, ROUNDS), helpers_peak(bench));
        buffer_free(&source);
        kjit_close(context);
    }
}

void bench_service(Bench *bench) {
    bench_parallel(bench);
    bench_latency(bench, false);
    bench_latency(bench, true);
    bench_long_sources(bench);
    bench_full_cache(bench);
}
