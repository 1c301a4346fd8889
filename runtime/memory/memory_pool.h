#ifndef RUNTIME_MEMORY_MEMORY_POOL_H
#define RUNTIME_MEMORY_MEMORY_POOL_H

#include "runtime/context.h"

struct kjit_pool {
    atomic_uint references;
    kjit_context *context;
    void *handle;
};

// Refuses a device that has no stream-ordered allocation.
kjit_status require_pools(const kjit_device_info *device);

#endif
