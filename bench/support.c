#include "base/file.h"
#include "bench/bench.h"

void must_cuda(CUresult result) {
    if (result != CUDA_SUCCESS) give_up("CUDA error %d", result);
}

kjit_kernel *kernel_from(Bench *bench, const char *source, const char *name, const kjit_compile_options *options) {
    kjit_module *module;
    kjit_kernel *kernel;
    must(kjit_module_from_source(&module, bench->context, source, options));
    must(kjit_kernel_find(&kernel, module, name));
    kjit_module_free(module);
    return kernel;
}

const char *nvcc_cubin(Bench *bench, const char *path) {
    const char *cubin = arena_printf(&bench->arena, "%s/peer.cubin", bench->scratch);
    const char *command = arena_printf(&bench->arena, "nvcc -O3 -w -cubin -arch=sm_%d -x cu %s -o %s",
                                       kjit_context_device(bench->context)->arch, path, cubin);
    if (!capture(&bench->arena, command)) give_up("nvcc failed");
    return cubin;
}

CUmodule nvcc_module(Bench *bench, const char *source) {
    const char *path = arena_printf(&bench->arena, "%s/peer.cu", bench->scratch);
    if (file_publish(path, bytes_of(source), 0600)) give_up("cannot write %s", path);
    CUmodule module;
    must_cuda(cuModuleLoad(&module, nvcc_cubin(bench, path)));
    return module;
}

kjit_array *random_array(Bench *bench, kjit_type type, size_t count) {
    static const char source[] = "__global__ void scatter(unsigned *words, size_t count, unsigned seed, bool real, "
                                 "bool halves, bool doubles) {\n"
                                 "    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;\n"
                                 "    unsigned long long bits = (i + seed) * 0x9e3779b97f4a7c15;\n"
                                 "    bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93 >> 32;\n"
                                 "    if (halves) bits = (bits & 0x8fff8fff) | 0x30003000;\n"
                                 "    if (doubles && i % 2) bits = __double2hiint((int)bits * 0x1p-31);\n"
                                 "    if (i < count) words[i] = real ? __float_as_uint((int)bits * 0x1p-31f) : bits;\n"
                                 "}\n";
    static kjit_kernel *scatter;
    static unsigned seed;
    if (!scatter)
        must(kjit_kernel_specialize(scatter = kernel_from(bench, source, "scatter", NULL), KJIT_SPECIALIZE_OFF));
    kjit_array *array;
    size_t words = count * kjit_type_size(type) / 4;
    must(kjit_array_new(&array, bench->context, type, count));
    must(KJIT_LAUNCH(scatter, kjit_cover(words), kjit_array_data(array), words, seed += 1000000007u, type == KJIT_F32,
                     type == KJIT_F16, type == KJIT_F64));
    return array;
}

kjit_tensor_map square_map(kjit_array *array, int64_t side, int64_t rows, int64_t columns, size_t swizzle_bytes) {
    kjit_array *square;
    kjit_tensor_map map;
    kjit_tensor_map_options options = {
        .size = sizeof options, .swizzle_bytes = swizzle_bytes, .l2_promotion_bytes = 2 * swizzle_bytes};
    must(kjit_array_reshape(&square, array, 2, (int64_t[]){side, side}));
    must(kjit_array_tensor_map(&map, square, 2, (int64_t[]){rows, columns}, &options));
    kjit_array_free(square);
    return map;
}

