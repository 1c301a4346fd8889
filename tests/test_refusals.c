// Each file in refused/ holds kernels that must not compile, parted by lines of "// ----". A comment `// error: TEXT`
// marks the line that the first diagnostic must name and what it must say; `// flags: ...` adds to the command.
#include "tests/harness.h"

#include <string.h>

static const char *rest_of_line(const char *text) { return arena_copy(&test_arena, text, strcspn(text, "\n")); }

static void check_refusal(const char *source) {
    const char *mark = strstr(source, "// error: "), *flags = strstr(source, "// flags: ");
    ck_assert_msg(mark, "no expectation in: %s", source);

    // The comment would show in the quoted line, and match itself.
    const char *path = write_text("k.cu", TEXT("%.*s%s", (int)(mark - source), source, mark + strcspn(mark, "\n")));
    Outcome outcome = shell("kjit %s --arch sm_90 %s", path, flags ? rest_of_line(flags + strlen("// flags: ")) : "");
    const char *error = strstr(outcome.err, ": error: ");
    ck_assert_msg(outcome.status == 1 && error && !outcome.out[0], "exit status %d and \"%.500s\" for: %s",
                  outcome.status, outcome.err, source);
    while (error > outcome.err && error[-1] != '\n') error--;
    HAS(rest_of_line(error), rest_of_line(mark + strlen("// error: ")));
    HAS(rest_of_line(error), TEXT("%s:%d:", path, line_of(source, mark)));
    HAS(error, "^\n");
}

TEST_WITH(is_refused_at_its_line, NEEDS_NOTHING, "tests/refused/*.cu") { for_each_part(test_file, check_refusal); }
