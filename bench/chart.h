// The chart in docs/performance.md.
#ifndef BENCH_CHART_H
#define BENCH_CHART_H

#include <stddef.h>

typedef struct {
    const char *name;
    double ms, speed, restricted_speed; // the speeds are over nvcc's
} Bar;

// Writes an SVG file.
void chart_write(const char *path, const char *device, const Bar *bars, size_t count);

#endif
