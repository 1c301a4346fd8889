// A GPU, through the Driver API.
#include "runtime/device.h"

#include "base/error.h"
#include "runtime/cuda/driver.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Device base;
    void *context;
    int handle;
    bool holds_primary;
} Gpu;

static const Gpu *gpu_of(const Device *device) { return (const Gpu *)device; }

// Makes the device's context current, and returns the one to go back to.
static void *enter(const Device *device) {
    void *previous = NULL;
    cu.CtxGetCurrent(&previous);
    if (previous != gpu_of(device)->context) cu.CtxSetCurrent(gpu_of(device)->context);
    return previous;
}

static int leave(const Device *device, void *previous, int result) {
    if (previous != gpu_of(device)->context) cu.CtxSetCurrent(previous);
    return result;
}

static void gpu_close(Device *device) {
    if (gpu_of(device)->holds_primary) cu.DevicePrimaryCtxRelease(gpu_of(device)->handle);
    free(device);
}

static kjit_status gpu_synchronize(Device *device) {
    void *previous = enter(device);
    return driver_status(leave(device, previous, cu.CtxSynchronize()), "waiting for the GPU");
}

// Constant memory cannot be shared between modules, so it is copied.
static int link_variable(void *module, const Exported *variable, uint64_t *address) {
    uint64_t own = 0, link = 0;
    int result = *address && variable->link[0] ? CUDA_OK : cu.ModuleGetGlobal(&own, NULL, module, variable->symbol);
    // NVRTC may drop a const variable whose every use it folded.
    if (result) return variable->is_read_only ? CUDA_OK : result;
    bool copies = *address && variable->is_constant;
    if (copies) result = cu.MemcpyDtoD(own, *address, variable->size);
    if (!*address || !variable->link[0]) *address = own;
    if (!result && variable->link[0]) result = cu.ModuleGetGlobal(&link, NULL, module, variable->link);
    if (!result && variable->link[0]) result = cu.MemcpyHtoD(link, address, sizeof *address);
    return result || (!copies && !variable->link[0]) ? result : cu.StreamSynchronize(NULL);
}

static kjit_status gpu_load(Device *device, const Artifact *artifact, uint64_t *addresses, void **program) {
    void *previous = enter(device);
    int loaded = cu.ModuleLoadData(program, artifact->code.data), result = loaded;
    for (uint32_t i = 0; !result && i < artifact->variables.count; i++)
        if (!artifact->variables.items[i].is_read_only || !addresses[i])
            result = link_variable(*program, &artifact->variables.items[i], &addresses[i]);
    if (result && !loaded) cu.ModuleUnload(*program);
    return driver_status(leave(device, previous, result), "loading the compiled code");
}

static void gpu_unload(Device *device, void *program) {
    void *previous = enter(device);
    cu.CtxSynchronize();
    leave(device, previous, cu.ModuleUnload(program));
}

static int prepare_function(const Device *device, void *function, kjit_kernel_info *info) {
    int shared = 0, local = 0;
    int result = cu.FuncGetAttribute(&info->max_block_threads, FUNCTION_MAX_THREADS, function);
    if (!result) result = cu.FuncGetAttribute(&info->registers, FUNCTION_REGISTERS, function);
    if (!result) result = cu.FuncGetAttribute(&shared, FUNCTION_SHARED_BYTES, function);
    if (!result) result = cu.FuncGetAttribute(&local, FUNCTION_LOCAL_BYTES, function);
    info->static_shared_bytes = (size_t)shared;
    info->local_bytes = (size_t)local;
    // This only permits a large size; what a launch takes is still what it asks for.
    return result ? result
                  : cu.FuncSetAttribute(function, FUNCTION_MAX_DYNAMIC_SHARED,
                                        (int)device->info.max_shared_bytes - shared);
}

static kjit_status gpu_find(Device *device, void *program, const Signature *signature, kjit_kernel_info *info,
                            void **entry) {
    void *previous = enter(device);
    int result = cu.ModuleGetFunction(entry, program, signature->symbol);
    if (!result) result = prepare_function(device, *entry, info);
    return driver_status(leave(device, previous, result), "loading the kernel");
}

static kjit_status gpu_resident_blocks(Device *device, void *entry, unsigned threads, size_t shared_bytes,
                                       unsigned *blocks) {
    int each = 0;
    void *previous = enter(device);
    int result =
        leave(device, previous, cu.OccupancyMaxActiveBlocksPerMultiprocessor(&each, entry, (int)threads, shared_bytes));
    *blocks = (unsigned)(each * device->info.multiprocessors);
    return driver_status(result, "working out the occupancy");
}

