// Any schedule of a random kernel must give the general kernel's bits, at small and ragged sizes.
#include "tests/harness.h"
#include "tests/random/grower.h"
#include "tests/random/kernels.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { KERNELS = 25, ARRAYS = 6, FIRST_WRITTEN = 3, MOST_ELEMENTS = 40000 };

typedef struct {
    kjit_type type;
    int sizes[4];
    kjit_config config;
    const char *schedule;
} Trial;

typedef struct {
    uint64_t written[ARRAYS - FIRST_WRITTEN][MOST_ELEMENTS];
} Result;

#define ONE_OF(grower, ...) ((const int[]){__VA_ARGS__})[random_below(grower, COUNT_OF(((const int[]){__VA_ARGS__})))]

static Trial random_trial(Grower *dice, NestKernelKind kind, kjit_type type) {
    Trial trial = {.type = type};
    trial.sizes[0] = ONE_OF(dice, 7, 16, 20, 32, 37, 48);
    trial.sizes[1] = ONE_OF(dice, 5, 8, 12, 16);
    trial.sizes[2] = ONE_OF(dice, 1, 3, 4);
    trial.sizes[3] = ONE_OF(dice, 3, 4, 8, 12);
    kjit_dim block = kjit_xyz((uint64_t)ONE_OF(dice, 4, 8, 16, 24), (uint64_t)ONE_OF(dice, 1, 4), 1);
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): ONE_OF gives no zero
    kjit_dim grid = {(trial.sizes[0] - 1) / block.x + 1, (trial.sizes[1] - 1) / block.y + 1, (uint64_t)trial.sizes[2]};
    uint64_t blocks = (uint64_t)(trial.sizes[0] * trial.sizes[1] * trial.sizes[2] - 1) / (4 * block.x) + 1;
    if (kind == STRIDED) blocks = (blocks + 1) / 2;
    trial.config = kind == OVER_A_SPACE ? kjit_grid3(grid, block) : kjit_grid(blocks, 4 * block.x);
    int first = ONE_OF(dice, 0, 0, 1, 1, 2), second = (first + ONE_OF(dice, 1, 2)) % 3;
    if (trial.sizes[2] == 1 || kind == STRIDED) first %= 2, second = 1 - first;
    int tile[] = {ONE_OF(dice, 1, 2, 4, 4, 8), ONE_OF(dice, 1, 1, 2, 4)};
    int threads[] = {ONE_OF(dice, 1, 3, 8, 32), ONE_OF(dice, 1, 2, 4)};
    trial.schedule = TEXT("axes=%d,%d tile=%d,%d block=%d,%d", first, second, tile[0], tile[1], threads[0], threads[1]);
    return trial;
}

static kjit_array *filled(kjit_type type, size_t count, unsigned seed) {
    static uint64_t room[MOST_ELEMENTS];
    for (size_t i = 0; i < count; i++) {
        uint64_t value = (i + seed) * 2654435761u >> 11 & 127;
        size_t size = kjit_type_size(type);
        const void *bytes = type == KJIT_F32   ? (const void *)&(float){(float)value}
                            : type == KJIT_F64 ? (const void *)&(double){(double)value}
                                               : &value;
        memcpy((char *)room + i * size, bytes, size);
    }
    kjit_array *array;
    OK(kjit_array_from_host(&array, device_context(), type, count, room));
    return array;
}

// With `code`, it only gives the variant for these arguments.
static void run(kjit_kernel *kernel, const Trial *trial, kjit_config config, Result *result, kjit_output **code) {
    const int *n = trial->sizes, cells = n[0] * n[1] * n[2],
              counts[] = {cells, n[0] * n[3], n[1] * n[3], cells, cells, cells * n[3]};
    kjit_array *arrays[ARRAYS];
    kjit_arg args[ARRAYS + COUNT_OF(trial->sizes)];
    for (unsigned i = 0; i < ARRAYS; i++)
        args[i] = kjit_arg_array(arrays[i] = filled(trial->type, (size_t)counts[i], 999 * i));
    for (size_t i = 0; i < COUNT_OF(trial->sizes); i++) args[ARRAYS + i] = kjit_arg_int(n[i]);
    if (code)
        OK(kjit_kernel_emit(code, kernel, &config, args, COUNT_OF(args), KJIT_EMIT_CUDA));
    else
        OK(kjit_launch(kernel, &config, args, COUNT_OF(args)));
    for (unsigned i = 0; i < ARRAYS; i++) {
        if (!code && i >= FIRST_WRITTEN)
            OK(kjit_array_to_host(arrays[i], (size_t)counts[i], result->written[i - FIRST_WRITTEN]));
        kjit_array_free(arrays[i]);
    }
}

