// The CPU device beside a C loop and beside Numba's CUDA simulator. Run it from the root of the repository.
#include "bench/peer.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 5, LARGE = 1 << 24, SMALL = 8192, SIDE = 64 };

static Arena arena;
static kjit_context *context;
static kjit_module *module;

static float *host_floats(size_t count) {
    float *values = ARENA_ARRAY(&arena, float, count);
    for (size_t i = 0; i < count; i++) values[i] = (float)(i * 2654435761u % 1000) / 1000;
    return values;
}

static kjit_arg floats(size_t count) {
    kjit_array *array;
    must(kjit_array_from_host(&array, context, KJIT_F32, count, host_floats(count)));
    return kjit_arg_array(array);
}

static double time_kernel(const char *name, kjit_config config, const kjit_arg *args) {
    kjit_kernel *kernel;
    double times[ROUNDS];
    must(kjit_kernel_find(&kernel, module, name));
    for (int round = 0; round < ROUNDS; round++) {
        double start = now_ms();
        must(kjit_launch(kernel, &config, args, kjit_kernel_describe(kernel)->parameter_count));
        times[round] = now_ms() - start;
    }
    kjit_kernel_free(kernel);
    return median(times, ROUNDS);
}

static __attribute__((noinline)) void saxpy_loop(float a, const float *x, float *y, int n) {
    for (int i = 0; i < n; i++) y[i] = a * x[i] + y[i];
}

static void against_c(void) {
    float *x = host_floats(LARGE), *y = host_floats(LARGE), *found = host_floats(LARGE);
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = now_ms();
        saxpy_loop(0.5f, x, y, LARGE);
        times[round] = now_ms() - start;
    }
    kjit_arg args[] = {kjit_arg_float(0.5), floats(LARGE), floats(LARGE), kjit_arg_int(LARGE)};
    double ours = time_kernel("saxpy", kjit_cover(LARGE), args), loop = median(times, ROUNDS);
    must(kjit_array_to_host(args[2].as.array, LARGE, found));
    for (int i = 0; i < LARGE; i++)
        if (found[i] != y[i]) give_up("saxpy differs at %d", i);
    printf("saxpy on 2^24 elements: %.1f ms, a C loop at -O2 %.1f ms: %.1fx slower\n", ours, loop, ours / loop);
}

static void against_numba(const char *report, const char *name, kjit_config config, const kjit_arg *args) {
    double ours = time_kernel(name, config, args), theirs = figure_after(report, name);
    printf("%-10s %7.3f ms", name, ours);
    if (theirs)
        printf(", Numba's simulator %.0f ms: %.0fx faster\n", theirs, theirs / ours);
    else
        puts(", Numba could not be run");
}

int main(void) {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    must(kjit_open(&context, &(kjit_options){.size = sizeof(kjit_options), .device = "cpu"}));
    must(kjit_module_from_file(&module, context, "bench/plain.cu",
                               &(kjit_compile_options){.size = sizeof(kjit_compile_options), .no_cache = true}));
    printf("The CPU device on %d cores; medians\n", CPU_COUNT(&cores));
    against_c();
    const char *numba = capture(&arena, "python3 bench/cpu/numba_peer.py");
    against_numba(numba, "saxpy", kjit_grid(SMALL / 256, 256),
                  (kjit_arg[]){kjit_arg_float(0.5), floats(SMALL), floats(SMALL), kjit_arg_int(SMALL)});
    kjit_arg a = floats(SIDE * SIDE), b = floats(SIDE * SIDE), c = floats(SIDE * SIDE), side = kjit_arg_int(SIDE);
    against_numba(numba, "matmul", kjit_grid3(kjit_xyz(SIDE / 32, SIDE / 8, 1), kjit_xyz(32, 8, 1)),
                  (kjit_arg[]){a, b, c, side});
    against_numba(numba, "transpose", kjit_grid3(kjit_xyz(SIDE / 32, SIDE / 32, 1), kjit_xyz(32, 8, 1)),
                  (kjit_arg[]){a, c, side});
    return 0;
}
