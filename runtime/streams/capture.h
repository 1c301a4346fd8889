// What is recorded while a stream is captured. A GPU's driver keeps the work too, with whatever other libraries add.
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
    kjit_arg *args;  // followed by the bytes of its structs
    uint32_t number; // among the launches
    bool failed_to_fuse;
    void *node; // in the device's graph; NULL if there is none, or it could not be told

    // What updates have done to a launch. The sets have a bit for each integer among its facts, and UPDATED_SHAPE.
    uint64_t version; // of the graph, at its last update
    uint64_t changed; // at least once
    uint64_t passing; // again, so that it is not worth binding
    uint64_t unbound; // by the latest plan, for that or another reason
    bool has_moved;   // one of its pointers has changed
} Step;

#define UPDATED_SHAPE ((uint64_t)1 << 63)

typedef struct Optimiser Optimiser;

struct kjit_graph {
    atomic_uint references;
    kjit_context *context;
    kjit_graph *next; // in the context's list of those that are finished
    uint64_t serial;
    kjit_stream *origin; // while it is being captured
    void *handle;
    pthread_mutex_t lock; // guards the list of steps while that grows
    ForkGuard guard;
    Step *first, **end;
    bool may_wait;
    atomic_uint noted;
    kjit_stream *latest_stream; // which its buffers know of
    Optimiser *optimiser;
};

// The graph takes over the step, and the references that it holds.
void graph_append(kjit_graph *graph, Step *step, bool may_wait);

// Names a capture, without keeping it alive. Zero stands for none.
uint64_t graph_serial(const kjit_graph *graph);
// The stream has waited for that capture, and so becomes part of it.
kjit_status graph_draw_in(kjit_stream *stream, kjit_context *context, uint64_t serial);

#endif
