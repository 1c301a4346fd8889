// ptxas can leave a warp apart, and yet treat it as whole. See compiler/analysis/ptx_reconvergence.h.
#include "compiler/analysis/ptx_reconvergence.h"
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

// The sum is 28, and the count from 100 adds 828. A size that left a remainder after unrolling would hide the fault.
DEVICE_TEST(each_part_of_a_warp_counts_from_the_same_start) {
    Outcome outcome =
        shell("kjit run %s k --device %s --grid 1 --block 6 p=arange:9 out=fill:6:0 n=8 m=100 --print out",
              write_text("k.cu", source_of(SUM BRANCH COUNT)), test_device);
    ck_assert_str_eq(SUCCEEDS(outcome), "884 884 884 859 860 861\n");
}

TEST(only_a_kernel_whose_join_repeats_a_test_is_fenced) {
    const char *ptx =
        ptx_of(TEXT("%s __global__ void safe(int *a, int n) { while (n--) a[n]++; }", source_of(SUM BRANCH COUNT)));
    HAS(ptx, "bar.warp.sync");
    LACKS(strstr(ptx, ".entry safe"), "bar.warp.sync");
}

#define LOOP "{ int k = 0; _Pragma(\"unroll 1\") do v += p[k]; while (++k < m); }"

TEST(a_join_inside_a_loop_is_fenced) {
    const char *source =
        "__global__ void k(const int *p, const int *__restrict__ c, int *out, int n, int m) {"
        "    int i = threadIdx.x, v = 1;"
        "    for (int j = 0; j < n; j++) {"
        "        if (i < 3) { if (c[j] > 0) " LOOP " } else if (c[j] > 0) " LOOP "        v = c[j] > 0 ? v + *p++ : v;"
        "    }"
        "    out[i] = v;"
        "}";
    HAS(ptx_of(source), "bar.warp.sync");
}

// `test` is asked twice before the join. After the join come `between`, and then the same test written as `again`.
typedef struct {
    const char *test, *between, *again;
} Repeat;

static const char *source_with(Repeat repeat) {
    return TEXT("__device__ int copy(int x) { asm volatile(\"mov.u32 %%0, %%1;\" : \"=r\"(x) : \"r\"(x)); return x; }\n"
                "#define ROLLED(step) { int k = 0; _Pragma(\"unroll 1\") do step; while (++k < n); }\n"
                "__global__ void k(const float *p, const int *flag, float *out, int n, int m) {\n"
                "    int i = threadIdx.x, w = *flag;\n"
                "    float v = 0;\n"
                "    if (%s) ROLLED(v += p[k])\n"
                "    if (i < 3) { if (%s) ROLLED(v += p[k]) } else v += p[i];\n"
                "    %s\n"
                "    if (%s) ROLLED(v += m++)\n"
                "    out[i] = v;\n"
                "}",
                repeat.test, repeat.test, repeat.between, repeat.again);
}

static const Repeat hidden_repeats[] = {
    {"__ldg(flag) > 0", "", "__ldg(flag) > 0"},
    {"w > 0", "if (warpSize == 64) for (int j = 1; j < 11; j++) v = v * p[j] + 1;", "w > 0"},
    {"w > 0", "if (n > 3) asm volatile(\"\");", "w > 0"},
    {"w > 0", "", "copy(w) > 0"},
};

TEST(a_repeat_that_only_ptxas_sees_is_fenced) {
    for (size_t i = 0; i < COUNT_OF(hidden_repeats); i++) HAS(ptx_of(source_with(hidden_repeats[i])), "bar.warp.sync");
}

// The CPU device runs no inline PTX.
GPU_TEST(and_each_part_of_its_warp_counts_from_the_same_start) {
    for (size_t i = 0; i < COUNT_OF(hidden_repeats); i++) {
        const char *source = source_with(hidden_repeats[i]);
        Outcome outcome =
            shell("kjit run %s k --grid 1 --block 6 p=arange:16 flag=fill:1:1 out=fill:6:0 n=8 m=100 --print out",
                  write_text("k.cu", source));
        ck_assert_str_eq(SUCCEEDS(outcome), "884 884 884 859 860 861\n");
    }
}

static bool is_suspected(const char *body) {
    Map suspects = {0};
    return ptx_add_reconvergence_suspects(&test_arena, TEXT(".entry k(\n%s", body), &suspects);
}

TEST(a_join_is_found_wherever_its_arms_are_laid_out) {
    ck_assert(is_suspected("@%p1 bra cold;\n"
                           "join:\n @%p2 bra end;\n"
                           "loop:\n @%p3 bra loop;\n bra.uni end;\n"
                           "cold:\n @%p2 bra join;\n st.global.u32 [%rd1], 0;\n bra.uni join;\n"
                           "end:\n ret;"));
}

TEST(a_label_that_inline_ptx_repeats_hides_no_code) {
    ck_assert(is_suspected("{\n @%p5 bra done;\n done:\n }\n"
                           "@%p1 bra join;\n @%p2 bra join;\n st.global.u32 [%rd1], 0;\n"
                           "join:\n @%p2 bra end;\n"
                           "loop:\n @%p3 bra loop;\n"
                           "end:\n {\n @%p6 bra done;\n done:\n }\n @%p7 bra last;\n last:\n ret;"));
}

static bool is_suspected_with(const char *second_source) {
    return is_suspected(TEXT("@%%p1 bra join;\n"
                             "mov.u32 %%r1, %%ctaid.x;\n add.s32 %%r2, %%r1, 1;\n setp.eq.s32 %%p2, %%r2, 7;\n"
                             "@%%p2 bra join;\n st.global.u32 [%%rd1], 0;\n"
                             "join:\n"
                             "mov.u32 %%r3, %s;\n add.s32 %%r4, %%r3, 1;\n setp.eq.s32 %%p3, %%r4, 7;\n"
                             "@%%p3 bra end;\n"
                             "loop:\n @%%p4 bra loop;\n"
                             "end:\n ret;",
                             second_source));
}

TEST(a_value_that_is_computed_twice_is_the_same_test) {
    ck_assert(is_suspected_with("%ctaid.x"));
    ck_assert(!is_suspected_with("%ctaid.y"));
}

TEST(a_repeated_test_is_no_danger_without_a_join_before_a_loop) {
    LACKS(ptx_of(source_of(SUM COUNT SUM)), "bar.warp.sync");
    LACKS(ptx_of(source_of(SUM BRANCH)), "bar.warp.sync");
    LACKS(ptx_of(source_of(SUM BRANCH "out[i + 64] = 1;" COUNT)), "bar.warp.sync");
}
