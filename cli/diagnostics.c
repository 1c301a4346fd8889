// All that the command says on standard error, as text or as JSON.
#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_json;
static Buffer objects; // held until exit, so that nothing comes between them

// The size of the UTF-8 character that starts here, or 0 if there is none of several bytes.
static size_t character_size(const unsigned char *at) {
    if (at[0] < 0xc2 || at[0] > 0xf4) return 0;
    size_t size = at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4;
    for (size_t i = 1; i < size; i++)
        if ((at[i] & 0xc0) != 0x80) return 0;
    bool is_overlong = (at[0] == 0xe0 && at[1] < 0xa0) || (at[0] == 0xf0 && at[1] < 0x90);
    bool is_surrogate = at[0] == 0xed && at[1] >= 0xa0;
    bool is_past_unicode = at[0] == 0xf4 && at[1] >= 0x90;
    return is_overlong || is_surrogate || is_past_unicode ? 0 : size;
}

// JSON must be UTF-8, so any other byte is escaped by its value.
static void add_string(const char *key, const char *text) {
    buffer_printf(&objects, "\"%s\": \"", key);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t size = character_size(at);
        if (size)
            buffer_add(&objects, at, size);
        else if (*at < ' ' || *at > '~')
            buffer_printf(&objects, "\\u%04x", *at);
        else
            buffer_printf(&objects, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
        at += size ? size : 1;
    }
    buffer_text(&objects, "\"");
}

static void add_object(const kjit_diagnostic *diagnostic) {
    buffer_text(&objects, objects.size ? ",\n{" : "\n{");
    add_string("file", diagnostic->file ? diagnostic->file : "kjit");
    buffer_printf(&objects, ", \"line\": %u, \"column\": %u, ", diagnostic->line, diagnostic->column);
    add_string("severity", kjit_severity_name(diagnostic->severity));
    buffer_text(&objects, ", ");
    add_string("message", diagnostic->message);
    buffer_text(&objects, "}");
}

static void print_objects(void) {
    static const char no_memory[] = "\n{\"file\": \"kjit\", \"line\": 0, \"column\": 0, "
                                    "\"severity\": \"error\", \"message\": \"out of host memory\"}";
    if (is_json) fprintf(stderr, "[%s]\n", objects.failed ? no_memory : buffer_string(&objects));
    buffer_free(&objects);
}

void diagnose_as_json(bool wanted) {
    static bool prints_at_exit;
    if (wanted && !prints_at_exit) prints_at_exit = atexit(print_objects) == 0;
    is_json = wanted && prints_at_exit;
}

void diagnose_error(const char *message) {
    if (is_json)
        add_object(&(kjit_diagnostic){.severity = KJIT_SEVERITY_ERROR, .message = message});
    else
        fprintf(stderr, "kjit: error: %s\n", message);
}

void diagnose_note(const char *prefix, const char *text) {
    if (!is_json) {
        fprintf(stderr, "%s%s", prefix, text);
        return;
    }
    Buffer message = {0};
    buffer_text(&message, text);
    if (ends_with(buffer_string(&message), "\n")) buffer_truncate(&message, message.size - 1);
    objects.failed |= message.failed;
    if (message.size) add_object(&(kjit_diagnostic){.severity = KJIT_SEVERITY_NOTE, .message = message.data});
    buffer_free(&message);
}

void diagnose_failure(void) {
    bool is_in_source = false;
    const kjit_diagnostic *diagnostic;
    for (size_t i = 0; (diagnostic = kjit_error_diagnostic(i)); i++) {
        if (is_json) add_object(diagnostic);
        is_in_source = diagnostic->file;
    }
    if (is_json) return;
    if (is_in_source)
        fputs(kjit_error_message(), stderr);
    else
        diagnose_error(kjit_error_message());
}

void diagnose_warnings(const kjit_compile_info *info) {
    if (!is_json) fputs(info->warnings, stderr);
    for (size_t i = 0; is_json && i < info->diagnostic_count; i++) add_object(info->diagnostics[i]);
}

void diagnose_check_warnings(void) {
    if (!is_json) fputs(kjit_check_warnings(), stderr);
    for (size_t i = 0; is_json && kjit_check_diagnostic(i); i++) add_object(kjit_check_diagnostic(i));
}
