// The kernels in cases/ and language/, each with its launch in its first line and its expected output beside it.
// test_cases_on_gpu.c runs them on a GPU.
#include "tests/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CASES "tests/{cases,language}/*.cu"

typedef struct {
    const char *flags, *command;
    int least_arch;
    bool needs_gpu;
} Case;

static Case read_case(const char *file) {
    const char *text = read_text(test_file);
    char grid[32], block[32], shared[32];
    ck_assert_int_eq(sscanf(text, "// launch: %31s %31s %31s", grid, block, shared), 3);
    Case read = {.flags = arena_copy(&test_arena, text, strcspn(text, "\n"))};
    const char *arch = strstr(read.flags, "sm_");
    read.least_arch = arch ? (int)strtol(arch + strlen("sm_"), NULL, 10) : strstr(text, "__reduce_") ? 80 : 0;
    // The emitted form of wmma, of a multicast and of the size of dynamic shared memory is inline PTX.
    read.needs_gpu = strstr(read.flags, "gpu-only") || strstr(read_text(file), "\"wmma.") ||
                     strstr(read_text(file), "multicast::cluster") || strstr(read_text(file), "%dynamic_smem_size");
    read.command =
        TEXT("kjit run %s k --grid %s --block %s --shared %s in=arange:1024 out=fill:64:-1 --print out --device %s",
             file, grid, block, shared, test_device);
    return read;
}

static const char *expected_output(void) {
    return read_text(TEXT("%.*s.out", (int)(strlen(test_file) - strlen(".cu")), test_file));
}

TEST_WITH(assembles_for_each_architecture, NEEDS_TOOLKIT, CASES) {
    static const int archs[] = {75, 80, 90, 120};
    Case read = read_case(test_file);
    for (size_t i = 0; i < COUNT_OF(archs); i++) {
        Outcome outcome = shell("kjit %s --arch sm_%d -o %s/k.ptx && %s -arch sm_%d %s/k.ptx -o /dev/null", test_file,
                                archs[i], scratch_dir, ptxas, archs[i], scratch_dir);
        if (archs[i] >= read.least_arch)
            SUCCEEDS(outcome);
        else
            HAS(outcome.err, TEXT("sm_%d or newer", read.least_arch));
    }
}

TEST_WITH(compiles_with_the_cg_lowering, NEEDS_TOOLKIT, CASES) {
    HAS(SUCCEEDS(shell("kjit %s --arch sm_90 --lower cg", test_file)), ".entry k(");
}

static void assert_gives_expected(const Case *read, const char *options) {
    Outcome outcome = shell("%s %s", read->command, options);
    if (read->needs_gpu) {
        HAS(outcome.err, "runs only on a GPU");
        return;
    }
    ck_assert_str_eq(SUCCEEDS(outcome), expected_output());
    LACKS(outcome.err, " race");
}

TEST_WITH(gives_the_expected_output, NEEDS_CPU_DEVICE, CASES) {
    Case read = read_case(test_file);
    assert_gives_expected(&read, "");
    assert_gives_expected(&read, "--check");
    assert_gives_expected(&read, "--specialize eager");
    assert_gives_expected(&read, "--specialize verify");
    if (!strstr(read.flags, "direct-only")) assert_gives_expected(&read, "--lower cg");
}

// This tests the emitter with no GPU.
TEST_WITH(emitted_cuda_means_the_same, NEEDS_CPU_DEVICE, CASES) {
    const char *emitted =
        write_text("emitted.cu", SUCCEEDS(shell("kjit %s --arch sm_90 --emit cuda --lower cg", test_file)));
    Case read = read_case(emitted);
    assert_gives_expected(&read, "--fmad false");
}

// So does this for the pass that adds bounds checks, whose hidden parameters are given by hand.
TEST_WITH(bounds_checks_change_no_result, NEEDS_CPU_DEVICE, CASES) {
    Case read = read_case(
        write_text("emitted.cu", SUCCEEDS(shell("kjit %s --arch sm_90 --emit cuda --lower cg --check", test_file))));
    assert_gives_expected(&read, "--fmad false report=null in_bytes=4096 out_bytes=512");
}

TEST_WITH(sample_is_correct, NEEDS_ANY_DEVICE, "samples/*.c") {
    const char *said = SUCCEEDS(
        shell("KJIT_DEVICE=%s %s/%.*s", test_device, build_dir, (int)(strlen(test_file) - strlen(".c")), test_file));
    if (strstr(said, ": skipped") && !machine_has("false", "sm_90")) return;
    HAS(said, ": correct on ");
}
