// Running a peer in another process, and comparing with it. None of this needs a GPU.
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "base/buffer.h"

#include <kjit.h>

void must(kjit_status status);
_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));
double now_ms(void);
// Sorts the values.
double median(double *values, int count);
const char *read_text(Arena *arena, const char *path);
// Runs a shell command, and returns its standard output, or NULL if it failed.
const char *capture(Arena *arena, const char *command);
// The number that follows `label` in a report, or 0 if there is none.
double figure_after(const char *report, const char *label);

#endif
