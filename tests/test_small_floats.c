// What kjit makes of 8-bit, 6-bit and 4-bit floats on each target. test_small_float_values.c has their values.
#include "tests/toolkit.h"

// Each statement, and the instruction that it takes where the target has one.
static const struct {
    const char *statement, *instruction;
    bool is_microscaling;
} conversions[] = {
    {"TO(fp8x2_e4m3, float2)", "cvt.rn.satfinite.e4m3x2.f32", false},
    {"TO(fp8_e5m2, __nv_bfloat16)", "cvt.rn.satfinite.e5m2x2.f32", false},
    {"TO(fp8_e4m3, __half)", "cvt.rn.satfinite.e4m3x2.f16x2", false},
    {"TO(fp8x2_e5m2, __half2)", "cvt.rn.satfinite.e5m2x2.f16x2", false},
    {"FROM(fp8x4_e4m3, float4)", "cvt.rn.f16x2.e4m3x2", false},
    {"FROM(fp8_e5m2, float)", "cvt.rn.f16x2.e5m2x2", false},
    {"TO(fp6x2_e2m3, float2)", "cvt.rn.satfinite.e2m3x2.f32", true},
    {"TO(fp6_e3m2, float)", "cvt.rn.satfinite.e3m2x2.f32", true},
    {"TO(fp4x4_e2m1, float4)", "cvt.rn.satfinite.e2m1x2.f32", true},
    {"FROM(fp6_e2m3, __half)", "cvt.rn.f16x2.e2m3x2", true},
    {"FROM(fp6x2_e3m2, __half2)", "cvt.rn.f16x2.e3m2x2", true},
    {"FROM(fp4x2_e2m1, float2)", "cvt.rn.f16x2.e2m1x2", true},
    {"TO(fp8_e8m0, float)", "cvt.rp.satfinite.ue8m0x2.f32", true},
    {"SCALE(__NV_NOSAT, cudaRoundPosInf)", "cvt.rp.ue8m0x2.f32", true},
    {"SCALE(__NV_SATFINITE, cudaRoundZero)", "cvt.rz.satfinite.ue8m0x2.f32", true},
    {"SCALE(__NV_NOSAT, cudaRoundZero)", "cvt.rz.ue8m0x2.f32", true},
    {"FROM(fp8x2_e8m0, float2)", "cvt.rn.bf16x2.ue8m0x2", true},
};

// It has a kernel for each conversion, in their order.
static const char *source_of_conversions(bool has_microscaling) {
    const char *source = "#include <cuda_fp4.h>\n"
                         "#define TO(small, T) *(__nv_##small *)p = __nv_##small(*(T *)p)\n"
                         "#define FROM(small, T) *(T *)p = (T)*(__nv_##small *)p\n"
                         "#define SCALE(...) *p = __nv_cvt_float_to_e8m0(*(float *)p, __VA_ARGS__)\n";
    for (size_t i = 0; i < COUNT_OF(conversions); i++)
        if (has_microscaling || !conversions[i].is_microscaling)
            source =
                TEXT("%sextern \"C\" __global__ void k%zu(char *p) { %s; }\n", source, i, conversions[i].statement);
    return source;
}

static void assert_instructions(const char *ptx, bool converts_fp8, bool converts_microscaling) {
    for (size_t i = 0; i < COUNT_OF(conversions); i++) {
        const char *entry = strstr(ptx, TEXT(".entry k%zu(", i));
        ck_assert(entry || conversions[i].is_microscaling);
        const char *code = entry ? TEXT("%.*s", (int)(strstr(entry, "ret;") - entry), entry) : "";
        bool is_wanted = conversions[i].is_microscaling ? converts_microscaling : converts_fp8;
        assert_has(code, conversions[i].instruction, is_wanted, __FILE__, __LINE__);
    }
}

