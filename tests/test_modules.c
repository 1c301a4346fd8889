// Template instances and module variables.
#include "tests/harness.h"

static const char source[] =
    "__constant__ int scale[2] = {1, 2};\nnamespace n { __device__ int calls = 100; }\n__device__ const int fixed = "
    "3;\n"
    "__device__ int (*unusable)(int);\n"
    "template <class T, int N> __global__ void k(T *out) { *out = (T)N / 2 * scale[1] + n::calls++ + fixed; }\n";

static double run(kjit_module *module, const char *name, kjit_type type) {
    kjit_kernel *kernel;
    kjit_array *out = array_of(type, 1, NULL);
    union {
        int whole;
        double real;
    } found;
    OK(kjit_kernel_find(&kernel, module, name));
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), out));
    OK(kjit_array_to_host(out, 1, &found));
    kjit_kernel_free(kernel);
    return type == KJIT_I32 ? found.whole : found.real;
}

DEVICE_TEST(instances_share_their_modules_variables) {
    kjit_module *module;
    kjit_kernel *kernel;
    int value;
    size_t size;
    OK(kjit_module_from_source(&module, device_context(), source, NULL));
    OK(kjit_variable_write(module, "scale", 4, 4, &(int){10}));
    ck_assert_double_eq(run(module, "k<int, 5>", KJIT_I32), 20 + 100 + 3);
    ck_assert_double_eq(run(module, "k<double, 5>", KJIT_F64), 25 + 101 + 3);
    OK(kjit_variable_write(module, "scale", 0, 8, (int[]){0, 1000}));
    ck_assert_double_eq(run(module, "k<int, 5>", KJIT_I32), 2000 + 102 + 3);
    OK(kjit_variable_read(module, "n::calls", 0, 4, &value));
    OK(kjit_variable_size(&size, module, "scale"));
    ck_assert(value == 103 && size == 8);

    FAILS(kjit_variable_write(module, "scale", 8, 4, &value), KJIT_ERROR_ARGUMENT, "'scale' has 8");
    FAILS(kjit_variable_write(module, "fixed", 0, 4, &value), KJIT_ERROR_ARGUMENT, "is const");
    FAILS(kjit_variable_read(module, "scales", 0, 4, &value), KJIT_ERROR_NOT_FOUND, "did you mean 'scale'");
    FAILS(kjit_kernel_find(&kernel, module, "k"), KJIT_ERROR_NOT_FOUND, "named with its arguments");
    FAILS(kjit_kernel_find(&kernel, module, "k<int>"), KJIT_ERROR_COMPILE, "cannot make the kernel 'k<int>'");
    kjit_module_free(module);
}

DEVICE_TEST(halves_are_given_and_printed_as_numbers) {
    const char *path = write_text("k.cu", "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n__global__ void k(half a, "
                                          "half *x, __nv_bfloat16 *y) { x[1] *= a; *y = (float)x[0]; }");
    ck_assert_str_eq(
        SUCCEEDS(shell("kjit run %s k --grid 1 --block 1 --device %s a=1.5 x=257,3 y=0 --print x --print y", path,
                       test_device)),
        "257 4.5\n256\n");
}
