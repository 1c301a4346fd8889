// Random kernels must give the same results however they are compiled. Fusion is off where another compiler takes part.
#include "tests/harness.h"
#include "tests/random/kernels.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { KERNELS = 25, INPUTS = 1024 };

typedef struct {
    long long of[KERNELS][RANDOM_THREADS];
} Results;

typedef enum { SCALARS, COLLECTIVES, OBJECTS, KIND_COUNT } Kind;

static const char *generate(Kind kind) {
    Buffer text = {0};
    if (kind == OBJECTS)
        random_object_kernels(&text, test_seed(), KERNELS);
    else
        random_kernels(&text, test_seed(), KERNELS, kind == COLLECTIVES);
    const char *source = TEXT("%s", text.data);
    buffer_free(&text);
    return source;
}

typedef void Launcher(void *module, const char *name, kjit_array *in, kjit_array *out);

static const Results *collect(kjit_context *context, Launcher *launch, void *module) {
    Results *results = ARENA_NEW(&test_arena, Results);
    int counting[INPUTS];
    kjit_array *in, *out;
    for (int i = 0; i < INPUTS; i++) counting[i] = i;
    OK(kjit_array_from_host(&in, context, KJIT_I32, INPUTS, counting));
    for (int i = 0; i < KERNELS; i++) {
        OK(kjit_array_new(&out, context, KJIT_I64, RANDOM_THREADS));
        launch(module, TEXT("k%d", i), in, out);
        OK(kjit_array_to_host(out, RANDOM_THREADS, results->of[i]));
        kjit_array_free(out);
    }
    kjit_array_free(in);
    return results;
}

static void launch_with_kjit(void *module, const char *name, kjit_array *in, kjit_array *out) {
    kjit_kernel *kernel;
    OK(kjit_kernel_find(&kernel, module, name));
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, RANDOM_THREADS), in, out));
    kjit_kernel_free(kernel);
}

static const Results *from_kjit(kjit_context *context, const char *source, const kjit_compile_options *options) {
    kjit_module *module;
    OK(kjit_module_from_source(&module, context, source, options));
    const Results *results = collect(context, launch_with_kjit, module);
    kjit_module_free(module);
    return results;
}

static const char host_prelude[] = "#include <stdio.h>\n"
                                   "#define __global__\n#define __device__\n#define __constant__\n"
                                   "#define __align__(n) __attribute__((aligned(n)))\n"
                                   "#define __umul64hi(a, b) (unsigned long long)((unsigned __int128)(a) * (b) >> 64)\n"
                                   "int __clzll(long long a) { return a ? __builtin_clzll(a) : 64; }\n"
                                   "#define clock() 0\n#define __nanosleep(ns) (void)0\n"
                                   "struct { unsigned x; } threadIdx;\n";
static const char host_main[] = "int main() {\n"
                                "    static int in[INPUTS];\n"
                                "    long long out[THREADS];\n"
                                "    for (int &x : in) x = &x - in;\n"
                                "    for (auto k : {KERNELS})\n"
                                "        for (threadIdx.x = 0; threadIdx.x < THREADS; threadIdx.x++) {\n"
                                "            k(in, out);\n"
                                "            printf(\"%lld \", out[threadIdx.x]);\n"
                                "        }\n"
                                "}\n";

static const Results *from_host_compiler(const char *source) {
    const char *calls = "";
    for (int i = 0; i < KERNELS; i++) calls = TEXT("%sk%d, ", calls, i);
    const char *path = write_text("host.cc", TEXT("#include <initializer_list>\n%s%s\n#define KERNELS %s\n"
                                                  "enum { INPUTS = %d, THREADS = %d };\n%s",
                                                  host_prelude, source, calls, INPUTS, RANDOM_THREADS, host_main));
    char *printed =
        (char *)SUCCEEDS(shell("c++ -std=c++17 -w -ffp-contract=off %s -o %s.out && %s.out", path, path, path));
    Results *results = ARENA_NEW(&test_arena, Results);
    for (int i = 0; i < KERNELS * RANDOM_THREADS; i++)
        results->of[i / RANDOM_THREADS][i % RANDOM_THREADS] = strtoll(printed, &printed, 10);
    return results;
}

// Calls a function that returns 0 on success, given its parameter types and then its arguments.
#define CALL(library, name, parameters, ...) \
    ck_assert_msg(((int(*) parameters)dlsym(library, name))(__VA_ARGS__) == 0, name)

static void launch_with_driver(void *module, const char *name, kjit_array *in, kjit_array *out) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY), *function,
         *pointers[] = {kjit_array_data(in), kjit_array_data(out)};
    CALL(driver, "cuModuleGetFunction", (void **, void *, const char *), &function, module, name);
    CALL(driver, "cuLaunchKernel", (void *, int, int, int, int, int, int, int, void *, void **, void **), function, 1,
         1, 1, RANDOM_THREADS, 1, 1, 0, NULL, (void *[]){pointers, pointers + 1}, NULL);
}

