// What is recorded while a stream is captured. A GPU's driver keeps the work itself, so there the steps only hold on to
// what it uses.
#ifndef RUNTIME_STREAMS_CAPTURE_H
#define RUNTIME_STREAMS_CAPTURE_H

#include "runtime/streams/stream.h"

typedef struct Step {
    struct Step *next;
    kjit_buffer *buffers[2]; // of a copy or a fill
    Transfer transfer;
    Fill fill;
    kjit_kernel *kernel;
    kjit_config config;
    size_t count;
    kjit_arg args[];
} Step;

struct kjit_graph {
    kjit_context *context;
    uint64_t serial;
    kjit_stream *origin; // while it is being captured
    void *handle;
    pthread_mutex_t lock;
    ForkGuard guard;
    Step *first, **end;
    bool may_wait;
    atomic_uint noted;
    _Atomic(kjit_stream *) latest_stream; // which its buffers know of
};

// The graph takes over the step, and the references that it holds.
void graph_append(kjit_graph *graph, Step *step, bool may_wait);

// Names a capture, without keeping it alive. Zero stands for none.
uint64_t graph_serial(const kjit_graph *graph);
// The stream has waited for that capture, and so becomes part of it.
kjit_status graph_draw_in(kjit_stream *stream, kjit_context *context, uint64_t serial);

#endif
