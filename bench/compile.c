// From source to a launchable kernel: cache misses and hits, beside NVRTC with NVIDIA's headers and beside CuPy.
#include "bench/bench.h"

#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TURNS = 7, MISSES_A_TURN = 3, MISSES = TURNS * MISSES_A_TURN, HITS = 201 };

static const struct {
    const char *name, *path;
    int least_arch;
} subjects[] = {
    {"async_stages", "tests/cases/async_stages.cu", 0},
    {"grid_group", "tests/cases/grid_group.cu", 0},
    {"tiles", "tests/cases/tiles.cu", 0},
    {"smallest_reduce", "bench/smallest_reduce.cu", 0},
    {"smallest_copy", "bench/smallest_copy.cu", 0},
    {"smallest_sync", "bench/smallest_sync.cu", 0},
    {"cluster", "tests/language/cluster.cu", 90},
    {"cuda_barrier", "tests/language/cuda_barrier.cu", 0},
};

// The kernel's name changes, so that no cache anywhere has seen the source or its PTX.
static const char *unique_source(Bench *bench, const char *text, const char **name) {
    static int serial;
    *name = arena_printf(&bench->arena, "k_%d_%d", getpid(), serial++);
    const char *head = strstr(text, "__global__ void "), *old_name = strstr(head, " k(");
    return arena_printf(&bench->arena, "%.*sextern \"C\" %.*s %s%s", (int)(head - text), text, (int)(old_name - head),
                        head, *name, strchr(old_name, '('));
}

static double time_kjit(kjit_context *context, const char *source, const char *name, bool is_hit, double *own_ms) {
    kjit_module *module;
    kjit_kernel *kernel;
    double start = now_ms();
    must(kjit_module_from_source(&module, context, source, NULL));
    must(kjit_kernel_find(&kernel, module, name));
    double elapsed = now_ms() - start;
    if (kjit_module_info(module)->from_cache != is_hit) give_up("expected a cache %s", is_hit ? "hit" : "miss");
    if (own_ms) *own_ms = elapsed - kjit_module_info(module)->nvrtc_ms;
    kjit_kernel_free(kernel);
    kjit_module_free(module);
    return elapsed;
}

static double time_nvrtc(Bench *bench, const char *text, bool precompiles) {
    const char *name, *source = unique_source(bench, text, &name);
    const char *options[] = {arena_printf(&bench->arena, "-arch=sm_%d", kjit_context_device(bench->context)->arch),
                             "-std=c++17",
                             ("-I" CUDA_HOME "/include"),
                             ("-I" CUDA_HOME "/include/cccl"),
                             "-pch",
                             arena_printf(&bench->arena, "--pch-dir=%s", bench->scratch)};
    nvrtcProgram program;
    CUmodule module;
    CUfunction function;
    size_t size;
    double start = now_ms();
    if (nvrtcCreateProgram(&program, source, "peer.cu", 0, NULL, NULL) ||
        nvrtcCompileProgram(program, precompiles ? 6 : 4, options) || nvrtcGetCUBINSize(program, &size))
        give_up("NVRTC failed on %s", name);
    char *cubin = arena_alloc(&bench->arena, size);
    nvrtcGetCUBIN(program, cubin);
    must_cuda(cuModuleLoadData(&module, cubin));
    must_cuda(cuModuleGetFunction(&function, module, name));
    double elapsed = now_ms() - start;
    must_cuda(cuModuleUnload(module));
    nvrtcDestroyProgram(&program);
    return elapsed;
}

typedef struct {
    double miss, own, hit, plain, precompiled;
} Medians;

// The rivals take turns, since a host's speed drifts. Turn 0 is left out: it loads NVRTC and precompiles the header.
static Medians time_in_turns(Bench *bench, const char *text) {
    double misses[MISSES + MISSES_A_TURN], own[MISSES + MISSES_A_TURN], plain[TURNS + 1], precompiled[TURNS + 1],
        hits[HITS];
    const char *source = NULL, *name = NULL;
    for (int turn = 0; turn <= TURNS; turn++) {
        plain[turn] = time_nvrtc(bench, text, false);
        precompiled[turn] = time_nvrtc(bench, text, true);
        for (int i = turn * MISSES_A_TURN; i < (turn + 1) * MISSES_A_TURN; i++) {
            source = unique_source(bench, text, &name);
            misses[i] = time_kjit(bench->context, source, name, false, &own[i]);
        }
    }
    for (int i = 0; i < HITS; i++) hits[i] = time_kjit(bench->context, source, name, true, NULL);
    return (Medians){median(misses + MISSES_A_TURN, MISSES), median(own + MISSES_A_TURN, MISSES), median(hits, HITS),
                     median(plain + 1, TURNS), median(precompiled + 1, TURNS)};
}

// A new context has no helper running, so its first compile starts one.
static double first_compile(Bench *bench, const char *text) {
    double times[5];
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        kjit_context *context;
        const char *name, *source = unique_source(bench, text, &name);
        must(kjit_open(&context, NULL));
        times[i] = time_kjit(context, source, name, false, NULL);
        kjit_close(context);
    }
    return median(times, COUNT_OF(times));
}

void bench_compile(Bench *bench) {
    const char *cupy =
        capture(&bench->arena,
                arena_printf(&bench->arena, "CUPY_CACHE_DIR=%s/cupy python3 bench/cupy_peer.py", bench->scratch));
    if (!cupy) puts("CuPy could not be run, so its figures are left out");
    puts("\nSource to launchable, in ms\n"
         "                kjit miss  own share  first miss  disk hit | NVRTC+headers   with PCH  | cupyx.jit miss   "
         "disk hit");
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        if (kjit_context_device(bench->context)->arch < subjects[i].least_arch) continue;
        const char *text = read_text(&bench->arena, subjects[i].path);
        Medians ms = time_in_turns(bench, text);
        printf("%-15s %9.1f %10.1f %11.1f %9.3f | %6.0f %5.1fx %5.0f %4.1fx", subjects[i].name, ms.miss, ms.own,
               first_compile(bench, text), ms.hit, ms.plain, ms.plain / ms.miss, ms.precompiled,
               ms.precompiled / ms.miss);
        double twin = figure_after(cupy, arena_printf(&bench->arena, "%s miss", subjects[i].name));
        if (twin)
            printf(" | %6.0f %5.1fx %10.2f", twin, twin / ms.miss,
                   figure_after(cupy, arena_printf(&bench->arena, "%s hit", subjects[i].name)));
        putchar('\n');
    }
    if (cupy) printf("cupyx.jit takes %.1f us a launch\n", figure_after(cupy, "launch"));
}
