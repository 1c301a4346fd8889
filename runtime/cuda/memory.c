// Allocating and releasing a GPU's memory.
#include "base/error.h"
#include "runtime/cuda/gpu.h"

static int allocate_as(size_t bytes, const Placement *placement, uint64_t *address) {
    if (placement->pool) return cu.MemAllocFromPoolAsync(address, bytes, placement->pool, placement->stream);
    if (placement->is_ordered) return cu.MemAllocAsync(address, bytes, placement->stream);
    if (placement->kind == KJIT_MEMORY_PINNED) return cu.MemHostAlloc(address, bytes, HOST_PORTABLE_AND_MAPPED);
    return placement->kind == KJIT_MEMORY_MANAGED ? cu.MemAllocManaged(address, bytes, ATTACH_GLOBAL)
                                                  : cu.MemAlloc(address, bytes);
}

static kjit_status gpu_allocate(Device *device, size_t bytes, const Placement *placement, uint64_t *address) {
    size_t available = 0, total = 0;
    int result = IN_CONTEXT(device, allocate_as(bytes, placement, address));
    if (result != CUDA_OUT_OF_MEMORY) return gpu_status(device, result, "allocating memory");
    if (placement->kind == KJIT_MEMORY_PINNED) return host_memory_failure(bytes);
    IN_CONTEXT(device, cu.MemGetInfo(&available, &total));
    return FAIL(KJIT_ERROR_MEMORY, "out of GPU memory: %zu bytes were asked for, and %zu of %zu are free", bytes,
                available, total);
}

static int release_as(uint64_t address, const Placement *placement) {
    if (placement->is_ordered) return cu.MemFreeAsync(address, placement->stream);
    cu.StreamSynchronize(NULL);
    return placement->kind == KJIT_MEMORY_PINNED ? cu.MemFreeHost(address) : cu.MemFree(address);
}

static void gpu_release(Device *device, uint64_t address, const Placement *placement) {
    IN_CONTEXT(device, release_as(address, placement));
}

// It keeps what is freed into it, which is the point of having one.
static kjit_status gpu_pool_new(Device *device, void **pool) {
    PoolProperties properties = {.allocation_type = 1, .location_type = 1, .device = gpu_of(device)->handle};
    TRY(ON_GPU(device, "creating a pool", cu.MemPoolCreate(pool, &properties)));
    IN_CONTEXT(device, cu.MemPoolSetAttribute(*pool, POOL_RELEASE_THRESHOLD, &(uint64_t){UINT64_MAX}));
    return KJIT_OK;
}

static void gpu_pool_free(Device *device, void *pool) { IN_CONTEXT(device, cu.MemPoolDestroy(pool)); }

void gpu_add_memory(DeviceOperations *operations) {
    operations->allocate = gpu_allocate;
    operations->release = gpu_release;
    operations->pool_new = gpu_pool_new;
    operations->pool_free = gpu_pool_free;
}
