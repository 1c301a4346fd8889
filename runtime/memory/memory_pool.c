#include "runtime/memory/memory_pool.h"

#include "base/error.h"
#include "grammar/features.h"

#include <stdlib.h>

enum { FIRST_DRIVER_WITH_POOLS = 11020 };

kjit_status require_pools(const kjit_device_info *device) {
    if (device->kind == KJIT_DEVICE_GPU && device->driver_version < FIRST_DRIVER_WITH_POOLS)
        return FAIL(KJIT_ERROR_UNAVAILABLE,
                    "stream-ordered allocation needs a driver for CUDA 11.2, and this one is for %d.%d",
                    VERSION_PARTS(device->driver_version));
    return device->memory_pools
               ? KJIT_OK
               : FAIL(KJIT_ERROR_UNAVAILABLE,
                      "stream-ordered allocation needs memory pools, and %s has none; allocate plainly", device->name);
}

kjit_status kjit_pool_new(kjit_pool **pool, kjit_context *context) {
    REQUIRE(pool);
    *pool = NULL;
    REQUIRE(context);
    TRY(context_require_device(context));
    TRY(require_pools(&context->device->info));
    kjit_pool *made = calloc(1, sizeof *made);
    kjit_status status =
        made ? context->device->operations->pool_new(context->device, &made->handle) : FAIL_NO_MEMORY();
    if (status != KJIT_OK) {
        free(made);
        return status;
    }
    made->references = 1;
    made->context = context;
    retain(&context->references);
    *pool = made;
    return KJIT_OK;
}

void kjit_pool_free(kjit_pool *pool) {
    if (!pool || !release(&pool->references)) return;
    pool->context->device->operations->pool_free(pool->context->device, pool->handle);
    kjit_close(pool->context);
    free(pool);
}
