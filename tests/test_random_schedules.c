// Any schedule of a random kernel must give the general kernel's bits, at small and ragged sizes.
#include "tests/harness.h"
#include "tests/random/grower.h"
#include "tests/random/kernels.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { KERNELS = 25, ARRAYS = 6, SIZES = 4, FLAT_ARGUMENTS = ARRAYS + SIZES };
enum { FIRST_WRITTEN = 3, MOST_ELEMENTS = 48 * 16 * 4 * 20 };

typedef struct {
    kjit_type type;
    int sizes[SIZES];
    kjit_config config;
    const char *schedule;
} Trial;

typedef struct {
    uint64_t written[ARRAYS - FIRST_WRITTEN][MOST_ELEMENTS];
} Result;

typedef struct {
    void *arrays[ARRAYS];
    int sizes[SIZES];
} Job;

#define ONE_OF(grower, ...) ((const int[]){__VA_ARGS__})[random_below(grower, COUNT_OF(((const int[]){__VA_ARGS__})))]

static uint64_t blocks_for(int threads, uint64_t width) {
    return ((uint64_t)threads - 1) / width + 1; // NOLINT(clang-analyzer-core.DivideZero): no width is zero
}

static kjit_config random_config(Grower *dice, NestKernelKind kind, const int *sizes) {
    kjit_dim block = kjit_xyz((uint64_t)ONE_OF(dice, 4, 8, 16, 24), (uint64_t)ONE_OF(dice, 1, 4), 1);
    if (kind == IN_BLOCKS) {
        block.x = (uint64_t)ONE_OF(dice, 8, 16, 32, 32, 64);
        block.y = blocks_for(ONE_OF(dice, 32, 64, 64, 128), block.x);
    }
    uint64_t blocks = blocks_for(sizes[0] * sizes[1] * sizes[2], 4 * block.x);
    if (kind == STRIDED) return kjit_grid((blocks + 1) / 2, 4 * block.x);
    if (kind == FLAT || kind == FLAT_STREAMING) return kjit_grid(blocks, 4 * block.x);
    kjit_config config =
        kjit_grid3(kjit_xyz(blocks_for(sizes[0], block.x), blocks_for(sizes[1], block.y), (uint64_t)sizes[2]), block);
    if (kind == IN_BLOCKS) config.shared_bytes = sizeof(unsigned) * block.x * block.y;
    return config;
}

static const char *random_schedule(Grower *dice, NestKernelKind kind, const int *sizes) {
    int first = ONE_OF(dice, 0, 0, 1, 1, 2), second = (first + ONE_OF(dice, 1, 2)) % 3;
    if (sizes[2] == 1 || kind == STRIDED) first %= 2, second = 1 - first;
    // Large tiles are rare, since they are slow to compile.
    int lanes = ONE_OF(dice, 1, 2, 2, 2, 2, 4, 4, 4, 4, 4, 8, 8, 16), down = ONE_OF(dice, 1, 1, 2, 4);
    if (down > lanes) down = lanes;
    int tile[] = {lanes / down, down};
    int threads[] = {ONE_OF(dice, 1, 3, 8, 32), ONE_OF(dice, 1, 2, 4)};
    bool is_staged = kind == STREAMING || kind == FLAT_STREAMING;
    if (kind == IN_BLOCKS) {
        bool is_in_warps = random_below(dice, 2);
        threads[0] = is_in_warps ? ONE_OF(dice, 2, 3, 8) : 1;
        threads[1] = is_in_warps ? ONE_OF(dice, 1, 2) : 1;
        if (is_in_warps) tile[0] = ONE_OF(dice, 1, 1, 2), tile[1] = 1;
    }
    const char *text =
        TEXT("axes=%d,%d tile=%d,%d block=%d,%d", first, second, tile[0], tile[1], threads[0], threads[1]);
    if (!is_staged) return text;
    int depth = ONE_OF(dice, 2, 4, 4, 8);
    text = TEXT("%s stage=%d,%d", text, depth, ONE_OF(dice, 2, 3, 4));
    return TEXT("%s feed=%d", text, ONE_OF(dice, 0, 0, 1, 3));
}

