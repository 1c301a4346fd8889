// The ways of naming a kernel.
#include "base/knob.h"
#include "runtime/launch/kernel_names.h"
#include "tests/harness.h"

#define PLAIN                                                  \
    "__global__ void k(int *p) { *p = 1; }\n"                  \
    "namespace ns { __global__ void k(int *p) { *p = 2; } }\n" \
    "template <int N> __global__ void t(int *p) { *p = N; }\n"

static int result_of(kjit_module *module, const char *name) {
    kjit_config one = kjit_grid(1, 1);
    kjit_arg p = kjit_arg_array(array_of(KJIT_I32, 1, NULL));
    int found;
    OK(kjit_launch_named(module, name, &one, &p, 1));
    OK(kjit_array_to_host(p.as.array, 1, &found));
    return found;
}

static kjit_kernel *find(kjit_module *module, const char *name) {
    kjit_kernel *kernel;
    OK(kjit_kernel_find(&kernel, module, name));
    // The caller's reference keeps the module, and so the kernel.
    kjit_kernel_free(kernel);
    return kernel;
}

DEVICE_TEST(a_name_may_start_with_an_ampersand_or_two_colons) {
    kjit_module *module;
    kjit_kernel *kernel;
    OK(kjit_module_from_source(&module, device_context(), PLAIN, NULL));
    ck_assert_int_eq(result_of(module, "&k"), 1);
    ck_assert_int_eq(result_of(module, "::k"), 1);
    ck_assert_int_eq(result_of(module, "& :: ns::k"), 2);
    ck_assert_int_eq(result_of(module, "&::t<3>"), 3);
    ck_assert_ptr_eq(find(module, "&::t<3>"), find(module, "t<3>"));
    ck_assert_str_eq(kjit_kernel_describe(find(module, "&t<4>"))->name, "t<4>");
    FAILS(kjit_kernel_find(&kernel, module, "&::ns::kk"), KJIT_ERROR_NOT_FOUND, "did you mean 'ns::k'");
    FAILS(kjit_kernel_find(&kernel, module, "&"), KJIT_ERROR_NOT_FOUND, "no kernel named '&'");
    kjit_module_free(module);
}

DEVICE_TEST(the_commands_take_such_names) {
    const char *kjit = TEXT("cd %s && KJIT_DEVICE=%s kjit", scratch_dir, test_device);
    const char *launch = "--grid 1 --block 1 p=0";
    write_text("k.cu", PLAIN);
    ck_assert_str_eq(SUCCEEDS(shell("%s run k.cu '&::ns::k' %s --specialize eager --print p", kjit, launch)), "2\n");
    HAS(SUCCEEDS(shell("%s specialize k.cu '&t<7>' %s", kjit, launch)), "*p = 7;");
    HAS(SUCCEEDS(shell("%s tune k.cu '&t<N>' --try N=5 %s", kjit, launch)), "N=5");
    HAS(SUCCEEDS(shell("%s header k.cu --kernel ::ns::k", kjit)), "k_launch_ns_k(");
    SUCCEEDS(shell("%s bundle k.cu --kernel '&k' --arch sm_90 -o k.kjb", kjit));
    ck_assert_str_eq(SUCCEEDS(shell("%s run k.kjb ::k %s --print p", kjit, launch)), "1\n");
}

TEST(names_are_the_same_only_if_they_differ_in_blanks_and_their_start) {
    static const char *const same[][2] = {{"k(float *, int)", "k( float*,int )"},
                                          {"k(unsigned int)", "&::k(unsigned  int)"},
                                          {"::k<float>", "k<float>"},
                                          {"k<' '>", "&k<' '>"}};
    static const char *const different[][2] = {
        {"k(float *)", "k(float **)"}, {"k(float *)", "k(float)"}, {"k(float *)", "k"}, {"k(long long)", "k(longlong)"},
        {"k<' '>", "k<''>"},           {"ns::k", "::k"},           {"kk", "k"}};
    for (size_t i = 0; i < 2 * COUNT_OF(same); i++)
        ck_assert_msg(is_same_kernel_name(same[i / 2][i % 2], same[i / 2][1 - i % 2]), "%s", same[i / 2][0]);
    for (size_t i = 0; i < 2 * COUNT_OF(different); i++) {
        const char *const *pair = different[i / 2];
        ck_assert_msg(!is_same_kernel_name(pair[i % 2], pair[1 - i % 2]), "%s and %s", pair[0], pair[1]);
    }
}

TEST(a_plain_name_that_only_overloads_have_lists_them) {
    Signature kernels[] = {{.name = "scale(float *)"}, {.name = "scale_rows(int)"}, {.name = "scale(int *, int)"}};
    Artifact artifact = {.kernels = {kernels, COUNT_OF(kernels), COUNT_OF(kernels)}};
    FAILS(no_such_kernel(&artifact, "&scale"), KJIT_ERROR_NOT_FOUND, "has: 'scale(float *)', 'scale(int *, int)')");
    FAILS(no_such_kernel(&artifact, "scal"), KJIT_ERROR_NOT_FOUND, "did you mean 'scale'?");
}

TEST(a_knob_is_a_word_of_the_parameters_too) {
    StringList defines = {0};
    ck_assert_str_eq(knob_apply(&test_arena, "T", "int", "T<T>(T *, TT)", &defines), "T<int>(int *, TT)");
    ck_assert_str_eq(knob_apply(&test_arena, "T", "int", "k(const T *)", &defines), "k(const int *)");
    ck_assert_uint_eq(defines.count, 0);
    ck_assert_str_eq(knob_apply(&test_arena, "k", "1", "k(int *)", &defines), "k(int *)");
    ck_assert_uint_eq(defines.count, 1);
}

DEVICE_TEST(inspect_gives_the_symbols_that_the_ptx_has) {
    const char *path = write_text("k.cu", "namespace a { __global__ void b(int) {} } __global__ void a_b(float) {}");
    const char *report = SUCCEEDS(shell("KJIT_DEVICE=%s kjit inspect %s", test_device, path));
    HAS(report, "symbol:     a_b\n");
    HAS(strstr(report, "\na_b\n"), "symbol:     a_b_2\n");
    HAS(SUCCEEDS(shell("kjit %s", path)), ".f32 a_b_2_param_0");
}
