// What a launch needs of a graph that is being captured.
#ifndef RUNTIME_LAUNCH_GRAPH_GRAPH_H
#define RUNTIME_LAUNCH_GRAPH_GRAPH_H

#include "runtime/streams/capture.h"

// steps.c. A step holds on to its kernel and its arrays. This gives NULL if memory is short.
Step *step_of_launch(kjit_kernel *kernel, const kjit_config *config, const kjit_arg *args, size_t count);
void step_free(Step *step);
// Tells its buffers that they are used on the stream.
void step_note_stream(const Step *step, kjit_stream *stream);
// Queues it on the default stream, as if it had not been captured.
kjit_status step_run(const Step *step, Device *device);

// Launches, updates and the optimiser take turns.
void graph_lock(kjit_graph *graph);
void graph_unlock(kjit_graph *graph);

#endif