static kjit_status gpu_launch(Device *device, void *entry, const Launch *launch) {
    const unsigned *grid = launch->grid, *block = launch->block;
    void *previous = enter(device);
    int result = launch->cooperative
                     ? cu.LaunchCooperativeKernel(entry, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                                  launch->shared_bytes, launch->stream, launch->arguments)
                     : cu.LaunchKernel(entry, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                       launch->shared_bytes, launch->stream, launch->arguments, NULL);
    if (leave(device, previous, result) == CUDA_OK) return KJIT_OK;
    char doing[256];
    snprintf(doing, sizeof doing, "launching '%s'", launch->name);
    return driver_failure(result, doing);
}

static kjit_status gpu_allocate(Device *device, size_t bytes, uint64_t *address) {
    size_t available = 0, total = 0;
    void *previous = enter(device);
    int result = cu.MemAlloc(address, bytes);
    if (result == CUDA_OUT_OF_MEMORY) cu.MemGetInfo(&available, &total);
    if (leave(device, previous, result) != CUDA_OUT_OF_MEMORY) return driver_status(result, "allocating GPU memory");
    return FAIL(KJIT_ERROR_MEMORY, "out of GPU memory: %zu bytes were asked for, and %zu of %zu are free", bytes,
                available, total);
}

static void gpu_release(Device *device, uint64_t address) {
    void *previous = enter(device);
    cu.StreamSynchronize(NULL);
    leave(device, previous, cu.MemFree(address));
}

static kjit_status gpu_write(Device *device, uint64_t address, const void *host, size_t bytes) {
    void *previous = enter(device);
    int result = host ? cu.MemcpyHtoD(address, host, bytes) : cu.MemsetD8(address, 0, bytes);
    // Both may return before the data has arrived, and a kernel on another stream would not wait for it.
    if (!result) result = cu.StreamSynchronize(NULL);
    return driver_status(leave(device, previous, result), "writing GPU memory");
}

static kjit_status gpu_read(Device *device, void *host, uint64_t address, size_t bytes) {
    void *previous = enter(device);
    return driver_status(leave(device, previous, cu.MemcpyDtoH(host, address, bytes)), "reading GPU memory");
}

static kjit_status gpu_copy(Device *device, uint64_t to, uint64_t from, size_t bytes) {
    void *previous = enter(device);
    int result = cu.MemcpyDtoD(to, from, bytes);
    if (!result) result = cu.StreamSynchronize(NULL);
    return driver_status(leave(device, previous, result), "copying GPU memory");
}

// For memory that is mapped in pieces, this range is the whole reservation.
static bool gpu_locate(Device *device, uint64_t address, uint64_t *start, uint64_t *size) {
    static const int wanted[] = {POINTER_RANGE_START, POINTER_RANGE_SIZE};
    (void)device;
    *start = *size = 0;
    return cu.PointerGetAttributes(2, wanted, (void *[]){start, size}, address) == CUDA_OK && address - *start < *size;
}

// Asking of the default stream fails while any stream that it would wait for is being captured. Other captures cannot
// be seen, and the relaxed mode keeps them safe.
static bool gpu_aside_begin(Device *device, void *stream, int *saved) {
    int own = 0, default_one = 0;
    void *previous = enter(device);
    int result = cu.StreamIsCapturing(NULL, &default_one);
    if (!result && stream) result = cu.StreamIsCapturing(stream, &own);
    *saved = CAPTURE_MODE_RELAXED;
    return !leave(device, previous, result) && !own && !default_one && !cu.ThreadExchangeStreamCaptureMode(saved);
}

static void gpu_aside_end(Device *device, int saved) { (void)device, cu.ThreadExchangeStreamCaptureMode(&saved); }

static kjit_status gpu_event_new(Device *device, void **event) {
    void *previous = enter(device);
    return driver_status(leave(device, previous, cu.EventCreate(event, 0)), "creating an event");
}

static kjit_status gpu_event_record(Device *device, void *event, void *stream) {
    void *previous = enter(device);
    return driver_status(leave(device, previous, cu.EventRecord(event, stream)), "recording an event");
}

static kjit_status gpu_event_elapsed(Device *device, void *start, void *end, double *ms) {
    float elapsed = 0;
    void *previous = enter(device);
    int result = leave(device, previous, cu.EventElapsedTime(&elapsed, start, end));
    *ms = result ? -1 : elapsed;
    return driver_status(result == CUDA_NOT_READY ? CUDA_OK : result, "timing two events");
}

static void gpu_event_free(Device *device, void *event) {
    void *previous = enter(device);
    leave(device, previous, cu.EventDestroy(event));
}

static kjit_status gpu_stream_new(Device *device, void **stream) {
    void *previous = enter(device);
    return driver_status(leave(device, previous, cu.StreamCreate(stream, STREAM_NON_BLOCKING)), "creating a stream");
}

static kjit_status gpu_stream_wait(Device *device, void *stream) {
    void *previous = enter(device);
    return driver_status(leave(device, previous, cu.StreamSynchronize(stream)), "waiting for a stream");
}

