// The kernels of test_cases.c on a GPU. The driver is slow to start, so each round runs many of them in one context.
#include "tests/harness.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 8, INPUTS = 1024, OUTPUTS = 64 };

typedef struct {
    const char *name;
    kjit_specialize specialize;
    kjit_lowering lowering;
    bool check;
} Way;

// It reads " 4" or " 4,2,1", and moves past that.
static kjit_dim read_size(char **at) {
    uint64_t sizes[] = {strtoull(*at, at, 10), 1, 1};
    for (int axis = 1; axis < 3 && **at == ','; axis++) sizes[axis] = strtoull(*at + 1, at, 10);
    return (kjit_dim){sizes[0], sizes[1], sizes[2]};
}

static kjit_config config_of(const char *text) {
    kjit_config config = {.size = sizeof config};
    char *at = strchr(text, ':') + 1;
    config.grid = read_size(&at);
    config.block = read_size(&at);
    config.shared_bytes = strtoull(at, NULL, 10);
    return config;
}

// What the case prints, or the error.
static const char *output_of(const char *file, const Way *way) {
    int in[INPUTS];
    int64_t out[OUTPUTS];
    for (int i = 0; i < INPUTS; i++) in[i] = i;
    memset(out, -1, sizeof out);
    kjit_array *input = array_of(KJIT_I32, INPUTS, in), *output = array_of(KJIT_I64, OUTPUTS, out);
    const kjit_compile_options *options = OPTIONS(.lowering = way->lowering, .check = way->check);
    kjit_module *module = NULL;
    kjit_kernel *kernel;
    bool failed = kjit_module_from_file(&module, device_context(), file, options) ||
                  kjit_kernel_find(&kernel, module, "k") || kjit_kernel_specialize(kernel, way->specialize) ||
                  KJIT_LAUNCH(kernel, config_of(read_text(file)), input, output) ||
                  kjit_array_to_host(output, OUTPUTS, out);
    const char *printed = failed ? TEXT("%s\n", kjit_error_message()) : "";
    kjit_module_free(module);
    for (int i = 0; !failed && i < OUTPUTS; i++)
        printed = TEXT("%s%lld%c", printed, (long long)out[i], i + 1 < OUTPUTS ? ' ' : '\n');
    return printed;
}

static void run_cases(const char *pattern, const Way *ways, size_t way_count, size_t first, size_t step) {
    const char *failures = "";
    glob_t files;
    ck_assert_int_eq(glob(pattern, GLOB_BRACE, NULL, &files), 0);
    for (size_t i = first; i < files.gl_pathc; i += step) {
        const char *file = files.gl_pathv[i];
        const char *expected = read_text(TEXT("%.*s.out", (int)(strlen(file) - strlen(".cu")), file));
        for (const Way *way = ways; way < ways + way_count; way++) {
            if (way->lowering == KJIT_LOWER_CG && strstr(read_text(file), "direct-only")) continue;
            const char *printed = output_of(file, way);
            if (strcmp(printed, expected) != 0)
                failures = TEXT("%s\n%s, %s: %.200s", failures, file, way->name, printed);
        }
    }
    globfree(&files);
    ck_assert_msg(!failures[0], "%.3000s", failures);
}

static const Way ways[] = {
    {.name = "as it is", .specialize = KJIT_SPECIALIZE_OFF},
    {.name = "checked", .check = true},
    {.name = "eager", .specialize = KJIT_SPECIALIZE_EAGER},
    {.name = "verified", .specialize = KJIT_SPECIALIZE_VERIFY},
    {.name = "in the cg lowering", .lowering = KJIT_LOWER_CG},
};

TEST_ROUNDS(each_case_gives_the_expected_output, NEEDS_GPU, NULL, ROUNDS) {
    run_cases("tests/{cases,language}/*.cu", ways, COUNT_OF(ways), (size_t)test_round, ROUNDS);
}

GPU_TEST(the_oldest_nvrtcs_cubin_gives_it_too) {
    setenv("KJIT_NVRTC", "build/deps/nvrtc-11.8/nvidia/cuda_nvrtc/lib", 1);
    run_cases("tests/cases/*.cu", ways, 1, 0, 1);
}
