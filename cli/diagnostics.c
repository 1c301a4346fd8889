// Diagnostics, as text or as JSON.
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

static bool is_json;
static Buffer held;

static void print_held(void) {
    print_json(held.failed ? "kjit: error: out of host memory\n" : buffer_string(&held));
    buffer_free(&held);
}

void diagnose_as_json(void) { is_json = atexit(print_held) == 0; }

void diagnose(const char *text) {
    if (is_json)
        buffer_text(&held, text);
    else
        fputs(text, stderr);
}
