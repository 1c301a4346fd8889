#include "bench/peer.h"

#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputs("\n", stderr);
    exit(1);
}

void must(kjit_status status) {
    if (status != KJIT_OK) give_up("%s", kjit_error_message());
}

double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int compare(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

double median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, compare);
    return values[count / 2];
}

static const char *keep(Arena *arena, Buffer *text) {
    const char *kept = arena_copy(arena, text->data, text->size);
    buffer_free(text);
    return kept;
}

const char *read_text(Arena *arena, const char *path) {
    Buffer text = {0};
    if (file_read(path, SIZE_MAX, &text)) give_up("cannot read %s", path);
    return keep(arena, &text);
}

const char *capture(Arena *arena, const char *command) {
    Buffer text = {0};
    FILE *pipe = popen(command, "r"); // NOLINT(cert-env33-c)
    if (!pipe) return NULL;
    file_read_descriptor(fileno(pipe), SIZE_MAX, &text);
    const char *output = keep(arena, &text);
    return pclose(pipe) == 0 ? output : NULL;
}

double figure_after(const char *report, const char *label) {
    const char *at = report ? strstr(report, label) : NULL;
    return at ? strtod(at + strlen(label), NULL) : 0;
}
