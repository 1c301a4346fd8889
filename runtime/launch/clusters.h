#ifndef RUNTIME_LAUNCH_CLUSTERS_H
#define RUNTIME_LAUNCH_CLUSTERS_H

#include "runtime/launch/module.h"

// For a launch whose grid is settled, and whose config or kernel asks for clusters.
kjit_status settle_cluster(Launch *launch, const kjit_kernel *kernel, const kjit_config *config);

#endif
