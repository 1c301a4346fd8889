#include "base/diagnostic.h"

static const char *const severity_names[] = {
    [KJIT_SEVERITY_ERROR] = "error", [KJIT_SEVERITY_WARNING] = "warning", [KJIT_SEVERITY_NOTE] = "note"};

const char *kjit_severity_name(kjit_severity severity) {
    return (unsigned)severity < COUNT_OF(severity_names) ? severity_names[severity] : NULL;
}

void diagnostic_vadd(Buffer *list, kjit_severity severity, SourcePlace place, const char *excerpt, const char *format,
                     va_list arguments) {
    Buffer message = {0};
    buffer_vprintf(&message, format, arguments);
    list->failed |= message.failed;
    pack_number(list, severity);
    // A #line may give a file the empty name.
    pack_number(list, place.file != NULL);
    pack_string(list, place.file);
    pack_number(list, place.line);
    pack_number(list, place.line ? place.column : 0);
    pack_string(list, buffer_string(&message));
    pack_string(list, excerpt);
    buffer_free(&message);
}

void diagnostic_add(Buffer *list, kjit_severity severity, SourcePlace place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostic_vadd(list, severity, place, "", format, arguments);
    va_end(arguments);
}

bool diagnostic_next(Reader *list, kjit_diagnostic *diagnostic) {
    diagnostic->severity = (kjit_severity)unpack_below(list, COUNT_OF(severity_names));
    bool has_file = unpack_number(list);
    const char *file = unpack_string(list);
    diagnostic->file = has_file ? file : NULL;
    diagnostic->line = (unsigned)unpack_number(list);
    diagnostic->column = (unsigned)unpack_number(list);
    diagnostic->message = unpack_string(list);
    diagnostic->excerpt = unpack_string(list);
    return !list->failed;
}

size_t diagnostics_count(Bytes list) {
    Reader in = reader_of(list);
    kjit_diagnostic diagnostic;
    size_t count = 0;
    while (diagnostic_next(&in, &diagnostic)) count++;
    return count;
}

static void print_one(Buffer *text, const kjit_diagnostic *diagnostic) {
    if (!diagnostic->file && diagnostic->severity == KJIT_SEVERITY_ERROR) {
        buffer_text(text, diagnostic->message);
        return;
    }
    if (diagnostic->file) {
        buffer_text(text, diagnostic->file);
        if (diagnostic->line) buffer_printf(text, ":%u:%u", diagnostic->line, diagnostic->column);
        buffer_text(text, ": ");
    }
    buffer_printf(text, "%s: %s\n%s", severity_names[diagnostic->severity], diagnostic->message, diagnostic->excerpt);
}

void diagnostics_print(Buffer *text, Bytes list) {
    Reader in = reader_of(list);
    for (kjit_diagnostic diagnostic; diagnostic_next(&in, &diagnostic);) print_one(text, &diagnostic);
}