static Trial random_trial(Grower *dice, NestKernelKind kind, kjit_type type) {
    Trial trial = {.type = type};
    trial.sizes[0] = ONE_OF(dice, 7, 16, 20, 32, 37, 48);
    trial.sizes[1] = ONE_OF(dice, 5, 8, 12, 16);
    trial.sizes[2] = ONE_OF(dice, 1, 3, 4);
    trial.sizes[3] =
        kind == STREAMING || kind == FLAT_STREAMING ? ONE_OF(dice, 9, 12, 16, 20) : ONE_OF(dice, 3, 4, 8, 12);
    trial.config = random_config(dice, kind, trial.sizes);
    trial.schedule = random_schedule(dice, kind, trial.sizes);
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

// Each member that a variant takes again is one of the other arguments.
static size_t repeat_members(kjit_arg *args, size_t count, const char *notes) {
    static const char *const names[] = {".a`", ".p`", ".q`", ".io`", ".out`", ".rows`", ".nx`", ".ny`", ".nz`", ".nk`"};
    for (const char *at = strstr(notes, "passed again"); at && *at != '\n'; at++)
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (starts_with(at, names[i])) args[count++] = args[i];
    return count;
}

// With `code`, it only gives the variant for these arguments. With `notes`, the kernel is the text of a variant.
static void run(kjit_kernel *kernel, const Trial *trial, kjit_config config, const char *notes, Result *result,
                kjit_output **code) {
    const int *n = trial->sizes, cells = n[0] * n[1] * n[2],
              counts[] = {cells, n[0] * n[3], n[1] * n[3], cells, cells, cells * n[3]};
    kjit_array *arrays[ARRAYS];
    kjit_arg args[2 * FLAT_ARGUMENTS + 1];
    Job job;
    for (unsigned i = 0; i < ARRAYS; i++) {
        args[i] = kjit_arg_array(arrays[i] = filled(trial->type, (size_t)counts[i], 999 * i));
        job.arrays[i] = kjit_array_data(arrays[i]);
    }
    for (size_t i = 0; i < SIZES; i++) args[ARRAYS + i] = kjit_arg_int(job.sizes[i] = n[i]);
    args[FLAT_ARGUMENTS] = kjit_arg_struct(&job, sizeof job);
    size_t count = repeat_members(args, FLAT_ARGUMENTS + 1, notes ? notes : "");
    if (code)
        OK(kjit_kernel_emit(code, kernel, &config, args, count, KJIT_EMIT_CUDA));
    else
        OK(kjit_launch(kernel, &config, args, count));
    for (unsigned i = 0; i < ARRAYS; i++) {
        if (!code && i >= FIRST_WRITTEN)
            OK(kjit_array_to_host(arrays[i], (size_t)counts[i], result->written[i - FIRST_WRITTEN]));
        kjit_array_free(arrays[i]);
    }
}

// A checked kernel gets no variants, so the variant's text is compiled as a kernel by itself. For
// sm_75 its copies are not inline PTX.
static void run_checked(kjit_kernel *kernel, const Trial *trial, Result *result) {
    kjit_output *code;
    run(kernel, trial, trial->config, NULL, NULL, &code);
    char *launch = strstr(kjit_output_info(code)->notes, "launched as: ");
    uint64_t blocks = strtoull(launch + strlen("launched as: "), &launch, 10);
    uint64_t threads = strtoull(strstr(launch, "of ") + strlen("of "), NULL, 10);
    const char *arch = strstr(kjit_output_info(code)->notes, "staged: ") ? "sm_75" : NULL;
    kjit_module *module;
    kjit_kernel *checked;
    OK(kjit_module_from_source(&module, device_context(), kjit_output_data(code),
                               OPTIONS(.check = true, .arch = arch, .fmad = KJIT_FMAD_OFF)));
    OK(kjit_kernel_find(&checked, module, kjit_module_kernel_name(module, 0)));
    run(checked, trial, kjit_grid(blocks, threads), kjit_output_info(code)->notes, result, NULL);
    kjit_kernel_free(checked);
    kjit_module_free(module);
    kjit_output_free(code);
}

typedef struct {
    int scheduled, staged, merged, in_warps, crashes;
} Counts;

static void compare_kernel(kjit_module *module, const char *source, uint64_t seed, int index, Counts *counts) {
    static Result general, variant;
    static char explanation[1 << 14];
    kjit_kernel *kernel;
    OK(kjit_kernel_find(&kernel, module, TEXT("s%d::k", index)));
    Grower dice = grower_of(NULL, seed * KERNELS + (uint64_t)index, NULL, NULL);
    Trial trial = random_trial(&dice, nest_kernel_kind(index), kjit_kernel_parameter(kernel, 0)->type);
    const char *what = TEXT("seed %" PRIu64 ", s%d::k, %s, sizes %d %d %d %d: %.2000s", seed, index, trial.schedule,
                            trial.sizes[0], trial.sizes[1], trial.sizes[2], trial.sizes[3],
                            strstr(strstr(source, TEXT("namespace s%d ", index)), "job) {"));
    general = variant = (Result){0};
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_OFF));
    run(kernel, &trial, trial.config, NULL, &general, NULL);
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    OK(kjit_kernel_schedule(kernel, trial.schedule));
    run(kernel, &trial, trial.config, NULL, &variant, NULL);
    kjit_kernel_explain(kernel, explanation, sizeof explanation);
    // NVRTC crashes on a few valid kernels, and that variant is then dropped.
    bool has_crashed = strstr(explanation, "NVRTC crashed");
    counts->crashes += has_crashed;
    ck_assert_msg(has_crashed || !strstr(explanation, "failed"), "%.600s\n%s", explanation, what);
    ck_assert_msg(same_bytes(&general, &variant, sizeof general), "it differs for %s", what);
    bool is_scheduled = strstr(explanation, "launched as: ");
    if (is_scheduled && strcmp(test_device, "cpu") == 0) {
        run_checked(kernel, &trial, &variant);
        ck_assert_msg(same_bytes(&general, &variant, sizeof general), "its text differs for %s", what);
    }
    kjit_kernel_free(kernel);
    counts->scheduled += is_scheduled;
    counts->staged += strstr(explanation, "staged: ") != NULL;
    counts->merged += strstr(explanation, "merged: ") != NULL;
    counts->in_warps += strstr(explanation, "merged: a warp") != NULL;
}