unsigned count_differences(Bench *bench, kjit_array *a, kjit_array *b, float tolerance) {
    static const char source[] =
        "#include <cuda_fp16.h>\n"
        "__global__ void differ(const unsigned *a, const unsigned *b, size_t count, bool real, bool halves, bool "
        "doubles, float "
        "tolerance, unsigned *found) {\n"
        "    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;\n"
        "    if (i >= count || a[i] == b[i]) return;\n"
        "    float2 x = {__uint_as_float(a[i])}, y = {__uint_as_float(b[i])};\n"
        "    if (halves) x = __half22float2(((half2 *)a)[i]), y = __half22float2(((half2 *)b)[i]);\n"
        "    if (doubles) x.x = ((double *)a)[i / 2], y.x = ((double *)b)[i / 2];\n"
        "    bool near = fabsf(x.x - y.x) <= tolerance * (1 + fabsf(y.x)) && fabsf(x.y - y.y) <= tolerance * (1 + "
        "fabsf(y.y));\n"
        "    if (!(real || halves || doubles) || !near) atomicAdd(found, 1);\n"
        "}\n";
    kjit_kernel *differ = kernel_from(bench, source, "differ", NULL);
    kjit_array *found;
    unsigned differences;
    kjit_type type = kjit_array_type(a);
    size_t words = kjit_array_count(a) * kjit_type_size(type) / 4;
    must(kjit_array_new(&found, bench->context, KJIT_U32, 1));
    must(KJIT_LAUNCH(differ, kjit_cover(words), kjit_array_data(a), kjit_array_data(b), words, type == KJIT_F32,
                     type == KJIT_F16, type == KJIT_F64, tolerance, found));
    must(kjit_array_to_host(found, 1, &differences));
    kjit_array_free(found);
    kjit_kernel_free(differ);
    return differences;
}

WarmUp warm_up(kjit_kernel *kernel, const kjit_config *config, const kjit_arg *args, size_t count) {
    enum { LEAST_LAUNCHES = 600, LEAST_MS = 20 };
    kjit_variant_counts before = {.size = sizeof before}, now = before;
    WarmUp found = {0};
    must(kjit_kernel_variants(&before, kernel));
    must_cuda(cuCtxSynchronize());
    double start = now_ms();
    for (int i = 0; now.pending || i < 8 || (i < LEAST_LAUNCHES && now_ms() - start < LEAST_MS); i++) {
        must(kjit_launch(kernel, config, args, count));
        must(kjit_kernel_variants(&now, kernel));
        if (found.ms_to_variant == 0 && now.specialized_launches > before.specialized_launches)
            found.ms_to_variant = now_ms() - start;
        must_cuda(cuCtxSynchronize());
    }
    found.stall_ms = now.longest_load_ms;
    return found;
}

void time_rivals(Bench *bench, void (*launch)(void *data, int which), void *data, int count, double *ms) {
    enum { WARM_UPS = 3, ROUNDS = 15, BATCH = 4, PAUSE_CYCLES = 150000 };
    kjit_kernel *pause = kernel_from(
        bench, "__global__ void pause(long cycles) { for (long start = clock64(); clock64() - start < cycles;) {} }",
        "pause", NULL);
    must(kjit_kernel_specialize(pause, KJIT_SPECIALIZE_OFF));
    double times[MOST_RIVALS][ROUNDS];
    CUevent start, stop;
    must_cuda(cuEventCreate(&start, 0));
    must_cuda(cuEventCreate(&stop, 0));
    for (int round = -WARM_UPS; round < ROUNDS; round++) {
        for (int which = 0; which < count; which++) {
            float elapsed;
            // The GPU is held up while the batch is queued, so that the host's time is not counted. The first launch
            // warms it.
            must(KJIT_LAUNCH(pause, kjit_grid(1, 1), PAUSE_CYCLES));
            launch(data, which);
            must_cuda(cuEventRecord(start, NULL));
            for (int i = 0; i < BATCH; i++) launch(data, which);
            must_cuda(cuEventRecord(stop, NULL));
            must_cuda(cuEventSynchronize(stop));
            must_cuda(cuEventElapsedTime(&elapsed, start, stop));
            if (round >= 0) times[which][round] = elapsed / BATCH;
        }
    }
    for (int which = 0; which < count; which++) ms[which] = median(times[which], ROUNDS);
    must_cuda(cuEventDestroy(start));
    must_cuda(cuEventDestroy(stop));
    kjit_kernel_free(pause);
}

enum { COPIED_BYTES = 1 << 30 };

static void copy_half(void *room, int which) {
    (void)which;
    must_cuda(cuMemcpyDtoDAsync((CUdeviceptr)room + COPIED_BYTES, (CUdeviceptr)room, COPIED_BYTES, NULL));
}

double copied_bytes_per_ms(Bench *bench) {
    double ms;
    kjit_array *room = random_array(bench, KJIT_F32, 2ul * COPIED_BYTES / sizeof(float));
    time_rivals(bench, copy_half, kjit_array_data(room), 1, &ms);
    kjit_array_free(room);
    return 2.0 * COPIED_BYTES / ms;
}
