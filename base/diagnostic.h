// Errors, warnings and notes, as records. A list of them is their packed bytes, one after another,
// so lists are joined, sent and stored like any other bytes.
#ifndef BASE_DIAGNOSTIC_H
#define BASE_DIAGNOSTIC_H

#include "base/buffer.h"
#include "kjit.h"

// With no line it is the whole file, and with no file it is no part of any source.
typedef struct {
    const char *file;
    unsigned line, column;
} SourcePlace;

// Not a compound literal: beside a setjmp, GCC at -O0 would warn that one might be clobbered.
static const SourcePlace NO_PLACE = {NULL, 0, 0};
#define WHOLE_FILE(name) ((SourcePlace){name, 0, 0})

void diagnostic_add(Buffer *list, kjit_severity severity, SourcePlace place, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
void diagnostic_vadd(Buffer *list, kjit_severity severity, SourcePlace place, const char *excerpt, const char *format,
                     va_list arguments) __attribute__((format(printf, 5, 0)));

// Returns false at the end of the list. The diagnostic points into the list's bytes.
bool diagnostic_next(Reader *list, kjit_diagnostic *diagnostic);
size_t diagnostics_count(Bytes list);

// Adds the text that users see: `file:line:column: severity: message` and the excerpt, for each.
// An error with no file is its message alone, with no newline.
void diagnostics_print(Buffer *text, Bytes list);

#endif