TEST_ROUNDS(random_schedules_give_the_same_bits, NEEDS_ANY_DEVICE, NULL, 8) {
    const char *asked = getenv("KJIT_TEST_MODULES");
    int modules = asked ? (int)strtol(asked, NULL, 10) : 1;
    Counts counts = {0};
    for (int i = 0; i < modules; i++) {
        uint64_t seed = 1000 * test_seed() + (uint64_t)i;
        Buffer source = {0};
        kjit_module *module;
        random_nest_kernels(&source, seed, KERNELS);
        OK(kjit_module_from_source(&module, device_context(), source.data, NULL));
        for (int index = 0; index < KERNELS; index++) compare_kernel(module, source.data, seed, index, &counts);
        kjit_module_free(module);
        buffer_free(&source);
    }
    ck_assert_int_gt(counts.scheduled, modules * KERNELS / 2);
    ck_assert(counts.staged >= modules && counts.merged >= modules);
    ck_assert_int_le(counts.crashes, 1 + modules * KERNELS / 200);
    if (!asked) return;
    printf("%d kernels agreed: %d scheduled, of which %d staged and %d merged, %d of those in warps\n",
           modules * KERNELS, counts.scheduled, counts.staged, counts.merged, counts.in_warps);
    fflush(stdout);
}
