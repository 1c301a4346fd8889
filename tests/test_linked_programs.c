// The programs of several sources in tests/linked/.
#include "tests/harness.h"

#include <stdlib.h>

enum { MOST_RESULTS = 8 };

typedef LIST(kjit_source) Sources;

static Sources sources_in(const char *program) {
    static const char mark[] = "\n// == ";
    Sources sources = {0};
    for (const char *at = strstr(TEXT("\n%s", program), mark), *next; at; at = next) {
        const char *name = at + strlen(mark), *text = strchr(name, '\n') + 1;
        next = strstr(text, mark);
        kjit_source source = {arena_copy(&test_arena, name, strcspn(name, "\n")),
                              TEXT("%.*s\n", (int)(next ? (size_t)(next - text) : strlen(text)), text)};
        LIST_ADD(&test_arena, sources, source);
    }
    ck_assert_uint_ge(sources.count, 2);
    return sources;
}

static kjit_compile_options options_for(Sources sources) {
    return *OPTIONS(.name = sources.items[0].name, .sources = sources.items + 1, .source_count = sources.count - 1);
}

static Sources reversed(Sources sources) {
    Sources turned = {0};
    for (uint32_t i = sources.count; i--;) LIST_ADD(&test_arena, turned, sources.items[i]);
    return turned;
}

// Results that the kernel does not write stay -1.
static const char *expected_results(const char *program) {
    const char *start = strstr(program, " gives ") + strlen(" gives"), *text = "";
    char *at = arena_copy(&test_arena, start, strcspn(start, "\n"));
    for (int i = 0; i < MOST_RESULTS; i++) text = TEXT("%s %lld", text, *at ? strtoll(at, &at, 10) : -1);
    return text;
}

static const char *results_of(Sources sources, bool checks, kjit_specialize specialize) {
    long long results[MOST_RESULTS];
    memset(results, -1, sizeof results);
    kjit_array *out = array_of(KJIT_I64, MOST_RESULTS, results);
    kjit_compile_options options = options_for(sources);
    options.check = checks;
    kjit_module *module;
    kjit_kernel *kernel;
    OK(kjit_module_from_source(&module, device_context(), sources.items[0].text, &options));
    OK(kjit_kernel_find(&kernel, module, "k"));
    OK(kjit_kernel_specialize(kernel, specialize));
    kjit_config config = {.size = sizeof config, .grid = {1}, .block = {1}, .shared_bytes = 8};
    OK(KJIT_LAUNCH(kernel, config, out));
    OK(kjit_array_to_host(out, MOST_RESULTS, results));
    kjit_kernel_free(kernel), kjit_module_free(module);
    const char *text = "";
    for (int i = 0; i < MOST_RESULTS; i++) text = TEXT("%s %lld", text, results[i]);
    return text;
}

static void check_results(const char *program) {
    Sources sources = sources_in(program);
    const char *expected = expected_results(program);
    ck_assert_str_eq(results_of(sources, false, KJIT_SPECIALIZE_OFF), expected);
    ck_assert_str_eq(results_of(reversed(sources), false, KJIT_SPECIALIZE_EAGER), expected);
    ck_assert_str_eq(results_of(sources, true, KJIT_SPECIALIZE_OFF), expected);
}

DEVICE_TEST(linked_programs_give_their_results) { for_each_part("tests/linked/results.cu", check_results); }

static void check_cubin(const char *program) {
    Sources sources = sources_in(program);
    kjit_compile_options options = options_for(sources);
    ck_assert_msg(compile_text(sources.items[0].text, KJIT_EMIT_CUBIN, &options), "%s", kjit_error_message());
}

TEST(linked_programs_compile_for_the_gpu) { for_each_part("tests/linked/results.cu", check_cubin); }

static void check_on_host(const char *program) {
    if (strstr(program, " device only;")) return;
    Sources sources = sources_in(program);
    const char *paths = write_text("main.cpp", "#include <stdio.h>\nvoid k(long long *);\nint main() {\n"
                                               "    long long out[] = {-1, -1, -1, -1, -1, -1, -1, -1};\n    k(out);\n"
                                               "    for (long long each : out) printf(\" %lld\", each);\n}\n");
    LIST_EACH (source, sources) paths = TEXT("%s %s", paths, write_text(source->name, source->text));
    Outcome outcome =
        shell("c++ -std=c++17 -w -D__device__= -D__global__= -D__constant__= -x c++ %s -o %s/host && %s/host", paths,
              scratch_dir, scratch_dir);
    ck_assert_str_eq(SUCCEEDS(outcome), expected_results(program));
}

TEST(linked_programs_give_the_same_on_the_host) {
    if (machine_has_cxx()) for_each_part("tests/linked/results.cu", check_on_host);
}

static bool is_reported(const kjit_source *source, const char *comment, kjit_severity severity) {
    const char *start = strchr(comment, ':') + 2, *part = arena_copy(&test_arena, start, strcspn(start, "\n"));
    const kjit_diagnostic *each;
    for (size_t i = 0; (each = kjit_error_diagnostic(i)); i++) {
        if (each->severity != severity || !each->file || strcmp(each->file, source->name) != 0) continue;
        bool shows_line = strstr(each->excerpt, arena_copy(&test_arena, comment, strlen("// note")));
        if ((int)each->line == line_of(source->text, comment) && strstr(each->message, part) && shows_line) return true;
    }
    return false;
}

static void check_errors(const char *program) {
    Sources sources = sources_in(program);
    kjit_compile_options options = options_for(sources);
    ck_assert_msg(!compile_text(sources.items[0].text, KJIT_EMIT_IR, &options), "this links:\n%s", program);
    LIST_EACH (source, sources) {
        for (const char *at = source->text; (at = strstr(at, "// ")); at++) {
            kjit_severity severity = starts_with(at, "// error") ? KJIT_SEVERITY_ERROR : KJIT_SEVERITY_NOTE;
            ck_assert_msg(is_reported(source, at, severity), "%.60s is not in:\n%s", at, kjit_error_message());
        }
    }
}

TEST(linked_programs_are_refused_with_both_places) { for_each_part("tests/linked/errors.cu", check_errors); }
