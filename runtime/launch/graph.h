// Graphs: their capture, their launch and their end.
#ifndef RUNTIME_LAUNCH_GRAPH_H
#define RUNTIME_LAUNCH_GRAPH_H

#include "runtime/streams/capture.h"

kjit_status graph_add_launch(kjit_graph *graph, kjit_kernel *kernel, const kjit_config *config, const kjit_arg *args,
                             size_t count);

#endif