static StreamState gpu_stream_state(Device *device, void *stream) {
    int is_capturing = 0;
    void *previous = enter(device);
    if (cu.StreamIsCapturing(stream, &is_capturing) || is_capturing) return leave(device, previous, STREAM_CAPTURING);
    return leave(device, previous, cu.StreamQuery(stream) == CUDA_NOT_READY ? STREAM_BUSY : STREAM_IDLE);
}

static void gpu_stream_free(Device *device, void *stream) {
    void *previous = enter(device);
    leave(device, previous, cu.StreamDestroy(stream));
}

static const DeviceOperations gpu_operations = {
    .close = gpu_close,
    .synchronize = gpu_synchronize,
    .load = gpu_load,
    .unload = gpu_unload,
    .find = gpu_find,
    .resident_blocks = gpu_resident_blocks,
    .launch = gpu_launch,
    .allocate = gpu_allocate,
    .release = gpu_release,
    .write = gpu_write,
    .read = gpu_read,
    .copy = gpu_copy,
    .locate = gpu_locate,
    .aside_begin = gpu_aside_begin,
    .aside_end = gpu_aside_end,
    .event_new = gpu_event_new,
    .event_record = gpu_event_record,
    .event_elapsed = gpu_event_elapsed,
    .event_free = gpu_event_free,
    .stream_new = gpu_stream_new,
    .stream_wait = gpu_stream_wait,
    .stream_state = gpu_stream_state,
    .stream_free = gpu_stream_free,
};

static int describe(Gpu *gpu) {
    kjit_device_info *info = &gpu->base.info;
    int major = 0, minor = 0, shared = 0, cooperative = 0, threads_each = 0;
    int result = cu.DeviceGetName(gpu->base.name, sizeof gpu->base.name, gpu->handle);
    if (!result) result = cu.DeviceGetAttribute(&major, DEVICE_MAJOR, gpu->handle);
    if (!result) result = cu.DeviceGetAttribute(&minor, DEVICE_MINOR, gpu->handle);
    if (!result) result = cu.DeviceGetAttribute(&shared, DEVICE_MAX_SHARED_OPT_IN, gpu->handle);
    if (!result) result = cu.DeviceGetAttribute(&cooperative, DEVICE_COOPERATIVE_LAUNCH, gpu->handle);
    if (!result) result = cu.DeviceGetAttribute(&info->multiprocessors, DEVICE_MULTIPROCESSORS, gpu->handle);
    if (!result) result = cu.DeviceGetAttribute(&threads_each, DEVICE_THREADS_EACH, gpu->handle);
    if (!result) result = cu.DeviceTotalMem(&info->memory_bytes, gpu->handle);
    info->kind = KJIT_DEVICE_GPU;
    info->name = gpu->base.name;
    info->ordinal = gpu->handle;
    info->arch = 10 * major + minor;
    info->driver_version = cu.version;
    info->max_shared_bytes = (size_t)shared;
    info->cooperative_launch = cooperative;
    info->resident_threads = (size_t)threads_each * (size_t)info->multiprocessors;
    return result;
}

// If the adopted context is the primary one, holding it keeps it alive whatever its first owner does.
static int adopt_current(Gpu *gpu) {
    unsigned flags;
    int is_active = 0;
    void *primary = NULL;
    int result = cu.CtxGetDevice(&gpu->handle);
    if (!result) result = cu.DevicePrimaryCtxGetState(gpu->handle, &flags, &is_active);
    if (result || !is_active || cu.DevicePrimaryCtxRetain(&primary, gpu->handle) != CUDA_OK) return result;
    gpu->holds_primary = primary == gpu->context;
    return gpu->holds_primary ? CUDA_OK : cu.DevicePrimaryCtxRelease(gpu->handle);
}

static int share_primary(Gpu *gpu, int ordinal) {
    int result = cu.DeviceGet(&gpu->handle, ordinal);
    if (!result) result = cu.DevicePrimaryCtxRetain(&gpu->context, gpu->handle);
    gpu->holds_primary = !result;
    return result;
}

kjit_status cuda_device_open(Device **device, int ordinal) {
    TRY(driver_open());
    int count = 0;
    TRY(driver_status(cu.DeviceGetCount(&count), "counting the GPUs"));
    if (!count || ordinal >= count)
        return FAIL(KJIT_ERROR_UNAVAILABLE, "there is no GPU %d: the driver sees %d; check CUDA_VISIBLE_DEVICES",
                    ordinal < 0 ? 0 : ordinal, count);
    Gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu) return FAIL_NO_MEMORY();
    gpu->base.operations = &gpu_operations;
    if (ordinal == CURRENT_GPU) cu.CtxGetCurrent(&gpu->context);
    int result = gpu->context ? adopt_current(gpu) : share_primary(gpu, ordinal == CURRENT_GPU ? 0 : ordinal);
    if (!result) result = describe(gpu);
    gpu->base.memory_owner = gpu->context;
    if (result)
        gpu_close(&gpu->base);
    else
        *device = &gpu->base;
    return driver_status(result, "opening the GPU");
}
