#ifndef RUNTIME_LAUNCH_LAUNCH_H
#define RUNTIME_LAUNCH_LAUNCH_H

#include "runtime/launch/arguments.h"

// Checks a launch and fills in `launch`, whose grid is zero if there is nothing to do. Allocates nothing.
kjit_status launch_plan(Launch *launch, Arguments *arguments, kjit_kernel *kernel, const kjit_config *config,
                        const kjit_arg *args, size_t count);

// As kjit_launch, for a step of a graph that kjit replays by itself. The profile gives its time to the graph.
kjit_status launch_for_graph(kjit_kernel *kernel, const kjit_config *config, const kjit_arg *args, size_t count);

static inline unsigned launch_block_threads(const Launch *launch) {
    return launch->block[0] * launch->block[1] * launch->block[2];
}
static inline uint64_t launch_blocks(const Launch *launch) {
    return (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
}

#endif
