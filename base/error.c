#include "base/error.h"

#include <pthread.h>
#include <stdlib.h>

// Diagnostics in each form that they are asked for in.
typedef struct {
    Buffer list, text;
    size_t count;
    kjit_diagnostic records[]; // they point into the list
} Report;

typedef enum { FAILURE, WARNINGS, SLOT_COUNT } Slot;

static const kjit_diagnostic no_memory = {
    .severity = KJIT_SEVERITY_ERROR, .message = "out of host memory", .excerpt = ""};

static pthread_key_t keys[SLOT_COUNT];
static pthread_once_t keys_once = PTHREAD_ONCE_INIT;
static bool keys_made;
static _Thread_local bool is_lost[SLOT_COUNT];

static void report_free(void *data) {
    Report *report = data;
    if (!report) return;
    buffer_free(&report->list);
    buffer_free(&report->text);
    free(report);
}

// Returns NULL when out of memory.
static Report *report_new(const char *prefix, Bytes list) {
    size_t count = diagnostics_count(list);
    Report *report = calloc(1, sizeof *report + count * sizeof(kjit_diagnostic));
    if (!report) return NULL;
    buffer_add(&report->list, list.data, list.size);
    if (prefix) buffer_printf(&report->text, "%s: ", prefix);
    diagnostics_print(&report->text, list);
    if (report->list.failed || report->text.failed) {
        report_free(report);
        return NULL;
    }
    Reader in = reader_of(buffer_bytes(&report->list));
    while (report->count < count) diagnostic_next(&in, &report->records[report->count++]);
    return report;
}

static void make_keys(void) {
    keys_made = pthread_key_create(&keys[FAILURE], report_free) == 0;
    keys_made = keys_made && pthread_key_create(&keys[WARNINGS], report_free) == 0;
}

static Report *current(Slot slot) {
    pthread_once(&keys_once, make_keys);
    return keys_made ? pthread_getspecific(keys[slot]) : NULL;
}

// Takes over `report`.
static void replace(Slot slot, Report *report, bool is_whole) {
    Report *previous = current(slot);
    is_lost[slot] = !is_whole || !keys_made || pthread_setspecific(keys[slot], report);
    report_free(is_lost[slot] ? report : previous);
}

static void set_failure(const char *prefix, Bytes list) {
    Report *report = list.size ? report_new(prefix, list) : NULL;
    replace(FAILURE, report, report != NULL);
}

static const char *text_in(Slot slot) {
    if (is_lost[slot]) return no_memory.message;
    return current(slot) ? buffer_string(&current(slot)->text) : "";
}

static const kjit_diagnostic *record_in(Slot slot, size_t index) {
    if (is_lost[slot]) return index ? NULL : &no_memory;
    const Report *report = current(slot);
    return report && index < report->count ? &report->records[index] : NULL;
}

void error_set_diagnostics(Bytes list) { set_failure(NULL, list); }

void error_take_diagnostics(Buffer *list) {
    set_failure(NULL, list->failed ? bytes_of("") : buffer_bytes(list));
    buffer_free(list);
}

void error_set_at(SourcePlace place, const char *format, ...) {
    Buffer list = {0};
    va_list arguments;
    va_start(arguments, format);
    diagnostic_vadd(&list, KJIT_SEVERITY_ERROR, place, "", format, arguments);
    va_end(arguments);
    error_take_diagnostics(&list);
}

Bytes error_diagnostics(void) {
    const Report *report = is_lost[FAILURE] ? NULL : current(FAILURE);
    return report ? buffer_bytes(&report->list) : bytes_of("");
}

void error_prefix(const char *prefix) {
    const kjit_diagnostic *first = kjit_error_diagnostic(0);
    if (first && first->file)
        set_failure(prefix, error_diagnostics());
    else
        error_set("%s: %s", prefix, kjit_error_message());
}

void warnings_take(Buffer *list) {
    Report *report = list->size ? report_new(NULL, buffer_bytes(list)) : NULL;
    replace(WARNINGS, report, !list->failed && (report || !list->size));
    buffer_free(list);
}

const char *kjit_error_message(void) { return text_in(FAILURE); }

const kjit_diagnostic *kjit_error_diagnostic(size_t index) { return record_in(FAILURE, index); }

const char *kjit_check_warnings(void) { return text_in(WARNINGS); }

const kjit_diagnostic *kjit_check_diagnostic(size_t index) { return record_in(WARNINGS, index); }