// A checked kernel gets no variants, so the variant's text is compiled as a kernel by itself.
static void run_checked(kjit_kernel *kernel, const Trial *trial, Result *result) {
    kjit_output *code;
    run(kernel, trial, trial->config, NULL, &code);
    char *launch = strstr(kjit_output_info(code)->notes, "launched as: ");
    uint64_t blocks = strtoull(launch + strlen("launched as: "), &launch, 10);
    uint64_t threads = strtoull(strstr(launch, "of ") + strlen("of "), NULL, 10);
    kjit_module *module;
    kjit_kernel *checked;
    OK(kjit_module_from_source(&module, device_context(), kjit_output_data(code),
                               OPTIONS(.check = true, .fmad = KJIT_FMAD_OFF)));
    OK(kjit_kernel_find(&checked, module, kjit_module_kernel_name(module, 0)));
    run(checked, trial, kjit_grid(blocks, threads), result, NULL);
    kjit_kernel_free(checked);
    kjit_module_free(module);
    kjit_output_free(code);
}

// Returns whether the kernel took the schedule.
static bool compare_kernel(kjit_module *module, const char *source, uint64_t seed, int index) {
    static Result general, variant;
    static char explanation[1 << 14];
    kjit_kernel *kernel;
    OK(kjit_kernel_find(&kernel, module, TEXT("s%d::k", index)));
    Grower dice = grower_of(NULL, seed * KERNELS + (uint64_t)index, NULL, NULL);
    Trial trial = random_trial(&dice, nest_kernel_kind(index), kjit_kernel_parameter(kernel, 0)->type);
    const char *what = TEXT("seed %" PRIu64 ", s%d::k, %s, sizes %d %d %d %d: %.2000s", seed, index, trial.schedule,
                            trial.sizes[0], trial.sizes[1], trial.sizes[2], trial.sizes[3],
                            strstr(strstr(source, TEXT("namespace s%d ", index)), "int nk)"));
    general = variant = (Result){0};
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_OFF));
    run(kernel, &trial, trial.config, &general, NULL);
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    OK(kjit_kernel_schedule(kernel, trial.schedule));
    run(kernel, &trial, trial.config, &variant, NULL);
    kjit_kernel_explain(kernel, explanation, sizeof explanation);
    ck_assert_msg(!strstr(explanation, "failed"), "%.600s\n%s", explanation, what);
    ck_assert_msg(same_bytes(&general, &variant, sizeof general), "it differs for %s", what);
    bool is_scheduled = strstr(explanation, "remapped: ");
    if (is_scheduled && strcmp(test_device, "cpu") == 0) {
        run_checked(kernel, &trial, &variant);
        ck_assert_msg(same_bytes(&general, &variant, sizeof general), "its text differs for %s", what);
    }
    kjit_kernel_free(kernel);
    return is_scheduled;
}

TEST_ROUNDS(random_schedules_give_the_same_bits, NEEDS_ANY_DEVICE, NULL, 8) {
    const char *asked = getenv("KJIT_TEST_MODULES");
    int modules = asked ? (int)strtol(asked, NULL, 10) : 1, scheduled = 0;
    for (int i = 0; i < modules; i++) {
        uint64_t seed = 1000 * test_seed() + (uint64_t)i;
        Buffer source = {0};
        kjit_module *module;
        random_nest_kernels(&source, seed, KERNELS);
        OK(kjit_module_from_source(&module, device_context(), source.data, NULL));
        for (int index = 0; index < KERNELS; index++) scheduled += compare_kernel(module, source.data, seed, index);
        kjit_module_free(module);
        buffer_free(&source);
    }
    ck_assert_int_gt(scheduled, modules * KERNELS / 2);
    if (!asked) return;
    printf("%d kernels agreed: %d scheduled\n", modules * KERNELS, scheduled);
    fflush(stdout);
}
