// The choice between C++17 and C++20.
#include "base/file.h"
#include "runtime/bundle/bundle.h"
#include "tests/harness.h"

#define EMPTY "__global__ void k() {}"

static bool is_cached(const kjit_compile_options *options) {
    kjit_output *output;
    OK(kjit_compile_source(&output, open_on("none"), EMPTY, KJIT_EMIT_IR, options));
    bool from_cache = kjit_output_info(output)->from_cache;
    kjit_output_free(output);
    return from_cache;
}

TEST(each_standard_has_its_own_cache_entry) {
    kjit_compile_options options = {.size = sizeof options, .standard = KJIT_STANDARD_CXX20};
    ck_assert(!is_cached(&options));
    ck_assert(is_cached(&options));
    ck_assert(!is_cached(NULL));
    // The struct of a program that does not know the field.
    options = (kjit_compile_options){.size = offsetof(kjit_compile_options, standard), .standard = (kjit_standard)7};
    ck_assert(is_cached(&options));
    options.size = sizeof options;
    ck_assert(!compile_text(EMPTY, KJIT_EMIT_IR, &options));
    HAS(kjit_error_message(), "7 is not a kjit_standard");
}

static void assert_bundled_as(const char *flags, int version, kjit_standard standard) {
    const char *path = TEXT("%s/k.kjb", scratch_dir);
    Buffer file = {0};
    Bundle bundle;
    SUCCEEDS(shell("kjit bundle %s --arch sm_90 %s -o %s", write_text("k.kj", EMPTY), flags, path));
    ck_assert_int_eq(file_read(path, SIZE_MAX, &file), 0);
    Bytes bytes = buffer_keep(&file, &test_arena);
    OK(bundle_read(&bundle, &test_arena, bytes));
    ck_assert_msg(bytes.data[8] == version && bundle.source.standard == standard, "with the flags '%s'", flags);
}

TEST(a_bundle_keeps_its_standard_in_the_oldest_format_that_can) {
    static const char *const older[] = {"",           "-std=c++03",  "--std=c++11",
                                        "-std c++14", "--std c++17", "-std=c++20 -std=c++14"};
    static const char *const newer[] = {"-std=c++20", "-std c++20", "--std=c++20", "-std=c++11 --std c++20"};
    for (size_t i = 0; i < COUNT_OF(older); i++) assert_bundled_as(older[i], 1, KJIT_STANDARD_CXX17);
    for (size_t i = 0; i < COUNT_OF(newer); i++) assert_bundled_as(newer[i], 2, KJIT_STANDARD_CXX20);
}

TEST(a_bundles_standard_is_fixed) {
    SUCCEEDS(shell("kjit tests/bundles/version-1.kjb -std=c++17"));
    SUCCEEDS(shell("kjit tests/bundles/version-2.kjb -std=c++20"));
    HAS(shell("kjit tests/bundles/version-1.kjb -std=c++20").err, "options are fixed");
}

TEST(every_command_takes_the_flag) {
    SUCCEEDS(shell("kjit doctor -std=c++14 && kjit cache stats --std c++20"));
    HAS(shell("kjit samples/saxpy.kj -std=gnu++20").err, "--std takes c++17|c++20, not 'gnu++20'");
}

#define WITH_A_CONCEPT                                             \
    "template <class T> concept Small = sizeof(T) <= 4;\n"         \
    "__device__ int twice(Small auto x) { return 2 * x; }\n"       \
    "__global__ void k(int *p) { *p = __cplusplus + twice(0); }\n" \
    "template <Small T> __global__ void t(T *p) { *p = twice(21); }\n"

DEVICE_TEST(the_standard_reaches_every_compile_of_a_source) {
    const char *kjit = TEXT("cd %s && KJIT_DEVICE=%s kjit", scratch_dir, test_device);
    const char *launch = "--grid 1 --block 1 p=0";
    write_text("k.cu", WITH_A_CONCEPT);
    ck_assert_int_eq(shell("%s k.cu", kjit).status, 1);
    ck_assert_str_eq(SUCCEEDS(shell("%s run k.cu k -std=c++20 %s --specialize eager --print p", kjit, launch)),
                     "202002\n");
    HAS(SUCCEEDS(shell("%s specialize k.cu k -std=c++20 %s", kjit, launch)), "202002");
    HAS(SUCCEEDS(shell("%s tune k.cu 't<int>' -std=c++20 %s", kjit, launch)), " ms");
    SUCCEEDS(shell("%s bundle k.cu -std=c++20 --arch sm_80 -o k.kjb", kjit));
    ck_assert_str_eq(SUCCEEDS(shell("%s run k.kjb k %s --print p", kjit, launch)), "202002\n");
    ck_assert_str_eq(SUCCEEDS(shell("%s run k.kjb 't<int>' %s --print p", kjit, launch)), "42\n");
    HAS(SUCCEEDS(shell("%s k.kjb --arch sm_90", kjit)), "202002");
    HAS(SUCCEEDS(shell("%s header k.kjb", kjit)), "k_launch_k(");
}