// With its optimiser on, ptxas itself miscompiles collectives that follow recursion: see compiler/passes/recursion.c.
static const Results *from_nvrtc(const char *source, bool has_collectives) {
    const kjit_compiler_info *compiler;
    OK(kjit_context_compiler(&compiler, device_context()));
    void *nvrtc = dlopen(compiler->nvrtc_path, RTLD_LAZY), *driver = dlopen("libcuda.so.1", RTLD_LAZY), *program,
         *context, *module;
    const char *options[] = {TEXT("-arch=sm_%d", kjit_context_device(device_context())->arch), "--fmad=false",
                             "-std=c++17", has_collectives ? "-Xptxas=-O0" : "-Xptxas=-O3"};
    size_t size;
    CALL(nvrtc, "nvrtcCreateProgram", (void **, const char *, const char *, int, void *, void *), &program, source,
         "random.cu", 0, NULL, NULL);
    CALL(nvrtc, "nvrtcCompileProgram", (void *, int, const char **), program, (int)COUNT_OF(options), options);
    CALL(nvrtc, "nvrtcGetCUBINSize", (void *, size_t *), program, &size);
    char *cubin = arena_alloc(&test_arena, size);
    CALL(nvrtc, "nvrtcGetCUBIN", (void *, char *), program, cubin);
    CALL(nvrtc, "nvrtcDestroyProgram", (void **), &program);
    CALL(driver, "cuDevicePrimaryCtxRetain", (void **, int), &context, 0);
    CALL(driver, "cuCtxSetCurrent", (void *), context);
    CALL(driver, "cuModuleLoadData", (void **, void *), &module, cubin);
    return collect(device_context(), launch_with_driver, module);
}

static void assert_agree(const Results *a, const Results *b, const char *what) {
    for (int i = 0; i < KERNELS; i++) {
        ck_assert_msg(a->of[i][0] != a->of[i][1], "k%d of round %d tells its threads apart", i, test_round);
        ck_assert_msg(memcmp(a->of[i], b->of[i], sizeof a->of[i]) == 0, "%s differ on k%d of round %d", what, i,
                      test_round);
    }
}

#define UNFUSED OPTIONS(.fmad = KJIT_FMAD_OFF)

TEST_ROUNDS(random_kernels_agree_with_the_host_compiler, NEEDS_CPU_DEVICE, NULL, 8) {
    if (!machine_has_cxx()) return;
    const char *source = generate(SCALARS);
    const Results *host = from_host_compiler(source);
    assert_agree(host, from_kjit(device_context(), source, OPTIONS(.fmad = KJIT_FMAD_OFF, .check = test_round % 2)),
                 "the host and the CPU device");
}

// GCC evaluates arguments from right to left, so it also shows whether the emitted text keeps the source's order.
TEST_ROUNDS(random_objects_agree_with_the_host_compiler, NEEDS_CPU_DEVICE, NULL, 4) {
    if (!machine_has_cxx()) return;
    const char *source = generate(OBJECTS);
    const Results *host = from_host_compiler(source);
    assert_agree(host, from_kjit(device_context(), source, OPTIONS(.fmad = KJIT_FMAD_OFF, .check = test_round % 2)),
                 "the host and the CPU device");
    assert_agree(host, from_host_compiler(compile_text(source, KJIT_EMIT_CUDA, UNFUSED)),
                 "the source and the emitted text, on the host,");
}

TEST_ROUNDS(random_kernels_survive_the_emitter, NEEDS_CPU_DEVICE, NULL, 4) {
    const char *source = generate(COLLECTIVES),
               *emitted = compile_text(source, KJIT_EMIT_CUDA, OPTIONS(.arch = "sm_90"));
    HAS(emitted, "fmaf(");
    assert_agree(from_kjit(device_context(), source, OPTIONS(.check = true)),
                 from_kjit(device_context(), emitted, UNFUSED), "the source and the emitted text");
}

TEST_ROUNDS(random_kernels_agree_three_ways, NEEDS_GPU, NULL, 42) {
    Kind kind = test_round % KIND_COUNT;
    const char *source = generate(kind);
    kjit_context *cpu = open_on("cpu");
    const Results *interpreted = from_kjit(cpu, source, UNFUSED);
    const Results *compiled = from_kjit(device_context(), source, UNFUSED);
    // NVRTC elides other copies than GCC and clang do, and ends some temporaries at other moments.
    if (kind != OBJECTS) assert_agree(compiled, from_nvrtc(source, kind == COLLECTIVES), "kjit on the GPU and NVRTC");
    assert_agree(interpreted, compiled, "the CPU device and the GPU");
    // With checks, a module of objects is 100,000 lines of PTX, and an audit may have it compiled again.
    if (test_round < 2 * KIND_COUNT)
        assert_agree(
            from_kjit(cpu, source, NULL),
            from_kjit(device_context(), source, OPTIONS(.check = test_round < KIND_COUNT, .timeout_ms = 240000)),
            "the two devices, with fusion,");
}
