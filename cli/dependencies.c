// The rule that tells make what a compile read.
#include "cli/cli.h"

#include <string.h>

static void add_path(Buffer *rule, const char *path) {
    for (; *path; path++) buffer_printf(rule, *path == '$' ? "$%c" : strchr(" #:", *path) ? "\\%c" : "%c", *path);
}

// Each header is a target too, so that make goes on when one is deleted.
void write_dependencies(Invocation *invocation, const kjit_compile_info *info) {
    const char *out = output_path(invocation), *source = invocation->words.items[0];
    if (!out) die(EXIT_USAGE, "a dependency file needs -o OUT, which is its target");
    const char *dot = strrchr(out, '.');
    Buffer rule = {0};
    if (invocation->dependency_target)
        buffer_text(&rule, invocation->dependency_target);
    else
        add_path(&rule, out);
    buffer_text(&rule, ":");
    if (strcmp(source, "-") != 0) buffer_text(&rule, " "), add_path(&rule, source);
    for (size_t i = 0; i < info->include_count; i++) buffer_text(&rule, " \\\n "), add_path(&rule, info->includes[i]);
    for (size_t i = 0; i < info->include_count; i++)
        buffer_text(&rule, "\n"), add_path(&rule, info->includes[i]), buffer_text(&rule, ":");
    buffer_text(&rule, "\n");
    if (rule.failed) die(EXIT_MACHINE, "out of host memory");
    const char *path = invocation->dependency_file
                           ? invocation->dependency_file
                           : arena_printf(&invocation->arena, "%.*s.d",
                                          (int)(dot && !strchr(dot, '/') ? (size_t)(dot - out) : strlen(out)), out);
    use_file(invocation, path, FILE_RULE);
    write_output_file(path, buffer_bytes(&rule));
    buffer_free(&rule);
}
