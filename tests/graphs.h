// What the tests of optimised graphs share.
#ifndef TESTS_GRAPHS_H
#define TESTS_GRAPHS_H

#include "tests/harness.h"

enum { N = 4096, BLOCK = 128 };

// A capture that has begun, and arrays of N floats that lie back to back. Element i of array r starts as r + i / N.
typedef struct {
    kjit_stream *stream;
    kjit_config all; // one thread for each element, on that stream
    kjit_graph *graph;
    kjit_array *pool;
    float *rows[8];
} Capture;

// The kernels that `named` finds get this mode.
Capture begin_capture(kjit_specialize mode);
// It is the same kernel each time. graphs.c has the source.
kjit_kernel *named(const char *name);
void end_capture(Capture *capture);
// Replays it, and waits.
void replay(const Capture *capture, int times);
void free_capture(const Capture *capture);

float element(const Capture *capture, int row, int index);
static inline float first_value(int row, int index) { return (float)row + (float)index / N; }
kjit_graph_counts graph_counts(const Capture *capture);
const char *graph_text(const Capture *capture);
static inline bool tests_gpu(void) { return strcmp(test_device, "gpu") == 0; }

#endif
