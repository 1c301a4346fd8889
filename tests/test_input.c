// Source as people save it, and source from people who are not trusted.
#include "tests/harness.h"

#include <locale.h>
#include <stdlib.h>

#define PLAIN                                                                                                          \
    "#define TWICE(x) \\\n    (2.5f * (x))\n// a note\n__global__ void k(float *p) {\n#pragma unroll\n    for (int i " \
    "= 0; i < 4; i++) p[i] = TWICE(p[i]);\n}\n"

static Outcome compile_as(const char *filter) {
    return shell("%s <%s >%s/saved.kj; kjit %s/saved.kj", filter, write_text("plain.kj", PLAIN), scratch_dir,
                 scratch_dir);
}

TEST(the_way_that_a_file_is_saved_does_not_change_its_code) {
    static const char *const filters[] = {"sed 's/$/\\r/'",
                                          "tr '\\n' '\\r'",
                                          "sed '1s/^/\\xef\\xbb\\xbf/'",
                                          "head -c -1",
                                          "sed 's/    /\\t/'",
                                          "sed 's/note/caf\\xe9/'",
                                          "sed 's/note/\\xe6\\xb3\\xa8\\xe9\\x87\\x8a/'",
                                          "sed 's/int i/int\\xc2\\xa0i/'"};
    const char *wanted = SUCCEEDS(compile_as("cat"));
    HAS(wanted, "0f40200000");
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        ck_assert_msg(strcmp(SUCCEEDS(compile_as(filters[i])), wanted) == 0, "%s", filters[i]);
    kjit_output *output;
    OK(kjit_compile_file(&output, device_context(), write_text("a \"b\" 'c'/d\xc3\xa9j\xc3\xa0 vu.kj", PLAIN),
                         KJIT_EMIT_PTX, NULL));
    ck_assert_str_eq(kjit_output_data(output), wanted);
    kjit_output_free(output);
}

TEST(what_a_word_processor_does_is_named) {
    HAS(compile_as("iconv -t UTF-16").err, "UTF-16");
    HAS(compile_as("iconv -t UTF-16LE").err, "UTF-16");
    HAS(compile_as("iconv -t UTF-16BE").err, "UTF-16");
    ck_assert(!compile_text("__global__ void k() { printf(\xe2\x80\x9chi\xe2\x80\x9d); }", KJIT_EMIT_IR, NULL));
    HAS(kjit_error_message(), "curly quote");
}

CPU_TEST(names_and_strings_reach_the_code_only_as_text) {
    const char *source =
        "#include <assert.h>\n__global__ void k(int n) { printf(\"\\\"); trap(); /* ?\?/ \\\\\\n\"); assert(n); }";
    const char *name = "x\"\n#error escaped\n*/ \\";
    HAS(compile_text(source, KJIT_EMIT_PTX, OPTIONS(.name = name, .line_info = true)), ".entry k");
    HAS(compile_text(source, KJIT_EMIT_CUBIN, OPTIONS(.name = name, .line_info = true, .check = true)), "ELF");
    const char *emitted = write_text(
        "emitted.cu", compile_text(source, KJIT_EMIT_CUDA, OPTIONS(.name = name, .lowering = KJIT_LOWER_CG)));
    ck_assert_str_eq(SUCCEEDS(shell("kjit run %s k --device cpu --grid 1 --block 1 n=1", emitted)),
                     "\"); trap(); /* ?\?/ \\\n");
}

CPU_TEST(a_host_with_decimal_commas_gets_the_same_code) {
    if (!machine_has("test -e /usr/share/i18n/locales/de_DE", "the sources of locales")) return;
    const char *wanted = SUCCEEDS(shell("kjit %s --arch sm_75 --no-cache", write_text("plain.kj", PLAIN)));
    SUCCEEDS(shell("localedef -i de_DE -f ISO-8859-1 %s/de_DE", scratch_dir));
    setenv("LOCPATH", scratch_dir, 1), setenv("LC_ALL", "de_DE", 1);
    ck_assert(setlocale(LC_NUMERIC, "") && strcmp(TEXT("%.1f", 2.5), "2,5") == 0);
    ck_assert_str_eq(compile_text(PLAIN, KJIT_EMIT_PTX, NULL), wanted);
    kjit_array *numbers = array_of(KJIT_F32, 4, (float[]){1, 1, 1, 1});
    float found;
    OK(KJIT_LAUNCH(kernel_of(PLAIN, "k"), kjit_grid(1, 1), numbers));
    OK(kjit_array_to_host(numbers, 1, &found));
    ck_assert(found == 2.5f && setlocale(LC_NUMERIC, "C"));
}

TEST(a_source_can_be_kept_from_every_file) {
    static const char *const ways[] = {"#include \"%s\"",
                                       "#include <%s>",
                                       "#include \"../../../..%s\"",
                                       "#define NAME \"%s\"\n#include NAME",
                                       "#include_next <%s>",
                                       "#if __has_include(\"%s\")\n#define SECRET 31337\n#endif",
                                       "enum { SECRET = 31337 + 0 * (\n#embed \"%s\" limit(1)\n) };"};
    const char *secret = write_text("secret.h", "#define SECRET 31337\n");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const char *source = TEXT("%s\n__global__ void k(int *p) { *p = SECRET; }", TEXT(ways[i], secret));
        if (i != 2) HAS(compile_text(source, KJIT_EMIT_IR, NULL), "31337");
        ck_assert_msg(!compile_text(source, KJIT_EMIT_IR, OPTIONS(.no_file_includes = true)), "%s", ways[i]);
        if (!i) HAS(kjit_error_message(), "includes of files are turned off");
    }
    kjit_header own = {"own.h", "#define OWN 4242"};
    HAS(compile_text("#include <stdint.h>\n#include \"own.h\"\n__global__ void k(int32_t *p) { *p = OWN; }",
                     KJIT_EMIT_IR, OPTIONS(.no_file_includes = true, .headers = &own, .header_count = 1)),
        "4242");
    HAS(shell("kjit %s --no-file-includes",
              write_text("k.kj", "#include \"secret.h\"\n__global__ void k(int *p) { *p = SECRET; }"))
            .err,
        "turned off");
}
