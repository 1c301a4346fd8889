// Any schedule of a random kernel must give the general kernel's bits, at small and ragged sizes.
#include "tests/harness.h"
#include "tests/random/nest_trials.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { KERNELS = 25 };

// A checked kernel gets no variants, so the variant's text is compiled as a kernel by itself. For
// sm_75 its copies are not inline PTX.
static void run_checked(kjit_kernel *kernel, const NestTrial *trial, Result *result) {
    kjit_output *code;
    run_trial(kernel, trial, trial->config, NULL, NULL, &code);
    char *launch = strstr(kjit_output_info(code)->notes, "launched as: ");
    uint64_t blocks = strtoull(launch + strlen("launched as: "), &launch, 10);
    uint64_t threads = strtoull(strstr(launch, "of ") + strlen("of "), NULL, 10);
    const char *arch = strstr(kjit_output_info(code)->notes, "staged: ") ? "sm_75" : NULL;
    kjit_module *module;
    kjit_kernel *checked;
    OK(kjit_module_from_source(&module, device_context(), kjit_output_data(code),
                               OPTIONS(.check = true, .arch = arch, .fmad = KJIT_FMAD_OFF)));
    OK(kjit_kernel_find(&checked, module, kjit_module_kernel_name(module, 0)));
    run_trial(checked, trial, kjit_grid(blocks, threads), kjit_output_info(code)->notes, result, NULL);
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
    NestTrial trial = random_trial(&dice, nest_kernel_kind(index), kjit_kernel_parameter(kernel, 0)->type);
    const char *what = TEXT("seed %" PRIu64 ", s%d::k, %s, sizes %d %d %d %d: %.2000s", seed, index, trial.schedule,
                            trial.sizes[0], trial.sizes[1], trial.sizes[2], trial.sizes[3],
                            strstr(strstr(source, TEXT("namespace s%d ", index)), "job) {"));
    general = variant = (Result){0};
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_OFF));
    run_trial(kernel, &trial, trial.config, NULL, &general, NULL);
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    OK(kjit_kernel_schedule(kernel, trial.schedule));
    run_trial(kernel, &trial, trial.config, NULL, &variant, NULL);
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
