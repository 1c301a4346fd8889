// Failures whose first symptom is not their cause.
#include "runtime/compile/compile.h"
#include "tests/harness.h"

#include <sys/stat.h>

static const char *nested(const char *opening, const char *middle, const char *closing) {
    const char *text = middle;
    for (int i = 0; i < 1100; i++) text = TEXT("%s%s%s", opening, text, closing);
    return TEXT("__global__ void k(int *p) { %s; }", text);
}

TEST(brackets_that_nest_too_deeply_are_named) {
    const char *const sources[] = {nested("(", "*p", ")"), nested("p[", "0", "]"), nested("{", "", "}")};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        ck_assert(!compile_text(sources[i], KJIT_EMIT_IR, NULL));
        HAS(kjit_error_message(), "nesting level exceeded maximum of 1024");
        LACKS(kjit_error_message(), "-fbracket-depth");
    }
}

TEST(the_report_of_ptxas_does_not_hide_its_errors) {
    static const char *const cases[][2] = {
        {"__constant__ int t[20000]; __global__ void k(int *p) { *p = t[*p]; }", "too much global constant data"},
        {"__global__ void k(int *p) { __shared__ int s[20000]; s[*p] = 1; *p = s[p[1]]; }", "too much shared data"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert(!compile_text(cases[i][0], KJIT_EMIT_CUBIN, NULL));
        HAS(kjit_error_message(), cases[i][1]);
    }
}

TEST(a_file_of_another_kind_is_not_taken_for_a_source) {
    HAS(shell("kjit samples/saxpy.kj --emit cubin -o %s/k && kjit %s/k", scratch_dir, scratch_dir).err,
        "it is compiled code");
    HAS(shell("kjit samples/saxpy.kj | kjit -").err, "it is PTX");
    kjit_output *output;
    FAILS(kjit_compile_file(&output, device_context(), "tests/bundles/version-1.kjb", KJIT_EMIT_IR, NULL),
          KJIT_ERROR_COMPILE, "it is a bundle");
}

CPU_TEST(a_value_that_is_not_a_number_is_explained) {
    write_text("k.kj", "__global__ void k(float *p) {}");
    write_text("z.npz", "PK\3\4................");
    write_text("table", "1,2,3,4,5,6,7,8,9\n");
    write_text("7", "");
    const char *run = TEXT("cd %s && kjit run k.kj k --device cpu --grid 1 --block 1 --print p", scratch_dir);
    static const char *const cases[][2] = {{"z.npz", "it is an .npz archive"},
                                           {"table", "it is not a .npy file"},
                                           {"absent.npz", "No such file"},
                                           {"aragne:4", "arange:N"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) HAS(shell("%s p=%s", run, cases[i][0]).err, cases[i][1]);
    ck_assert_str_eq(SUCCEEDS(shell("%s p=7 && %s p=1.e2 && %s p=inf,2.f", run, run, run)), "7\n100\ninf 2\n");
}

static const char *failure_with_helper(const char *script) {
    const char *path = write_text("helper", TEXT("#!/bin/sh\n%s\n", script));
    kjit_context *context = open_on("none");
    kjit_output *output;
    ck_assert_int_eq(chmod(path, 0700), 0);
    stpcpy(context->toolchain->helper, path);
    ck_assert_int_eq(kjit_compile_source(&output, context, "", KJIT_EMIT_IR, NULL), KJIT_ERROR_UNAVAILABLE);
    return kjit_error_message();
}

TEST(libclang_is_blamed_only_if_a_library_is_missing) {
    const char *missing = failure_with_helper("echo 'libclang-19.so.19: No such file or directory' >&2; exit 127");
    HAS(missing, "libclang-19.so.19: No such file or directory. It needs libclang");
    const char *mismatched = failure_with_helper("echo 'version GLIBC_9 not found' >&2; exit 1");
    HAS(mismatched, "version GLIBC_9 not found");
    LACKS(mismatched, "libclang");
    const char *terminated = failure_with_helper("kill $$");
    HAS(terminated, "killed by signal 15");
    LACKS(terminated, "memory");
}
