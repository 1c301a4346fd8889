// What is recorded while a stream is captured. A GPU's driver keeps the work itself, so there the steps only hold on to
// what it uses.
#ifndef RUNTIME_GRAPH_H
#define RUNTIME_GRAPH_H

#include "runtime/buffer.h"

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

kjit_status graph_add_launch(kjit_graph *graph, kjit_kernel *kernel, const kjit_config *config, const kjit_arg *args,
                             size_t count);
kjit_status graph_add_move(kjit_graph *graph, const Step *move);

// Names a capture, without keeping it alive. Zero stands for none.
uint64_t graph_serial(const kjit_graph *graph);
// The stream has waited for that capture, and so becomes part of it.
kjit_status graph_draw_in(kjit_stream *stream, kjit_context *context, uint64_t serial);

#endif
