// Any schedule of a random kernel must give the general kernel's bits, at small and ragged sizes.
#include "tests/harness.h"
#include "tests/random/nest_trials.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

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

static void compare_kernel(const NestCase *each, void *data) {
    Counts *counts = data;
    static Result general, variant;
    static char explanation[1 << 14];
    kjit_kernel *kernel = each->kernel;
    NestTrial trial = each->trial;
    const char *what = TEXT("seed %" PRIu64 ", s%d::k, %s, sizes %d %d %d %d: %.2000s", each->seed, each->index,
                            trial.schedule, trial.sizes[0], trial.sizes[1], trial.sizes[2], trial.sizes[3],
                            strstr(strstr(each->source, TEXT("namespace s%d ", each->index)), "job) {"));
    general = variant = (Result){0};
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_OFF));
    run_trial(kernel, &trial, trial.config, NULL, &general, NULL);
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    OK(kjit_kernel_schedule(kernel, trial.schedule));
    run_trial(kernel, &trial, trial.config, NULL, &variant, NULL);
    kjit_kernel_explain(kernel, explanation, sizeof explanation);
    // NVRTC crashes on a few valid kernels, or runs out of time, and that variant is then dropped.
    bool has_crashed = strstr(explanation, "NVRTC crashed") || strstr(explanation, "took longer than the limit");
    counts->crashes += has_crashed;
    ck_assert_msg(has_crashed || !strstr(explanation, "failed"), "%.600s\n%s", explanation, what);
    ck_assert_msg(same_bytes(&general, &variant, sizeof general), "it differs for %s", what);
    bool is_scheduled = strstr(explanation, "launched as: ");
    if (is_scheduled && strcmp(test_device, "cpu") == 0) {
        run_checked(kernel, &trial, &variant);
        ck_assert_msg(same_bytes(&general, &variant, sizeof general), "its text differs for %s", what);
    }
    counts->scheduled += is_scheduled;
    counts->staged += strstr(explanation, "staged: ") != NULL;
    counts->merged += strstr(explanation, "merged: ") != NULL;
    counts->in_warps += strstr(explanation, "merged: a warp") != NULL;
}

TEST_ROUNDS(random_schedules_give_the_same_bits, NEEDS_ANY_DEVICE, NULL, 8) {
    Counts counts = {0};
    int modules = check_nest_kernels(compare_kernel, &counts);
    ck_assert_int_gt(counts.scheduled, modules * KERNELS_IN_MODULE / 2);
    ck_assert(counts.staged >= modules && counts.merged >= modules);
    ck_assert_int_le(counts.crashes, 1 + modules * KERNELS_IN_MODULE / 200);
    if (!getenv("KJIT_TEST_MODULES")) return;
    printf("%d kernels agreed: %d scheduled, of which %d staged and %d merged, %d of those in warps\n",
           modules * KERNELS_IN_MODULE, counts.scheduled, counts.staged, counts.merged, counts.in_warps);
    fflush(stdout);
}
