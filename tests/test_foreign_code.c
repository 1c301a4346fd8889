// Modules from PTX and cubins that were made elsewhere.
#include "tests/harness.h"

#include <stdio.h>

static const char source[] =
    "struct Pair { int a; double b; };\n"
    "struct Large { char bytes[5000]; };\n"
    "namespace ns {\n"
    "__device__ int offset = 5;\n"
    "__global__ void scale(float *p, short n, float by, Pair pair) {\n"
    "    if (threadIdx.x < n) p[threadIdx.x] = p[threadIdx.x] * by + pair.b + offset;\n"
    "}\n"
    "}\n"
    "extern \"C\" __global__ void large(char c, Large large, int *p) { *p = large.bytes[c]; }\n"
    "__global__ void over(int) {}\n"
    "__global__ void over(float) {}\n";

typedef struct {
    int a;
    double b;
} Pair;

// PTX in the first round, and a cubin in the second.
static Bytes code_of_round(int arch) {
    kjit_output *output;
    OK(kjit_compile_source(&output, open_on("none"), source, test_round ? KJIT_EMIT_CUBIN : KJIT_EMIT_PTX,
                           OPTIONS(.native = true, .arch = TEXT("sm_%d", arch))));
    Bytes code = {arena_copy(&test_arena, kjit_output_data(output), kjit_output_size(output)),
                  kjit_output_size(output)};
    kjit_output_free(output);
    return code;
}

TEST_ROUNDS(the_sizes_of_its_parameters_are_checked, NEEDS_NOTHING, NULL, 2) {
    kjit_context *context = open_on("dry");
    Bytes code = code_of_round(90);
    kjit_module *module;
    kjit_kernel *scale, *other;
    kjit_config one = kjit_grid(1, 1);
    Pair pair = {1, 2};
    OK(kjit_module_from_code(&module, context, code.data, code.size));
    module_kept(module);
    scale = kernel_in(module, "ns::scale");
    OK(KJIT_PREPARE(scale, one, NULL, -3, 0.5, pair));
    OK(KJIT_PREPARE(scale, one, NULL, 65535, 0.5, pair));
    FAILS(KJIT_PREPARE(scale, one, NULL, 65536, 0.5, pair), KJIT_ERROR_ARGUMENT, "65536, which does not fit");
    FAILS(KJIT_PREPARE(scale, one, NULL, 1.0, 0.5, pair), KJIT_ERROR_ARGUMENT, "parameter 2");
    FAILS(KJIT_PREPARE(scale, one, NULL, 1, &pair, pair), KJIT_ERROR_ARGUMENT, "the argument is a pointer");
    FAILS(KJIT_PREPARE(scale, one, NULL, 1, 0.5, one), KJIT_ERROR_ARGUMENT, "not 16");
    FAILS(KJIT_PREPARE(scale, one, NULL, 1, 0.5), KJIT_ERROR_ARGUMENT, "takes 4 arguments");
    other = kernel_in(module, "large");
    ck_assert_uint_eq(kjit_kernel_parameter(other, 1)->size, 5000);
    ck_assert_uint_eq(kjit_kernel_parameter(other, 2)->offset, 5008);
    other = kernel_in(module, "_Z4overf");
    FAILS(kjit_kernel_find(&other, module, "over"), KJIT_ERROR_NOT_FOUND, "_Z4overi");
    FAILS(kjit_kernel_find(&other, module, "over<int>"), KJIT_ERROR_NOT_FOUND, "no kernel named");
    FAILS(kjit_module_from_code(&module, open_on("cpu"), code.data, code.size), KJIT_ERROR_ARGUMENT, "only on a GPU");
}

TEST_ROUNDS(damaged_code_is_refused_or_read_safely, NEEDS_NOTHING, NULL, 2) {
    kjit_context *context = open_on("dry");
    Bytes code = code_of_round(90);
    kjit_module *module;
    char *copy = arena_copy(&test_arena, code.data, code.size);
    size_t cut = test_round ? code.size - 1 : (size_t)(strstr(code.data, "ret;") - code.data);
    FAILS(kjit_module_from_code(&module, context, code.data, cut), KJIT_ERROR_ARGUMENT, "cut short");
    for (size_t i = 0; i < code.size; copy[i] = code.data[i], i++) {
        copy[i] = (char)~copy[i];
        kjit_status status = kjit_module_from_code(&module, context, copy, code.size);
        ck_assert(status == KJIT_OK || status == KJIT_ERROR_ARGUMENT);
        kjit_module_free(module);
    }
    FAILS(kjit_module_from_code(&module, context, source, sizeof source), KJIT_ERROR_ARGUMENT, "no PTX or cubin");
    FAILS(kjit_module_from_code(&module, context, "\x50\xed\x55\xba", 4), KJIT_ERROR_ARGUMENT, "a fatbin");
    HAS(shell("kjit inspect %s/kjit", build_dir).err, "code for the host");
}

TEST_ROUNDS(it_runs_and_its_variables_have_names, NEEDS_GPU, NULL, 2) {
    Bytes code = code_of_round(kjit_context_device(device_context())->arch);
    float host[] = {1, 2, 3};
    kjit_array *values = array_of(KJIT_F32, 3, host);
    kjit_module *module;
    kjit_kernel *scale;
    OK(kjit_module_from_code(&module, device_context(), code.data, code.size));
    module_kept(module);
    scale = kernel_in(module, "ns::scale");
    OK(kjit_variable_write(module, "ns::offset", 0, sizeof(int), &(int){100}));
    OK(KJIT_LAUNCH(scale, kjit_grid(1, 3), values, 2, 0.5, ((Pair){0, 10})));
    OK(kjit_array_to_host(values, 3, host));
    SAME_BYTES(host, ((float[]){110.5f, 111, 3}), sizeof host);

    const char *path = TEXT("%s/k.%s", scratch_dir, test_round ? "cubin" : "ptx");
    SUCCEEDS(shell("kjit samples/saxpy.kj --emit %s -o %s", test_round ? "cubin" : "ptx", path));
    const char *run =
        TEXT("kjit run %s saxpy --grid 1 --block 4 --print arg2 arg1='f32*:arange:4' arg2='f32*:fill:4:1'", path);
    ck_assert_str_eq(SUCCEEDS(shell("%s %s", run, test_round ? "arg0=f32:2 arg3=i32:4" : "arg0=2 arg3=4")),
                     "1 3 5 7\n");
    HAS(shell("%s arg0=%s arg3=f64:4", run, test_round ? "f32:2" : "2").err, "give a type of that size");
}
