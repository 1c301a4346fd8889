#include "tests/random/nest_trials.h"

#include "tests/harness.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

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

static NestTrial random_trial(Grower *dice, NestKernelKind kind, kjit_type type) {
    NestTrial trial = {.type = type};
    trial.sizes[0] = ONE_OF(dice, 7, 16, 20, 32, 37, 48);
    trial.sizes[1] = ONE_OF(dice, 5, 8, 12, 16);
    trial.sizes[2] = ONE_OF(dice, 1, 3, 4);
    trial.sizes[3] =
        kind == STREAMING || kind == FLAT_STREAMING ? ONE_OF(dice, 9, 12, 16, 20) : ONE_OF(dice, 3, 4, 8, 12);
    trial.config = random_config(dice, kind, trial.sizes);
    trial.schedule = random_schedule(dice, kind, trial.sizes);
    return trial;
}

static bool crashes_nvrtc(kjit_status status) {
    return status != KJIT_OK && strstr(kjit_error_message(), "NVRTC crashed");
}

// NVRTC 13.0 crashes on a rare module. That is excused only if it also crashes on the source as written.
static kjit_module *next_module(Buffer *source, uint64_t *seed) {
    kjit_module *module;
    random_nest_kernels(source, *seed, KERNELS_IN_MODULE);
    kjit_status status = kjit_module_from_source(&module, device_context(), source->data, NULL);
    if (!crashes_nvrtc(status)) {
        OK(status);
        return module;
    }
    ck_assert_msg(
        crashes_nvrtc(kjit_module_from_source(&module, device_context(), source->data, OPTIONS(.native = true))),
        "seed %" PRIu64 " crashes NVRTC only through kjit", *seed);
    printf("skipped: seed %" PRIu64 ", which crashes NVRTC without kjit too\n", *seed);
    ++*seed;
    buffer_truncate(source, 0);
    return next_module(source, seed);
}

int check_nest_kernels(void (*check)(const NestCase *each, void *data), void *data) {
    const char *asked = getenv("KJIT_TEST_MODULES");
    int modules = asked ? (int)strtol(asked, NULL, 10) : 1;
    uint64_t seed = 1000 * test_seed();
    for (int i = 0; i < modules; i++, seed++) {
        Buffer source = {0};
        kjit_module *module = next_module(&source, &seed);
        for (int index = 0; index < KERNELS_IN_MODULE; index++) {
            NestCase each = {.source = source.data, .seed = seed, .index = index};
            OK(kjit_kernel_find(&each.kernel, module, TEXT("s%d::k", index)));
            Grower dice = grower_of(NULL, seed * KERNELS_IN_MODULE + (uint64_t)index, NULL, NULL);
            each.trial = random_trial(&dice, nest_kernel_kind(index), kjit_kernel_parameter(each.kernel, 0)->type);
            check(&each, data);
            kjit_kernel_free(each.kernel);
        }
        kjit_module_free(module);
        buffer_free(&source);
    }
    return modules;
}

static kjit_array *filled(kjit_type type, size_t count, unsigned seed, const Footprint *footprint) {
    static uint64_t room[MOST_ELEMENTS];
    for (size_t i = 0; i < count; i++) {
        uint64_t value = (i + seed) * 2654435761u >> 11 & 127;
        size_t size = kjit_type_size(type);
        const void *bytes = type == KJIT_F32   ? (const void *)&(float){(float)value}
                            : type == KJIT_F64 ? (const void *)&(double){(double)value}
                                               : &value;
        memcpy((char *)room + i * size, bytes, size);
    }
    for (size_t byte = 0; byte < count * kjit_type_size(type); byte++)
        if (is_poisoned(footprint, byte)) ((unsigned char *)room)[byte] = POISON;
    kjit_array *array;
    OK(kjit_array_from_host(&array, device_context(), type, count, room));
    return array;
}

size_t trial_elements(const NestTrial *trial, unsigned array) {
    const int *n = trial->sizes, cells = n[0] * n[1] * n[2];
    return (size_t)(const int[ARRAYS]){cells, n[0] * n[3], n[1] * n[3], cells, cells, cells * n[3]}[array];
}

int flat_argument_named(const char *name) {
    static const char *const names[FLAT_ARGUMENTS] = {"a", "p", "q", "io", "out", "rows", "nx", "ny", "nz", "nk"};
    const char *last = strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
    for (int i = 0; i < FLAT_ARGUMENTS; i++)
        if (strcmp(last, names[i]) == 0) return i;
    return -1;
}

// Each member that a variant takes again is one of the other arguments.
static size_t repeat_members(kjit_arg *args, size_t count, const char *notes) {
    for (const char *at = strstr(notes, "passed again"); at && *at != '\n'; at++)
        if (starts_with(at, "`job."))
            args[count++] = args[flat_argument_named(arena_copy(&test_arena, at, strcspn(at + 1, "`") + 1))];
    return count;
}

void run_trial(kjit_kernel *kernel, const NestTrial *trial, kjit_config config, const char *notes, Result *result,
               kjit_output **code) {
    kjit_array *arrays[ARRAYS];
    kjit_arg args[2 * FLAT_ARGUMENTS + 1];
    Job job;
    for (unsigned i = 0; i < ARRAYS; i++) {
        args[i] =
            kjit_arg_array(arrays[i] = filled(trial->type, trial_elements(trial, i), 999 * i, &trial->footprints[i]));
        job.arrays[i] = kjit_array_data(arrays[i]);
    }
    for (size_t i = 0; i < SIZES; i++) args[ARRAYS + i] = kjit_arg_int(job.sizes[i] = trial->sizes[i]);
    args[FLAT_ARGUMENTS] = kjit_arg_struct(&job, sizeof job);
    size_t count = repeat_members(args, FLAT_ARGUMENTS + 1, notes ? notes : "");
    if (code)
        OK(kjit_kernel_emit(code, kernel, &config, args, count, KJIT_EMIT_CUDA));
    else
        OK(kjit_launch(kernel, &config, args, count));
    for (unsigned i = 0; i < ARRAYS; i++) {
        if (!code && i >= FIRST_WRITTEN)
            OK(kjit_array_to_host(arrays[i], trial_elements(trial, i), result->written[i - FIRST_WRITTEN]));
        kjit_array_free(arrays[i]);
    }
}
