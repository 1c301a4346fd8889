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

CUmodule nvcc_module(Bench *bench, const char *source) {
    const char *path = arena_printf(&bench->arena, "%s/peer.cu", bench->scratch);
    const char *command = arena_printf(&bench->arena, "nvcc -O3 -w -cubin -arch=sm_%d %s -o %sbin",
                                       kjit_context_device(bench->context)->arch, path, path);
    if (file_publish(path, bytes_of(source), 0600) || !capture(&bench->arena, command)) give_up("nvcc failed");
    CUmodule module;
    must_cuda(cuModuleLoad(&module, arena_printf(&bench->arena, "%sbin", path)));
    return module;
}

kjit_array *random_array(Bench *bench, kjit_type type, size_t count) {
    static const char source[] = "__global__ void scatter(unsigned *words, size_t count, unsigned seed, bool real) {\n"
                                 "    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;\n"
                                 "    unsigned long long bits = (i + seed) * 0x9e3779b97f4a7c15;\n"
                                 "    bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93 >> 32;\n"
                                 "    if (i < count) words[i] = real ? __float_as_uint((int)bits * 0x1p-31f) : bits;\n"
                                 "}\n";
    static kjit_kernel *scatter;
    static unsigned seed;
    if (!scatter) scatter = kernel_from(bench, source, "scatter", NULL);
    kjit_array *array;
    size_t words = count * kjit_type_size(type) / 4;
    must(kjit_array_new(&array, bench->context, type, count));
    must(KJIT_LAUNCH(scatter, kjit_cover(words), kjit_array_data(array), words, seed += 1000000007u, type == KJIT_F32));
    return array;
}

void time_pair(void (*launch)(void *data, int which), void *data, double ms[2]) {
    enum { WARM_UPS = 3, ROUNDS = 15, BATCH = 4 };
    double times[2][ROUNDS];
    CUevent start, stop;
    must_cuda(cuEventCreate(&start, 0));
    must_cuda(cuEventCreate(&stop, 0));
    for (int round = -WARM_UPS; round < ROUNDS; round++) {
        for (int which = 0; which < 2; which++) {
            float elapsed;
            // One launch ahead of the clock keeps the GPU busy while the others are queued.
            launch(data, which);
            must_cuda(cuEventRecord(start, NULL));
            for (int i = 0; i < BATCH; i++) launch(data, which);
            must_cuda(cuEventRecord(stop, NULL));
            must_cuda(cuEventSynchronize(stop));
            must_cuda(cuEventElapsedTime(&elapsed, start, stop));
            if (round >= 0) times[which][round] = elapsed / BATCH;
        }
    }
    for (int which = 0; which < 2; which++) ms[which] = median(times[which], ROUNDS);
    must_cuda(cuEventDestroy(start));
    must_cuda(cuEventDestroy(stop));
}
