// Runs the manual's examples on each device, and follows its links.
#include "tests/harness.h"

#include <ctype.h>

static const char *in_scratch(const char *command) {
    return SUCCEEDS(shell("cd %s && export KJIT_DEVICE=%s && exec 2>&1 && %s", scratch_dir, test_device, command));
}

// The lines that start with `make` are what runs this test.
static void run_lines(const char *block) {
    for (const char *line = block, *end; *line; line = end + 1) {
        for (end = strchr(line, '\n'); end[-1] == '\\';) end = strchr(end + 1, '\n');
        const char *command = arena_copy(&test_arena, line, (size_t)(end - line)),
                   *printed = strstr(command, "# prints ");
        if (starts_with(command, "make ")) continue;
        const char *output = in_scratch(command);
        if (printed) HAS(output, printed + strlen("# prints "));
    }
}

static void run_transcript(const char *block) {
    const char *end = strchr(block, '\n');
    ck_assert_str_eq(in_scratch(arena_copy(&test_arena, block + 2, (size_t)(end - block - 2))), end + 1);
}

// A fragment frees nothing.
static void run_c(const char *block) {
    const char *path = write_text("example.c", block);
    bool is_whole = strstr(block, "int main(");
    SUCCEEDS(shell("cc %s -Wall -Werror -Iinclude %s -L%s -lkjit -Wl,-rpath,%s -o %s/example",
                   strstr(build_dir, "sanitized") ? "-fsanitize=address,undefined" : "",
                   is_whole ? path : TEXT("tests/docs/fragment.c '-DFRAGMENT=\"%s\"'", path), build_dir, build_dir,
                   scratch_dir));
    in_scratch(is_whole ? "./example" : "ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 ./example");
}

// It is saved if its first line names a file. The page's commands compile those that must be linked, or are native.
static void compile_cuda(const char *block) {
    if (starts_with(block, "// ")) write_text(TEXT("%.*s", (int)strcspn(block + 3, "\n"), block + 3), block);
    if (ends_with(test_file, "linking.md") || ends_with(test_file, "native.md")) return;
    const char *source =
        strstr(block, "__global__") ? block : TEXT("__global__ void k(unsigned sum, unsigned value) {\n%s}", block);
    HAS(compile_text(source, KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90")), ".entry");
}

static void run_makefile(const char *block) {
    write_text("Makefile", block);
    HAS(in_scratch("cp samples/saxpy.kj k.cu && MAKEFLAGS= make -s k.ptx && cat k.ptx"), ".entry saxpy");
}

static void run_block(const char *language, const char *block) {
    static const struct {
        const char *language;
        void (*run)(const char *block);
    } runners[] = {{"sh\n", run_lines},
                   {"console\n", run_transcript},
                   {"c\n", run_c},
                   {"cuda\n", compile_cuda},
                   {"make\n", run_makefile}};
    size_t i = 0;
    while (i < COUNT_OF(runners) && !starts_with(language, runners[i].language)) i++;
    ck_assert_msg(i < COUNT_OF(runners), "nothing runs the block %s", language);
    runners[i].run(block);
}

static bool has_heading(const char *page, const char *anchor) {
    for (const char *at = page; (at = strstr(at, "# ")); at++) {
        const char *rest = anchor;
        for (at += 2; *at != '\n' && (!(isalnum((unsigned char)*at) || strchr(" -", *at)) ||
                                      *rest++ == (*at == ' ' ? '-' : tolower(*at)));)
            at++;
        if (*at == '\n' && !*rest) return true;
    }
    return false;
}

static void follow_links(const char *page) {
    const char *folder = starts_with(test_file, "docs/") ? "docs" : ".";
    for (const char *at = page; (at = strstr(at, "](")); at++) {
        if (at[-1] == '"') continue; // a launch in Python
        int length = (int)strcspn(at + 2, "#)");
        const char *path = length ? TEXT("%s/%.*s", folder, length, at + 2) : test_file, *rest = at + 2 + length;
        SUCCEEDS(shell("ls %s", path));
        const char *anchor = *rest == '#' ? TEXT("%.*s", (int)strcspn(rest + 1, ")"), rest + 1) : NULL;
        ck_assert_msg(!anchor || has_heading(read_text(path), anchor), "%s has no heading for #%s", path, anchor);
    }
}

TEST_WITH(a_page_is_listed_and_its_examples_and_links_work, NEEDS_ANY_DEVICE, "{README,docs/*}.md") {
    const char *page = read_text(test_file);
    if (starts_with(test_file, "docs/")) HAS(read_text("README.md"), TEXT("| [%s]", test_file));
    follow_links(page);
    SUCCEEDS(shell("ln -s $PWD/samples $PWD/bench %s && ln -s %s %s/build", scratch_dir, build_dir, scratch_dir));
    int blocks = 0;
    // A block that names no language is only output. python/tests/test_manual.py runs those in Python.
    for (const char *at = page, *end; (at = strstr(at, "\n```")); at = end + 4, blocks++) {
        const char *start = strchr(at + 1, '\n') + 1;
        end = strstr(start, "\n```");
        if (at[4] != '\n' && !starts_with(at + 4, "python\n"))
            run_block(at + 4, arena_copy(&test_arena, start, (size_t)(end + 1 - start)));
    }
    if (strstr("README.md docs/tutorial.md docs/bundles.md docs/specialising.md docs/memory.md", test_file))
        ck_assert_int_gt(blocks, 0);
}
