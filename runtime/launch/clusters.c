// Settles the size of a launch's clusters, and checks it against the kernel, the grid and the device.
#include "runtime/launch/clusters.h"

#include "base/error.h"
#include "grammar/builtins.h"

#include <inttypes.h>

#define SIZES "%u x %u x %u"
#define SIZES_OF(sizes) (sizes)[0], (sizes)[1], (sizes)[2]

static kjit_status choose_size(Launch *launch, const kjit_kernel_info *info, kjit_dim asked) {
    const unsigned *declared = info->cluster;
    if (!asked.x && !declared[0])
        return FAIL(KJIT_ERROR_LAUNCH, "%s: its __cluster_dims__ gives no size, so the launch must", launch->name);
    kjit_dim size = asked.x ? kjit_xyz(asked.x, asked.y ? asked.y : 1, asked.z ? asked.z : 1)
                            : kjit_xyz(declared[0], declared[1], declared[2]);
    if ((double)size.x * (double)size.y * (double)size.z > MAX_CLUSTER_BLOCKS)
        return FAIL(KJIT_ERROR_LAUNCH,
                    "%s: a cluster of %" PRIu64 " x %" PRIu64 " x %" PRIu64
                    " blocks is too large: CUDA allows %d, and some GPUs only %d",
                    launch->name, size.x, size.y, size.z, MAX_CLUSTER_BLOCKS, PORTABLE_CLUSTER_BLOCKS);
    memcpy(launch->cluster, (unsigned[]){(unsigned)size.x, (unsigned)size.y, (unsigned)size.z}, sizeof launch->cluster);
    if (declared[0] && memcmp(declared, launch->cluster, sizeof launch->cluster) != 0)
        return FAIL(KJIT_ERROR_LAUNCH,
                    "%s: the launch has clusters of " SIZES " blocks, but its __cluster_dims__ are " SIZES,
                    launch->name, SIZES_OF(launch->cluster), SIZES_OF(declared));
    return KJIT_OK;
}

kjit_status settle_cluster(Launch *launch, const kjit_kernel *kernel, const kjit_config *config) {
    const kjit_device_info *device = &kernel->device->info;
    if (device->arch < features[FEATURE_clusters].least_arch)
        return FAIL(KJIT_ERROR_UNAVAILABLE, "%s: clusters need sm_%d or newer, and %s is sm_%d", launch->name,
                    features[FEATURE_clusters].least_arch, device->name, device->arch);
    TRY(choose_size(launch, &kernel->info, config->cluster));
    for (int axis = 0; axis < 3 && config->cover; axis++)
        launch->grid[axis] = (unsigned)round_up(launch->grid[axis], launch->cluster[axis]);
    for (int axis = 0; axis < 3; axis++)
        if (launch->grid[axis] % launch->cluster[axis])
            return FAIL(KJIT_ERROR_LAUNCH, "%s: a grid of " SIZES " blocks cannot be cut into clusters of " SIZES,
                        launch->name, SIZES_OF(launch->grid), SIZES_OF(launch->cluster));
    if (config->cooperative || (launch->cooperative && kernel->signature->effects & EFFECT_GRID_BARRIER))
        return FAIL(
            KJIT_ERROR_LAUNCH,
            "%s synchronises its grid, and kjit makes no cooperative launch with clusters; use one or the other",
            launch->name);
    // A kernel that only asks the grid for its ranks and sizes needs no cooperative launch.
    launch->cooperative = false;
    return KJIT_OK;
}