TEST_WITH(small_floats_take_the_instructions_that_nvidias_do, NEEDS_TOOLKIT, NULL) {
    static const struct {
        const char *arch;
        bool converts_fp8, converts_microscaling;
    } targets[] = {{"86", false, false}, {"89", true, false},  {"90", true, false},
                   {"100", true, false}, {"100f", true, true}, {"120a", true, true}};
    const char *source = source_of_conversions(true);
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        const char *arch = targets[i].arch;
        const char *theirs = nvrtc_accepts(default_nvrtc(), source, TEXT("-arch=compute_%s", arch));
        const char *ours = kjit_accepts(default_nvrtc(), source, TEXT("--arch sm_%s", arch));
        assert_instructions(theirs, targets[i].converts_fp8, targets[i].converts_microscaling);
        assert_instructions(ours, targets[i].converts_fp8, targets[i].converts_microscaling);
        SUCCEEDS(shell("%s -arch sm_%s %s -o /dev/null", ptxas, arch, write_text("k.ptx", ours)));
    }
}

TEST(older_nvrtcs_convert_fp8_with_what_they_have) {
    static const struct {
        const char *version, *arch;
        bool converts;
    } targets[] = {{"11.8", "89", false}, {"11.8", "90", true}, {"12.0", "89", false}, {"12.4", "89", true}};
    const char *source = source_of_conversions(false);
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        const char *nvrtc = older_nvrtc(targets[i].version), *flags = TEXT("--arch sm_%s", targets[i].arch);
        assert_instructions(kjit_accepts(nvrtc, source, flags), targets[i].converts, false);
        HAS(kjit_accepts(nvrtc, source, TEXT("%s --emit cubin", flags)), "ELF");
    }
}

static Outcome run_kernel(const char *statements, const char *flags) {
    const char *source = TEXT("#include <cuda_fp4.h>\n__global__ void k(double x, int *p) { %s }\n", statements);
    return shell("kjit run %s k --device %s --grid 1 --block 1 p=0,0 --print p %s", write_text("k.cu", source),
                 test_device, flags);
}

DEVICE_TEST(a_rounding_that_a_small_format_lacks_stops_the_kernel) {
    static const char *const calls[] = {"__nv_cvt_double_to_fp4(x, __NV_E2M1, cudaRoundPosInf)",
                                        "__nv_cvt_float_to_fp6(x, __NV_E2M3, cudaRoundMinInf)",
                                        "__nv_cvt_float_to_e8m0(x, __NV_NOSAT, cudaRoundNearest)"};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        Outcome outcome = run_kernel(TEXT("*p = %s;", calls[i]), "x=1.5");
        ck_assert_int_ne(outcome.status, 0);
        HAS(TEXT("%s%s", outcome.out, outcome.err), "the format has this cudaRoundMode");
    }
}

DEVICE_TEST(a_small_floats_rounding_may_be_chosen_at_run_time) {
    const char *statements =
        "for (int i = 0; i < 2; i++) p[i] = __nv_cvt_double_to_fp4(x, __NV_E2M1, (cudaRoundMode)i);";
    ck_assert_str_eq(SUCCEEDS(run_kernel(statements, "x=5.5")), "7 6\n");
}

// 1e-38 is between the two least scales, and is subnormal as a float.
DEVICE_TEST(fast_maths_keeps_the_least_scales) {
    const char *statements = "__nv_fp8_e8m0 scale(x); p[0] = scale.__x; scale.__x--; p[1] = (double)scale == 0x1p-127;";
    ck_assert_str_eq(SUCCEEDS(run_kernel(statements, "x=1e-38 --fast-math")), "1 1\n");
}

static const char *reasons_for_variant(const char *rounding) {
    const char *source = TEXT("#include <cuda_fp4.h>\n"
                              "__global__ void k(const float2 *in, unsigned char *out) {\n"
                              "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                              "    out[i] = __nv_cvt_float2_to_fp4x2(in[i], __NV_E2M1, %s);\n}\n",
                              rounding);
    Outcome outcome = shell("kjit specialize %s k --arch sm_90 --grid 65536 --block 256", write_text("k.cu", source));
    SUCCEEDS(outcome);
    return outcome.err;
}

TEST(a_constant_rounding_leaves_a_kernel_free_to_be_rescheduled) {
    LACKS(reasons_for_variant("cudaRoundNearest"), "traps");
    HAS(reasons_for_variant("(cudaRoundMode)out[i]"), "traps");
}
