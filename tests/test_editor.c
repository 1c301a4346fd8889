// `kjit flags`. tests/editor.sh gives its output to clangd.
#include "tests/harness.h"

static void assert_refused(Outcome outcome, int status, const char *message) {
    assert_exit(outcome, status, message);
    ck_assert_str_eq(outcome.out, "");
}

TEST(editor_flags_follow_the_options) {
    const char *plain = SUCCEEDS(shell("KJIT_DEVICE=cpu kjit flags"));
    HAS(plain, "\n-std=c++17\n");
    HAS(plain, "\n-D__CUDA_ARCH__=750\n");
    LACKS(plain, "__CUDACC_DEBUG__");
    const char *chosen = SUCCEEDS(shell("kjit flags -arch=sm_90a -std=c++20 --cuda-version 12.0 -G --ftz true"));
    static const char *const lines[] = {
        "-std=c++20",           "-D__CUDA_ARCH__=900",  "-D__CUDA_ARCH_FEAT_SM90_ALL=1",
        "-DCUDA_VERSION=12000", "-D__CUDACC_DEBUG__=1", "-D__CUDA_FTZ=1",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) HAS(chosen, TEXT("\n%s\n", lines[i]));
}

TEST(editor_flags_hold_wherever_they_are_saved) {
    write_text("my headers/first.h", "");
    write_text("toolkit/cuda_runtime_api.h", "");
    write_text("toolkit/device_launch_parameters.h", "");
    const char *flags = SUCCEEDS(shell("cd %s && kjit flags -I 'my headers' -Itoolkit -include 'my headers/first.h' "
                                       "-include first.h '-DWORDS=a b'",
                                       scratch_dir));
    HAS(flags, TEXT("\n-I%s/my headers\n", scratch_dir));
    HAS(flags, TEXT("\n-include\n%s/my headers/first.h\n-include\nfirst.h\n", scratch_dir));
    HAS(flags, "\n-DWORDS=a b\n");
    LACKS(flags, "/toolkit");
}

TEST(editor_flags_refuse_what_a_compile_would) {
    assert_refused(shell("kjit flags samples/saxpy.kj"), 2, "flags takes no 'samples/saxpy.kj'");
    assert_refused(shell("kjit flags --native"), 2, "not a flag of `kjit flags`");
    assert_refused(shell("kjit flags --arch hopper"), 2, "hopper");
    assert_refused(shell("kjit flags -D2=3"), 2, "must be NAME or NAME=VALUE");
    assert_refused(shell("kjit flags -include absent.h"), 1, "absent.h");
    assert_refused(shell("kjit flags -I 'two\nlines'"), 1, "has a line break");
}

TEST(editor_flags_name_the_headers_that_are_missing) {
    SUCCEEDS(shell("mkdir %s/bin && cp %s/kjit %s/bin", scratch_dir, build_dir, scratch_dir));
    assert_refused(shell("%s/bin/kjit flags", scratch_dir), 3, TEXT("missing from %s/bin/../share/kjit", scratch_dir));
}
