// Allocating and releasing a GPU's memory.
#include "base/error.h"
#include "runtime/device/cuda/gpu.h"

static int allocate_in_order(const Gpu *gpu, size_t bytes, const Placement *placement, uint64_t *address) {
    void *stream = placement->stream;
    int result = use_uncaptured_stream(gpu, &stream);
    if (result) return result;
    return placement->pool ? cu.MemAllocFromPoolAsync(address, bytes, placement->pool, stream)
                           : cu.MemAllocAsync(address, bytes, stream);
}

static int allocate_as(const Gpu *gpu, size_t bytes, const Placement *placement, uint64_t *address) {
    if (placement->is_ordered) return allocate_in_order(gpu, bytes, placement, address);
    if (placement->kind == KJIT_MEMORY_PINNED) return cu.MemHostAlloc(address, bytes, HOST_PORTABLE_AND_MAPPED);
    return placement->kind == KJIT_MEMORY_MANAGED ? cu.MemAllocManaged(address, bytes, ATTACH_GLOBAL)
                                                  : cu.MemAlloc(address, bytes);
}

static kjit_status gpu_allocate(Device *device, size_t bytes, const Placement *placement, uint64_t *address) {
    size_t available = 0, total = 0;
    int result = IN_CONTEXT(device, allocate_as(gpu_of(device), bytes, placement, address));
    if (result != CUDA_OUT_OF_MEMORY) return gpu_status(device, result, "allocating memory");
    if (placement->kind == KJIT_MEMORY_PINNED) return host_memory_failure(bytes);
    IN_CONTEXT(device, cu.MemGetInfo(&available, &total));
    return FAIL(KJIT_ERROR_MEMORY, "out of GPU memory: %zu bytes were asked for, and %zu of %zu are free", bytes,
                available, total);
}

static int release_as(const Gpu *gpu, uint64_t address, const Placement *placement) {
    void *stream = placement->stream;
    if (placement->is_ordered) {
        int result = use_stream(gpu, &stream);
        return result ? result : cu.MemFreeAsync(address, stream);
    }
    wait_for_own_stream(gpu);
    return placement->kind == KJIT_MEMORY_PINNED ? cu.MemFreeHost(address) : cu.MemFree(address);
}

// Pools and their memory belong to the device, so they outlive a context and must still be freed.
static void free_orphan(void *pool, uint64_t address) {
    int mode = CAPTURE_MODE_RELAXED;
    cu.ThreadExchangeStreamCaptureMode(&mode);
    if (address) cu.MemFree(address);
    if (pool) cu.MemPoolDestroy(pool);
    cu.ThreadExchangeStreamCaptureMode(&mode);
}

static void gpu_release(Device *device, uint64_t address, const Placement *placement) {
    int result = IN_CONTEXT(device, release_as(gpu_of(device), address, placement));
    if (result == CUDA_CONTEXT_DESTROYED && placement->is_ordered) free_orphan(NULL, address);
}

// It keeps what is freed into it, which is the point of having one.
static kjit_status gpu_pool_new(Device *device, void **pool) {
    PoolProperties properties = {.allocation_type = 1, .location_type = 1, .device = gpu_of(device)->handle};
    TRY(ON_GPU(device, "creating a pool", cu.MemPoolCreate(pool, &properties)));
    IN_CONTEXT(device, cu.MemPoolSetAttribute(*pool, POOL_RELEASE_THRESHOLD, &(uint64_t){UINT64_MAX}));
    return KJIT_OK;
}

static void gpu_pool_free(Device *device, void *pool) {
    if (IN_CONTEXT(device, cu.MemPoolDestroy(pool)) == CUDA_CONTEXT_DESTROYED) free_orphan(pool, 0);
}

void gpu_add_memory(DeviceOperations *operations) {
    operations->allocate = gpu_allocate;
    operations->release = gpu_release;
    operations->pool_new = gpu_pool_new;
    operations->pool_free = gpu_pool_free;
}
