// Several generated headers in one C file.
#include "tests/harness.h"

static Outcome include_both(const char *first, const char *second, const char *code) {
    write_text("user.c", TEXT("#include \"a.h\"\n#include \"b.h\"\n#include \"a.h\"\n%s", code));
    SUCCEEDS(shell("cd %s && kjit header %s -o a.h && kjit header %s -o b.h", scratch_dir, first, second));
    return shell("cc -Wall -Werror -fsyntax-only -Iinclude %s/user.c", scratch_dir);
}

TEST(headers_with_the_same_names_clash_aloud) {
    static const char *const pairs[][2] = {
        {"a/k.cu", "b/k.cu"},     {"\xe6\xa0\xb8.cu", "\xe7\xa7\xaf.cu"}, {"a-b.cu", "a_b.cu"},
        {"k.one.cu", "k.two.cu"}, {"a/k.cu -DN=1", "a/k.cu -DN=2"},       {"- <a/k.cu", "- <b/k.cu"}};
    for (size_t i = 0; i < 8; i++) write_text(pairs[i / 2][i % 2], TEXT("__global__ void k(int *p) { *p = %zu; }", i));
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        Outcome outcome = include_both(pairs[i][0], pairs[i][1], "");
        ck_assert_int_ne(outcome.status, 0);
        HAS(outcome.err, "kjit header --prefix");
    }
    SUCCEEDS(include_both("a/k.cu", "a/k.cu", ""));
}

TEST(a_prefix_keeps_two_headers_apart) {
    write_text("a/k.cu", "struct S { int i; }; __global__ void first(S s) {}");
    write_text("b/k.cu", "struct S { char c; }; __global__ void second(S s) {}");
    const char *code = "int use(kjit_module *m, kjit_context *c, k_S a, other_S b) {\n"
                       "    return k_load(&m, c) || k_launch_first(m, kjit_grid(1, 1), a) ||\n"
                       "           other_load(&m, c) || other_launch_second(m, kjit_grid(1, 1), b);\n}\n";
    SUCCEEDS(include_both("a/k.cu", "b/k.cu --prefix other", code));
    SUCCEEDS(shell("cd %s && kjit bundle b/k.cu --arch sm_90 -o k.kjb", scratch_dir));
    SUCCEEDS(include_both("a/k.cu", "k.kjb --prefix other", code));
    Outcome refused = shell("kjit header samples/saxpy.kj --prefix 2d");
    ck_assert_int_eq(refused.status, 2);
    HAS(refused.err, "must be a C identifier");
}

TEST(a_typed_launch_takes_a_tensor_map_as_kjit_makes_it) {
    const char *source =
        write_text("k.kj", "#include <cuda.h>\n__global__ void k(const __grid_constant__ CUtensorMap map) {}");
    SUCCEEDS(shell("kjit header %s --arch sm_90 -o %s/k.h", source, scratch_dir));
    const char *user = write_text(
        "user.c", "#include \"k.h\"\n"
                  "int f(kjit_module *m, kjit_tensor_map map) { return k_launch_k(m, kjit_grid(1, 1), map); }\n");
    SUCCEEDS(shell("cc -Wall -Werror -Iinclude -fsyntax-only %s", user));
}
