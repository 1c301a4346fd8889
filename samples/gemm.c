// Two matrix products: in floats with memcpy_async, and in halves on the tensor cores.
#include "sample.h"

// The entries are 0, 1 and 2, so that every sum is exact in both formats.
static unsigned entry(size_t index, unsigned seed) { return (unsigned)((index + seed) * 2654435761u >> 13) % 3; }

// The bits of the half that holds a whole number below 2,048.
static uint16_t half_of(unsigned whole) {
    unsigned exponent = whole ? 31 - (unsigned)__builtin_clz(whole) : 0;
    return whole ? (uint16_t)(((exponent + 14) << 10) + (whole << (10 - exponent))) : 0;
}

static void set(void *elements, size_t index, unsigned value, bool is_half) {
    if (is_half)
        ((uint16_t *)elements)[index] = half_of(value);
    else
        ((float *)elements)[index] = (float)value;
}

static kjit_tensor_map map_of(kjit_array *array, int64_t n, int64_t tile_rows) {
    kjit_array *square;
    kjit_tensor_map map;
    check(kjit_array_reshape(&square, array, 2, (int64_t[]){n, n}));
    check(kjit_array_tensor_map(
        &map, square, 2, (int64_t[]){tile_rows, 64},
        &(kjit_tensor_map_options){.size = sizeof(kjit_tensor_map_options), .swizzle_bytes = 128}));
    kjit_array_free(square);
    return map;
}

// Its blocks stay, in pairs, and each pair takes tiles in turn.
static void launch_with_maps(kjit_kernel *kernel, int multiprocessors, kjit_array *a, kjit_array *b, kjit_array *c,
                             int64_t n) {
    kjit_config config = kjit_grid(multiprocessors / 2 * 2ul, 288);
    kjit_tensor_map maps[] = {map_of(a, n, 128), map_of(b, n, 128), map_of(c, n, 16)};
    config.shared_bytes = 225 << 10, config.overlaps = true;
    check(KJIT_LAUNCH(kernel, config, maps[0], maps[1], maps[2], n));
}

static int multiply(kjit_context *context, const char *name, bool is_half) {
    const kjit_device_info *device = kjit_context_device(context);
    bool is_gpu = device->kind == KJIT_DEVICE_GPU, has_wgmma = is_half && is_gpu && device->arch == 90;
    // The CPU device makes only the first tile.
    size_t n = is_gpu ? 512 : 256, rows = is_gpu ? n : 128, size = is_half ? 2 : 4;
    char *host = host_memory(4 * n * n, size), *expected = host + 2 * n * n * size, *found = expected + n * n * size,
         file[16];
    for (size_t at = 0; at < n * n; at++) {
        unsigned sum = 0;
        for (size_t k = 0; k < n && at < rows * n; k++)
            sum += entry(at / n * n + k, 1) * entry(is_half ? at % n * n + k : k * n + at % n, 2);
        set(host, at, entry(at, 1), is_half), set(host, n * n + at, entry(at, 2), is_half),
            set(expected, at, sum, is_half);
    }

    kjit_module *module;
    kjit_kernel *kernel;
    kjit_array *operands, *a, *b, *c;
    // Shallow stages fit in the shared memory of any GPU.
    kjit_compile_options options = {.size = sizeof options,
                                    .arch = has_wgmma ? "sm_90a" : NULL,
                                    .defines = (const char *[]){"DEPTH=8"},
                                    .define_count = !is_half};
    kjit_config config = kjit_grid3(kjit_xyz(n / 256, rows / 128, 1), kjit_xyz(256, 1, 1));
    config.shared_bytes = (size_t)(is_half ? 8 : 37) << 10;
    snprintf(file, sizeof file, "%s.kj", name);
    check(kjit_module_from_file(&module, context, beside_program(file), &options));
    check(kjit_kernel_find(&kernel, module, name));
    check(kjit_array_from_host(&operands, context, is_half ? KJIT_F16 : KJIT_F32, 2 * n * n, host));
    check(kjit_array_slice(&a, operands, 0, n * n));
    check(kjit_array_slice(&b, operands, n * n, n * n));
    check(kjit_array_new(&c, context, kjit_array_type(a), n * n));
    if (has_wgmma)
        launch_with_maps(kernel, device->multiprocessors, a, b, c, (int64_t)n);
    else
        check(KJIT_LAUNCH(kernel, config, a, b, c, n));
    check(kjit_array_to_host(c, n * n, found));

    int status = conclude(name, context, module, memcmp(found, expected, n * n * size) != 0);
    kjit_array_free(operands);
    kjit_array_free(a);
    kjit_array_free(b);
    kjit_array_free(c);
    kjit_kernel_free(kernel);
    kjit_module_free(module);
    free(host);
    return status;
}

int main(void) {
    kjit_context *context = open_device();
    int status = multiply(context, "sgemm", false);
    status |= multiply(context, "hgemm", true);
    kjit_close(context);
    return status;
}
