// Generated code names its own origins with #line, and all that gives a place follows it.
#include "tests/harness.h"

// As a directive spells it, and as it is.
#define SPELLED "\"gen \\\"a\\\"\\\\b: error: \\n.py\""
#define ORIGIN "gen \"a\"\\b: error: \n.py"

static void assert_place(const kjit_diagnostic *found, const char *file, unsigned line) {
    ck_assert_ptr_nonnull(found);
    ck_assert_pstr_eq(found->file, file);
    ck_assert_uint_eq(found->line, line);
}

TEST(an_error_has_the_presumed_place_and_the_real_line) {
    static const struct {
        const char *directives, *file;
        unsigned line;
    } rows[] = {{"#line 700 " SPELLED, ORIGIN, 700},
                {"#line 700", "<source>", 700},
                {"#line 9 \"a\"\n#line 5 \"b\"\n#line 1 \"a\"", "a", 1},
                {"#line 2147483647 \"\"", "", 2147483647}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        ck_assert(!compile_text(TEXT("__global__ void k() {\n%s\n oops;\n}", rows[i].directives), KJIT_EMIT_IR, NULL));
        assert_place(kjit_error_diagnostic(0), rows[i].file, rows[i].line);
        ck_assert_str_eq(kjit_error_diagnostic(0)->excerpt, " oops;\n ^\n");
    }
}

TEST(a_gate_has_the_presumed_place) {
    const char *source = "__global__ void k(int *p) {\n#line 40 \"gen.py\"\n*p = __reduce_add_sync(~0u, *p);\n}";
    ck_assert(!compile_text(source, KJIT_EMIT_PTX, OPTIONS(.arch = "sm_75")));
    assert_place(kjit_error_diagnostic(0), "gen.py", 40);
    HAS(kjit_error_diagnostic(0)->excerpt, "*p = __reduce_add_sync");
}

TEST(json_has_the_presumed_place) {
    const char *path = write_text("k.cu", "#line 700 " SPELLED "\n#warning w\n__global__ void k() {}");
    ck_assert_str_eq(shell("kjit %s --json", path).err,
                     "[\n{\"file\": \"gen \\\"a\\\"\\\\b: error: \\u000a.py\", \"line\": 700, \"column\": 2, "
                     "\"severity\": \"warning\", \"message\": \"w\"}]\n");
}

DEVICE_TEST(a_check_has_the_presumed_place) {
    kjit_kernel *kernel =
        checked_kernel_of("__global__ void k(int *p) {\n*p = 1;\n#line 700 " SPELLED "\np[1] = 2;\n}", "k");
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 1), array_of(KJIT_I32, 1, NULL)), KJIT_ERROR_CHECK, ORIGIN ":700:");
    assert_place(kjit_error_diagnostic(0), ORIGIN, 700);
}

CPU_TEST(a_race_has_both_presumed_places) {
    kjit_kernel *kernel =
        checked_kernel_of("__global__ void k(int *p) {\n#line 10 \"a.py\"\nif (!threadIdx.x) *p = 1;\n"
                          "#line 20 \"b.py\"\nif (threadIdx.x == 32) *p = 2;\n}",
                          "k");
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 64), array_of(KJIT_I32, 1, NULL)), KJIT_ERROR_CHECK, "a.py:10:");
    HAS(kjit_error_message(), "b.py:20:");
}

#define STRETCHES                                                                                \
    "#include \"real.h\"\n__global__ void k(volatile int *p) {\n#line 700 \"gen.py\"\n*p = 1;\n" \
    "#line 30 " SPELLED "\n*p = 2;\n#line 700 \"gen.py\"\n*p = 3;\n}"

TEST(emitted_code_and_line_information_have_the_presumed_places) {
    write_text("real.h", "");
    const char *path = write_text("k.cu", STRETCHES);
    const char *cuda = SUCCEEDS(shell("kjit %s --emit cuda", path));
    HAS(cuda, "#line 700 \"gen.py\"\n    *p = 1;");
    HAS(cuda, "#line 700 \"gen.py\"\n    *p = 3;");
    const char *ptx = SUCCEEDS(shell("kjit %s --line-info", path));
    HAS(ptx, "gen.py\"");
    HAS(ptx, " 700 ");
    HAS(SUCCEEDS(shell("kjit %s --line-info --emit cubin", path)), "ELF");
}

CPU_TEST(a_presumed_file_is_no_dependency) {
    write_text("real.h", "#line 1 \"template.h.in\"\n");
    write_text("gen.py", "");
    write_text("k.cu", STRETCHES);
    const char *rule = SUCCEEDS(shell("cd %s && kjit k.cu -MD -o k.ptx && cat k.d", scratch_dir));
    HAS(rule, "real.h");
    LACKS(rule, ".py");
    LACKS(rule, "template.h.in");
    ck_assert_str_eq(SUCCEEDS(shell("cd %s && kjit bundle k.cu --arch sm_90 -o k.kjb && rm real.h && "
                                    "kjit run k.kjb k --device cpu --grid 1 --block 1 p=0 --print p",
                                    scratch_dir)),
                     "3\n");
}
