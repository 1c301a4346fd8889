// ptxas can leave a warp apart, and yet treat it as whole. See compiler/analysis/ptx_reconvergence.h.
#include "tests/harness.h"

#define SUM "for (int k = 0; k < n; k++) v += p[k];"
#define BRANCH "if (i < 3) for (int k = n - 1; k >= 0; k--) v += p[k]; else v += p[i];"
#define COUNT "for (int k = n - 1; k >= 0; k--) v += m++;"

static const char *source_of(const char *body) {
    return TEXT("__global__ void k(const float *p, float *out, int n, int m) {\n"
                "    int i = threadIdx.x;\n"
                "    float v = 0;\n"
                "    %s\n"
                "    out[i] = v;\n"
                "}",
                body);
}

static const char *ptx_of(const char *source) { return compile_text(source, KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90")); }

// The sum is 36, and the count from 100 adds 936.
DEVICE_TEST(each_part_of_a_warp_counts_from_the_same_start) {
    Outcome outcome =
        shell("kjit run %s k --device %s --grid 1 --block 6 p=arange:9 out=fill:6:0 n=9 m=100 --print out",
              write_text("k.cu", source_of(SUM BRANCH COUNT)), test_device);
    ck_assert_str_eq(SUCCEEDS(outcome), "1008 1008 1008 975 976 977\n");
}

TEST(only_a_kernel_whose_join_repeats_a_test_is_fenced) {
    const char *ptx =
        ptx_of(TEXT("%s __global__ void safe(int *a, int n) { while (n--) a[n]++; }", source_of(SUM BRANCH COUNT)));
    HAS(ptx, "bar.warp.sync");
    LACKS(strstr(ptx, ".entry safe"), "bar.warp.sync");
}

TEST(a_repeated_test_is_no_danger_without_a_join_before_a_loop) {
    LACKS(ptx_of(source_of(SUM COUNT SUM)), "bar.warp.sync");
    LACKS(ptx_of(source_of(SUM BRANCH)), "bar.warp.sync");
    LACKS(ptx_of(source_of(SUM BRANCH "out[i + 64] = 1;" COUNT)), "bar.warp.sync");
}
