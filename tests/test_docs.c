// Runs the manual's examples: each line of a block of sh that uses kjit, and each block of C that is a whole program. A
// block of CUDA must compile, and is saved if its first line names a file.
#include "tests/harness.h"

static void run_lines(const char *block) {
    if (!strstr(block, "kjit ") || strstr(block, "make ")) return;
    for (const char *line = block, *end; *line; line = end + 1) {
        for (end = strchr(line, '\n'); end[-1] == '\\';) end = strchr(end + 1, '\n');
        const char *command = arena_copy(&test_arena, line, (size_t)(end - line)),
                   *printed = strstr(command, "# prints ");
        const char *output =
            SUCCEEDS(shell("cd %s && export KJIT_DEVICE=cpu && exec 2>&1 && %s", scratch_dir, command));
        if (printed) HAS(output, printed + strlen("# prints "));
    }
}

static void run_program(const char *block) {
    if (!strstr(block, "int main(")) return;
    SUCCEEDS(shell(
        "cc %s -Wall -Werror -Iinclude %s -L%s -lkjit -Wl,-rpath,%s -o %s/main && cd %s && KJIT_DEVICE=cpu ./main",
        strstr(build_dir, "sanitized") ? "-fsanitize=address,undefined" : "", write_text("main.c", block), build_dir,
        build_dir, scratch_dir, scratch_dir));
}

static void compile_kernels(const char *block) {
    if (!strstr(block, "__global__")) return;
    HAS(compile_text(block, KJIT_EMIT_PTX, NULL), ".entry");
    if (starts_with(block, "// ")) write_text(TEXT("%.*s", (int)strcspn(block + 3, "\n"), block + 3), block);
}

TEST_WITH(the_examples_work, NEEDS_CPU_DEVICE, "{README,docs/{tutorial,bundles,specialising,memory}}.md") {
    int blocks = 0;
    SUCCEEDS(shell("ln -s $PWD/samples %s/samples && ln -s %s %s/build", scratch_dir, build_dir, scratch_dir));
    for (const char *at = read_text(test_file), *end; (at = strstr(at, "\n```")); at = end + 4, blocks++) {
        const char *start = strchr(at + 1, '\n') + 1;
        end = strstr(start, "\n```");
        const char *block = arena_copy(&test_arena, start, (size_t)(end + 1 - start));
        if (starts_with(at, "\n```sh\n")) run_lines(block);
        if (starts_with(at, "\n```c\n")) run_program(block);
        if (starts_with(at, "\n```cuda\n")) compile_kernels(block);
    }
    ck_assert_int_gt(blocks, 0);
}
