#include "compiler/compilation.h"

#include <string.h>

enum { WIDEST_EXCERPT = 160 };

static bool depend_on(Compilation *compilation, const char *path, bool reads) {
    Dependency seen;
    Buffer scratch = {0};
    compilation->is_uncacheable |= !dependency_observe(&seen, path, reads, &scratch);
    buffer_free(&scratch);
    dependency_record(&compilation->dependencies, compilation->arena, seen);
    return seen.kind != DEPENDENCY_ABSENT;
}

bool depend_on_presence(Compilation *compilation, const char *path) { return depend_on(compilation, path, false); }

bool depend_on_content(Compilation *compilation, const char *path) { return depend_on(compilation, path, true); }

Bytes source_line(const Compilation *compilation, Position position) {
    Bytes text = compilation->file_texts.items[position.file].text;
    uint32_t line = position.line + (uint32_t)compilation->file_texts.items[position.file].line_shift;
    const char *at = text.data, *end = text.data + text.size;
    for (; at < end && line > 1; at++) line -= *at == '\n' || (*at == '\r' && at[1] != '\n');
    size_t size = 0;
    while (at + size < end && at[size] != '\n' && at[size] != '\r') size++;
    return (Bytes){at, size};
}

static void show_line(Buffer *out, Bytes line, uint32_t column) {
    size_t caret = column ? column - 1 : 0;
    if (caret > line.size) caret = line.size;
    size_t start = caret > WIDEST_EXCERPT ? caret - WIDEST_EXCERPT / 2 : 0;
    size_t end = line.size - start > WIDEST_EXCERPT + 20 ? start + WIDEST_EXCERPT + 20 : line.size;
    for (size_t i = start; i < end; i++) {
        unsigned char c = (unsigned char)line.data[i];
        buffer_add(out, c < ' ' && c != '\t' ? "?" : line.data + i, 1);
    }
    buffer_text(out, "\n");
    for (size_t i = start; i < caret; i++) {
        bool continues_character = (line.data[i] & 0xc0) == 0x80;
        if (!continues_character) buffer_text(out, line.data[i] == '\t' ? "\t" : " ");
    }
    buffer_text(out, "^\n");
}

void report(Compilation *compilation, kjit_severity severity, Position position, const char *format, ...) {
    SourcePlace place = WHOLE_FILE(compilation->request->source.name);
    Buffer excerpt = {0};
    if (position.line) {
        place = source_place(compilation->module, position);
        show_line(&excerpt, source_line(compilation, position), position.column);
    }
    va_list arguments;
    va_start(arguments, format);
    diagnostic_vadd(&compilation->packed_diagnostics, severity, place, buffer_string(&excerpt), format, arguments);
    va_end(arguments);
    buffer_free(&excerpt);
}

void compilation_forget_diagnostics(Compilation *compilation) {
    buffer_truncate(&compilation->packed_diagnostics, 0);
    compilation->error_count = 0;
}

void compilation_give_up(Compilation *compilation, kjit_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostic_vadd(&compilation->packed_diagnostics, KJIT_SEVERITY_ERROR, NO_PLACE, "", format, arguments);
    va_end(arguments);
    compilation_stop(compilation, status);
}

void compilation_stop(Compilation *compilation, kjit_status status) {
    compilation->status = status;
    longjmp(compilation->stop, 1);
}
