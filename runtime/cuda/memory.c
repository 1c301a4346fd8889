// A GPU's memory.
#include "base/error.h"
#include "runtime/cuda/gpu.h"

#include <string.h>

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

static kjit_status identify(uint64_t address, kjit_memory_kind *kind, int *ordinal) {
    static const int wanted[] = {POINTER_MEMORY_TYPE, POINTER_IS_MANAGED, POINTER_DEVICE};
    unsigned type = 0, is_managed = 0;
    TRY(driver_status(cu.PointerGetAttributes(3, wanted, (void *[]){&type, &is_managed, ordinal}, address),
                      "asking what a pointer is"));
    *kind = is_managed              ? KJIT_MEMORY_MANAGED
            : type == MEMORY_DEVICE ? KJIT_MEMORY_DEVICE
            : type == MEMORY_HOST   ? KJIT_MEMORY_PINNED
                                    : 0;
    return KJIT_OK;
}

kjit_status cuda_owner_of(uint64_t address, int *ordinal) {
    kjit_memory_kind kind;
    TRY(driver_open());
    TRY(identify(address, &kind, ordinal));
    return kind ? KJIT_OK
                : FAIL(KJIT_ERROR_ARGUMENT,
                       "no GPU knows the address %p, so its device cannot be discovered; give a context",
                       (void *)(uintptr_t)address);
}

// For memory that is mapped in pieces, this range is the whole reservation.
ON_EVERY_LAUNCH static bool gpu_locate(Device *device, uint64_t address, uint64_t *start, uint64_t *size) {
    static const int wanted[] = {POINTER_RANGE_START, POINTER_RANGE_SIZE};
    (void)device;
    *start = *size = 0;
    return cu.PointerGetAttributes(2, wanted, (void *[]){start, size}, address) == CUDA_OK && address - *start < *size;
}

static kjit_status gpu_borrow(Device *device, uint64_t address, size_t bytes, kjit_memory_kind *kind) {
    int ordinal = 0;
    (void)bytes;
    TRY(identify(address, kind, &ordinal));
    if (*kind != KJIT_MEMORY_DEVICE || ordinal == device->info.ordinal) return KJIT_OK;
    return FAIL(KJIT_ERROR_ARGUMENT, "the memory is on GPU %d, but the context is on GPU %d", ordinal,
                device->info.ordinal);
}

static void gpu_disown(Device *device, uint64_t address, size_t bytes) { (void)device, (void)address, (void)bytes; }

static int copy_rows(const Transfer *t, void *stream) {
    uint64_t narrower = t->to_pitch < t->from_pitch ? t->to_pitch : t->from_pitch;
    if (t->height > 1 && narrower >= t->width && (t->to_pitch | t->from_pitch) < INT32_MAX) {
        RowCopy copy = {{.memory_type = MEMORY_UNIFIED, .address = t->from, .pitch = t->from_pitch},
                        {.memory_type = MEMORY_UNIFIED, .address = t->to, .pitch = t->to_pitch},
                        t->width,
                        t->height};
        return cu.Memcpy2DAsync(&copy, stream);
    }
    int result = CUDA_OK;
    for (uint64_t row = 0; row < t->height && !result; row++)
        result = cu.MemcpyAsync(t->to + row * t->to_pitch, t->from + row * t->from_pitch, t->width, stream);
    return result;
}

static kjit_status gpu_transfer(Device *device, const Transfer *transfer, void *stream) {
    return ON_GPU(device, "copying memory", copy_rows(transfer, stream));
}

// The driver sets at most four bytes at a time, so a longer pattern is set a column at a time.
static int set_memory(const Fill *fill, void *stream) {
    uint32_t words[4];
    int result = CUDA_OK;
    memcpy(words, fill->pattern, sizeof words);
    if (fill->pattern_bytes == 1) return cu.MemsetD8Async(fill->address, fill->pattern[0], fill->count, stream);
    if (fill->pattern_bytes == 2) return cu.MemsetD16Async(fill->address, (uint16_t)words[0], fill->count, stream);
    if (memcmp(words, words + 1, fill->pattern_bytes - 4) == 0)
        return cu.MemsetD32Async(fill->address, words[0], fill->count * fill->pattern_bytes / 4, stream);
    for (size_t i = 0; i < fill->pattern_bytes / 4 && !result; i++)
        result = cu.MemsetD2D32Async(fill->address + 4 * i, fill->pattern_bytes, words[i], 1, fill->count, stream);
    return result;
}

static kjit_status gpu_fill(Device *device, const Fill *fill, void *stream) {
    return ON_GPU(device, "filling memory", set_memory(fill, stream));
}

void gpu_add_memory(DeviceOperations *operations) {
    operations->allocate = gpu_allocate;
    operations->release = gpu_release;
    operations->pool_new = gpu_pool_new;
    operations->pool_free = gpu_pool_free;
    operations->borrow = gpu_borrow;
    operations->disown = gpu_disown;
    operations->locate = gpu_locate;
    operations->transfer = gpu_transfer;
    operations->fill = gpu_fill;
}
