// What a build system wants of a compile: its diagnostics as text or JSON, -Werror, and a dependency file.
#include "base/file.h"
#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t character_size(const unsigned char *at, const unsigned char *end) {
    size_t size = *at < 0xc2 || *at > 0xf4 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    for (size_t i = 1; i < size; i++)
        if (at + i >= end || (at[i] & 0xc0) != 0x80) return 0;
    return size;
}

// A byte that is not UTF-8 is taken for Latin-1.
static void print_string(const char *key, const char *text, const char *text_end) {
    fprintf(stderr, "\"%s\": \"", key);
    for (const unsigned char *at = (const unsigned char *)text, *end = (const unsigned char *)text_end; at < end;) {
        size_t size = character_size(at, end);
        if (size)
            fwrite(at, 1, size, stderr), at += size;
        else
            fprintf(stderr, *at < ' ' || *at > '~' ? "\\u%04x" : *at == '"' || *at == '\\' ? "\\%c" : "%c", *at), at++;
    }
    fputc('"', stderr);
}

// Takes ":NUMBER" off the end of a place.
static long take_number(const char *start, const char **end) {
    const char *at = *end;
    while (at > start && at[-1] >= '0' && at[-1] <= '9') at--;
    if (at == *end || at == start || at[-1] != ':') return 0;
    *end = at - 1;
    return strtol(at, NULL, 10);
}

static const char *find_severity(const char *line, const char *end) {
    for (; line < end; line++)
        if (starts_with(line, ": error: ") || starts_with(line, ": warning: ") || starts_with(line, ": note: "))
            return line;
    return NULL;
}

static const char *next_line(const char *at) { return at += strcspn(at, "\n"), at + (*at != '\0'); }

static void print_json(const char *text) {
    fputc('[', stderr);
    for (const char *line = text, *separator = "", *next; *line; line = next) {
        const char *end = line + strcspn(line, "\n"), *severity = find_severity(line, end), *file_end = severity;
        next = next_line(line);
        if (!severity) continue;
        long column = take_number(line, &file_end), number = take_number(line, &file_end);
        const char *message = strchr(severity + 2, ' ') + 1;
        // One with a place is followed by its source line and a caret; one without may go on for more lines.
        if (number) next = next_line(next_line(next));
        for (; !number && *next && !find_severity(next, next_line(next)); next = next_line(next))
            end = next + strcspn(next, "\n");
        fprintf(stderr, "%s\n{", separator), separator = ",";
        print_string("file", line, file_end), fprintf(stderr, ", \"line\": %ld, \"column\": %ld, ", number, column);
        print_string("severity", severity + 2, message - 2), fputs(", ", stderr), print_string("message", message, end),
            fputc('}', stderr);
    }
    fputs("]\n", stderr);
}

void must_compile(Invocation *invocation, kjit_status status) {
    if (status == KJIT_ERROR_ARGUMENT) die(EXIT_USAGE, "%s", kjit_error_message());
    if (status == KJIT_ERROR_COMPILE && invocation->wants_json) print_json(kjit_error_message()), exit(EXIT_INPUT);
    must(status);
}

static void add_path(Buffer *rule, const char *path) {
    for (; *path; path++) buffer_printf(rule, *path == '$' ? "$%c" : strchr(" #:", *path) ? "\\%c" : "%c", *path);
}

// Each header is a target too, so that make goes on when one is deleted.
static void write_dependencies(Invocation *invocation, const kjit_compile_info *info) {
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
    if (is_same_file(source, path)) die(EXIT_USAGE, "the dependency file %s is the source itself", path);
    write_output_file(path, buffer_bytes(&rule));
    buffer_free(&rule);
}

void finish_compile(Invocation *invocation, const kjit_output *output) {
    const kjit_compile_info *info = kjit_output_info(output);
    const char *warnings = invocation->hides_warnings ? "" : info->warnings;
    bool fails = invocation->warnings_fail && warnings[0];
    if (invocation->wants_json)
        print_json(warnings);
    else
        fprintf(stderr, "%s%s", warnings, fails ? "kjit: error: there were warnings, and -Werror is set\n" : "");
    if (fails) exit(EXIT_INPUT);
    if (invocation->lists_dependencies || invocation->dependency_file) write_dependencies(invocation, info);
}
