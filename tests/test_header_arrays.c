// Typed headers take a kjit_array for a pointer, and still take all that a plain function does.
#include "tests/harness.h"

static const char *const compilers[] = {"cc -std=c99 -pedantic", "cc -std=c11", "c++ -x c++ -std=c++11 -pedantic",
                                        "c++ -x c++ -std=c++20"};

static const char kernels[] =
    "struct Pair { int a, b; };\n"
    "__global__ void add(const float *x, float *y, int n) { for (int i = 0; i < n; i++) y[i] += x ? x[i] : 100; }\n"
    "__global__ void pair(Pair p, float *y) { y[0] = p.a * p.b; }\n"
    "__global__ void untyped(void *y) { *(float *)y = 7; }\n"
    "__global__ void rows(float (*y)[2], float4 **unused) { y[0][0] = y[0][1]; }\n"
    "__global__ void none(int n) {}\n";

// `x` holds 1 and 2, and `y` 10 and 20. The program prints `y`, or the error of the first call that fails.
static Outcome build(const char *compiler, const char *statements) {
    SUCCEEDS(shell("kjit header %s -o %s/k.h", write_text("k.kj", kernels), scratch_dir));
    const char *user = write_text(
        "user.c", TEXT("#include \"k.h\"\n#include <stdio.h>\n"
                       "#define TRY(...) if (__VA_ARGS__) goto end\n"
                       "int main(void) {\n"
                       "    kjit_context *c; kjit_module *m; kjit_array *x, *y, *ints;\n"
                       "    float host[] = {1, 2, 10, 20};\n"
                       "    kjit_config one = kjit_grid(1, 1);\n"
                       "    if (kjit_open(&c, NULL) || k_load(&m, c) || kjit_array_new(&ints, c, KJIT_I32, 2) ||\n"
                       "        kjit_array_from_host(&x, c, KJIT_F32, 2, host) ||\n"
                       "        kjit_array_from_host(&y, c, KJIT_F32, 2, host + 2)) return 1;\n"
                       "    float *raw_x = (float *)kjit_array_data(x), *raw_y = (float *)kjit_array_data(y);\n"
                       "    (void)raw_x, (void)raw_y;\n"
                       "    { %s }\n"
                       "    TRY(kjit_array_to_host(y, 2, host));\n"
                       "    printf(\"%%g %%g\", host[0], host[1]);\n"
                       "end:\n"
                       "    fputs(kjit_error_message(), stdout);\n"
                       "    kjit_array_free(x), kjit_array_free(y), kjit_array_free(ints);\n"
                       "    kjit_module_free(m), kjit_close(c);\n"
                       "}\n",
                       statements));
    return shell("%s %s -Wall -Wextra -Werror -Iinclude %s -o %s/user -L%s -lkjit -Wl,-rpath,%s", compiler,
                 strstr(build_dir, "sanitized") ? "-fsanitize=address,undefined" : "", user, scratch_dir, build_dir,
                 build_dir);
}

static const char *run(const char *compiler, const char *statements) {
    SUCCEEDS(build(compiler, statements));
    return SUCCEEDS(shell("KJIT_DEVICE=%s %s/user", test_device, scratch_dir));
}

DEVICE_TEST(a_typed_launch_takes_arrays_and_pointers_alike) {
    if (!machine_has_cxx()) return;
    const char *statements = "const kjit_array *constant = x;\n"
                             "kjit_array *both[] = {x, y}, **next = both;\n"
                             "k_Pair p = {2, 3};\n"
                             "TRY(k_launch_pair(m, one, p, y));\n"
                             "TRY(k_launch_rows(m, one, y, NULL));\n"
                             "TRY(k_launch_untyped(m, one, x));\n"
                             "TRY(k_launch_add(m, one, x, y, 2));\n"
                             "TRY(k_launch_add(m, one, raw_x, y, 2));\n"
                             "TRY(k_launch_add(m, one, constant, raw_y, 2));\n"
                             "TRY(k_launch_add(m, one, *next++, y, 2));\n"
                             "TRY(k_launch_add(m, one, NULL, *next++, 1));\n"
                             "TRY(k_launch_none(m, one, 1));\n"
                             "if (next != both + 2) return 2;";
    for (size_t i = 0; i < COUNT_OF(compilers); i++) ck_assert_str_eq(run(compilers[i], statements), "148 28");
}

DEVICE_TEST(a_typed_launch_refuses_an_array_of_another_type) {
    if (!machine_has_cxx()) return;
    for (size_t i = 0; i < COUNT_OF(compilers); i += 2)
        HAS(run(compilers[i], "TRY(k_launch_add(m, one, x, ints, 2));"), "an array of int");
}

TEST(a_typed_launch_still_checks_pointers_when_it_is_compiled) {
    if (!machine_has_cxx()) return;
    static const struct {
        const char *arguments, *in_c, *in_cxx;
    } mistakes[] = {
        {"x, (double *)raw_y, 2", "incompatible pointer", "double"},
        {"x, (const float *)raw_y, 2", "discards", "const float"},
        {"x, c, 2", "incompatible pointer", "kjit_context"},
        {"x, 5, 2", "integer", "int"},
        {"x, y", "too few arguments", "too few arguments"},
        {"x, y, 2, 3", "too many arguments", "too many arguments"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const char *call = TEXT("TRY(k_launch_add(m, one, %s));", mistakes[i].arguments);
        Outcome in_c = build(compilers[0], call), in_cxx = build(compilers[2], call);
        ck_assert(in_c.status && in_cxx.status);
        HAS(in_c.err, mistakes[i].in_c);
        HAS(in_cxx.err, mistakes[i].in_cxx);
    }
}

DEVICE_TEST(a_typed_launch_is_still_a_function_in_c) {
    const char *statements =
        "kjit_status (*add)(kjit_module *, kjit_config, const float *, float *, int) = k_launch_add;\n"
        "TRY(k_launch_pair(m, one, (k_Pair){2, 3}, raw_y));\n"
        "TRY(add(m, one, raw_x, raw_y, 2));\n"
        "TRY((k_launch_add)(m, one, 0, raw_y, 1));\n"
        "TRY(k_launch_add(m, one, 0, kjit_array_data(y), 1));\n"
        "\n#define REST raw_x, raw_y, 2\n"
        "TRY(k_launch_add(m, one, REST));";
    ck_assert_str_eq(run(compilers[0], statements), "208 24");
}

DEVICE_TEST(a_typed_launch_is_still_a_function_in_cxx) {
    if (!machine_has_cxx()) return;
    const char *statements = "struct Owner { float *p; operator float *() { return p; } } owner = {raw_y};\n"
                             "auto add = &k_launch_add;\n"
                             "TRY(::k_launch_pair(m, one, {2, 3}, owner));\n"
                             "TRY(add(m, one, raw_x, raw_y, 2));\n"
                             "TRY(k_launch_add(m, one, nullptr, raw_y, 1));\n"
                             "TRY(k_launch_add(m, one, 0, raw_y, 1));\n"
                             "TRY(k_launch_add(m, one, {}, {raw_y}, 1));";
    ck_assert_str_eq(run(compilers[2], statements), "307 22");
}
