// A GPU, through the Driver API: opening it, and loading and launching its code.
#include "base/error.h"
#include "grammar/features.h"
#include "runtime/device/cuda/gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_GPUS = 256 };

kjit_status gpu_failure(Device *device, int result, const char *doing) {
    kjit_status status = driver_failure(result, doing);
    Buffer names = {0};
    if (status != KJIT_ERROR_FAULT) return status;
    suspects_list(&device->suspects, &names);
    if (names.size)
        error_set("%s. Launched since the last kjit_synchronize: %s", kjit_error_message(), names.data);
    else
        error_set("%s. This context has launched nothing since the last kjit_synchronize", kjit_error_message());
    buffer_free(&names);
    return status;
}

static void let_go(Gpu *gpu) {
    if (gpu->holds_primary) cu.DevicePrimaryCtxRelease(gpu->handle);
    free(gpu);
}

static void gpu_close(Device *device) {
    gpu_move_out((Gpu *)device);
    let_go((Gpu *)device);
}

static int copy_and_wait(const Gpu *gpu, uint64_t to, uint64_t from, size_t bytes) {
    void *stream = OWN_STREAM;
    int result = use_stream(gpu, &stream);
    if (!result) result = cu.MemcpyAsync(to, from, bytes, stream);
    return result ? result : cu.StreamSynchronize(stream);
}

// Constant data that the code does not reach through a link is copied.
static int link_variable(const Gpu *gpu, void *module, const Exported *variable, uint64_t *address) {
    uint64_t own = 0, link = 0;
    int result = *address && variable->link[0] ? CUDA_OK : cu.ModuleGetGlobal(&own, NULL, module, variable->symbol);
    // NVRTC may drop a const variable whose every use it folded.
    if (result) return variable->is_read_only && !variable->link[0] ? CUDA_OK : result;
    bool copies = *address && variable->is_constant && !variable->link[0];
    if (copies) result = copy_and_wait(gpu, own, *address, variable->size);
    if (!*address || !variable->link[0]) *address = own;
    if (!result && variable->link[0]) result = cu.ModuleGetGlobal(&link, NULL, module, variable->link);
    if (!result && variable->link[0]) result = copy_and_wait(gpu, link, (uintptr_t)address, sizeof *address);
    return result;
}

static int load_module(const Gpu *gpu, const Artifact *artifact, uint64_t *addresses, void **program) {
    int loaded = cu.ModuleLoadData(program, artifact->code.data), result = loaded;
    for (uint32_t i = 0; !result && i < artifact->variables.count; i++) {
        const Exported *variable = &artifact->variables.items[i];
        // One that the driver does not have keeps no address, and is then not found by name.
        if (artifact->is_native)
            cu.ModuleGetGlobal(&addresses[i], NULL, *program, variable->symbol);
        else if (!variable->is_read_only || !addresses[i] || variable->link[0])
            result = link_variable(gpu, *program, variable, &addresses[i]);
    }
    if (result && !loaded) cu.ModuleUnload(*program);
    return result;
}

static kjit_status gpu_load(Device *device, const Artifact *artifact, uint64_t *addresses, void **program) {
    return ON_GPU(device, "loading the compiled code", load_module(gpu_of(device), artifact, addresses, program));
}

static int unload_module(const Gpu *gpu, void *program) {
    wait_for_own_stream(gpu);
    return cu.ModuleUnload(program);
}

static void gpu_unload(Device *device, void *program) { IN_CONTEXT(device, unload_module(gpu_of(device), program)); }

static int read_cluster(void *function, kjit_kernel_info *info) {
    int value = 0, result = cu.FuncGetAttribute(&value, FUNCTION_NEEDS_CLUSTER, function);
    info->needs_cluster = value;
    for (int axis = 0; axis < 3 && !result; axis++) {
        result = cu.FuncGetAttribute(&value, FUNCTION_CLUSTER_WIDTH + axis, function);
        info->cluster[axis] = (unsigned)value;
        info->needs_cluster |= value != 0;
    }
    return result;
}

static int prepare_function(const Device *device, void *function, kjit_kernel_info *info) {
    int shared = 0, local = 0;
    int result = cu.FuncGetAttribute(&info->max_block_threads, FUNCTION_MAX_THREADS, function);
    if (!result) result = cu.FuncGetAttribute(&info->registers, FUNCTION_REGISTERS, function);
    if (!result) result = cu.FuncGetAttribute(&shared, FUNCTION_SHARED_BYTES, function);
    if (!result) result = cu.FuncGetAttribute(&local, FUNCTION_LOCAL_BYTES, function);
    if (!result && device->info.arch >= features[FEATURE_clusters].least_arch) result = read_cluster(function, info);
    info->static_shared_bytes = (size_t)shared;
    info->local_bytes = (size_t)local;
    // This only permits a large size; what a launch takes is still what it asks for.
    return result ? result
                  : cu.FuncSetAttribute(function, FUNCTION_MAX_DYNAMIC_SHARED,
                                        (int)device->info.max_shared_bytes - shared);
}

static kjit_status gpu_find(Device *device, void *program, const Signature *signature, kjit_kernel_info *info,
                            void **entry) {
    TRY(ON_GPU(device, "loading the kernel", cu.ModuleGetFunction(entry, program, signature->symbol)));
    return ON_GPU(device, "loading the kernel", prepare_function(device, *entry, info));
}

static kjit_status gpu_resident_blocks(Device *device, void *entry, unsigned threads, size_t shared_bytes,
                                       unsigned *blocks) {
    int each = 0;
    int result =
        IN_CONTEXT(device, cu.OccupancyMaxActiveBlocksPerMultiprocessor(&each, entry, (int)threads, shared_bytes));
    *blocks = (unsigned)(each * device->info.multiprocessors);
    return gpu_status(device, result, "working out the occupancy");
}

// Every driver for a GPU that has either attribute has the call.
static int launch_with_attributes(void *entry, const Launch *launch) {
    LaunchAttribute attributes[2] = {0};
    LaunchConfig config = {.shared_bytes = launch->shared_bytes, .stream = launch->stream, .attributes = attributes};
    memcpy(config.grid, launch->grid, sizeof config.grid);
    memcpy(config.block, launch->block, sizeof config.block);
    if (launch->cluster[0])
        attributes[config.attribute_count++] =
            (LaunchAttribute){ATTRIBUTE_CLUSTER, {launch->cluster[0], launch->cluster[1], launch->cluster[2]}};
    if (launch->overlaps) attributes[config.attribute_count++] = (LaunchAttribute){ATTRIBUTE_PROGRAMMATIC, {true}};
    bool is_large = launch_cluster_blocks(launch) > PORTABLE_CLUSTER_BLOCKS;
    int result = is_large ? cu.FuncSetAttribute(entry, FUNCTION_ALLOWS_LARGE_CLUSTERS, true) : CUDA_OK;
    return result ? result : cu.LaunchKernelEx(&config, entry, launch->arguments, NULL);
}

static PART_OF_EVERY_LAUNCH int launch_function(void *entry, const Launch *launch) {
    const unsigned *grid = launch->grid, *block = launch->block;
    int result = check_default_stream(launch->stream);
    if (result) return result;
    if (launch->cluster[0] || launch->overlaps) return launch_with_attributes(entry, launch);
    return launch->cooperative
               ? cu.LaunchCooperativeKernel(entry, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                            launch->shared_bytes, launch->stream, launch->arguments)
               : cu.LaunchKernel(entry, grid[0], grid[1], grid[2], block[0], block[1], block[2], launch->shared_bytes,
                                 launch->stream, launch->arguments, NULL);
}

// A launch is allowed in every capture mode, so it saves the cost of changing that.
ON_EVERY_LAUNCH static kjit_status gpu_launch(Device *device, void *entry, const Launch *launch) {
    int result = check_alive(gpu_of(device));
    if (result == CUDA_OK) {
        void *previous = enter(device);
        result = launch_function(entry, launch);
        if (launch->node && result == CUDA_OK) *launch->node = captured_node(launch->stream, entry);
        leave(device, previous, result);
    }
    if (result == CUDA_OK) return KJIT_OK;
    char doing[256];
    snprintf(doing, sizeof doing, "launching '%s'", launch->name);
    return gpu_failure(device, result, doing);
}

// The driver numbers the types of 1, 2, 4 and 8 bytes as here, and the choices of each option by their doubling.
static kjit_status gpu_encode_tensor_map(Device *device, const TensorLayout *layout, kjit_tensor_map *map) {
    static const int types[] = {[1] = 0, [2] = 1, [4] = 2, [8] = 4};
    static const uint32_t steps[MAX_TENSOR_RANK] = {1, 1, 1, 1, 1};
    int swizzle = __builtin_ffs((int)layout->swizzle_bytes / 32);
    int promotion = __builtin_ffs((int)layout->l2_promotion_bytes / 64);
    if (!cu.TensorMapEncodeTiled)
        return FAIL(KJIT_ERROR_UNAVAILABLE, "a tensor map needs a driver for CUDA 12.0 or newer; update it");
    return ON_GPU(device, "making a tensor map",
                  cu.TensorMapEncodeTiled(map, types[layout->element_bytes], layout->rank, layout->address,
                                          layout->sizes, layout->strides + 1, layout->tile, steps, 0, swizzle,
                                          promotion, 0));
}

static DeviceOperations gpu_operations = {
    .encode_tensor_map = gpu_encode_tensor_map,
    .close = gpu_close,
    .load = gpu_load,
    .unload = gpu_unload,
    .find = gpu_find,
    .resident_blocks = gpu_resident_blocks,
    .launch = gpu_launch,
};

static void complete_operations(void) {
    gpu_add_events(&gpu_operations);
    gpu_add_graphs(&gpu_operations);
    gpu_add_memory(&gpu_operations);
    gpu_add_moves(&gpu_operations);
    gpu_add_pointers(&gpu_operations);
    gpu_add_streams(&gpu_operations);
    gpu_add_textures(&gpu_operations);
    gpu_add_waits(&gpu_operations);
}

static const DeviceOperations *all_operations(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, complete_operations);
    return &gpu_operations;
}

static int describe(Gpu *gpu) {
    kjit_device_info *info = &gpu->base.info;
    int major = 0, minor = 0, shared = 0, cooperative = 0, threads_each = 0, pools = 0, managed = 0;
    int result = cu.DeviceGetName(gpu->base.name, sizeof gpu->base.name, gpu->handle);
    if (!result) result = cu.DeviceGetAttribute(&major, DEVICE_MAJOR, gpu->handle);
    if (!result) result = cu.DeviceGetAttribute(&minor, DEVICE_MINOR, gpu->handle);
    if (!result) result = cu.DeviceGetAttribute(&shared, DEVICE_MAX_SHARED_OPT_IN, gpu->handle);
    if (!result) result = cu.DeviceGetAttribute(&cooperative, DEVICE_COOPERATIVE_LAUNCH, gpu->handle);
    if (!result) result = cu.DeviceGetAttribute(&info->multiprocessors, DEVICE_MULTIPROCESSORS, gpu->handle);
    if (!result) result = cu.DeviceGetAttribute(&threads_each, DEVICE_THREADS_EACH, gpu->handle);
    if (!result) result = cu.DeviceGetAttribute(&pools, DEVICE_MEMORY_POOLS, gpu->handle);
    if (!result) result = cu.DeviceGetAttribute(&managed, DEVICE_MANAGED_MEMORY, gpu->handle);
    if (!result) result = cu.DeviceTotalMem(&info->memory_bytes, gpu->handle);
    info->kind = KJIT_DEVICE_GPU;
    info->name = gpu->base.name;
    info->ordinal = gpu->handle;
    info->arch = 10 * major + minor;
    info->driver_version = cu.version;
    info->max_shared_bytes = (size_t)shared;
    info->cooperative_launch = cooperative;
    info->memory_pools = pools, info->managed_memory = managed;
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

static kjit_status check_ordinal(int ordinal) {
    TRY(driver_open());
    int count = 0;
    TRY(driver_status(cu.DeviceGetCount(&count), "counting the GPUs"));
    if (!count || ordinal >= count)
        return FAIL(KJIT_ERROR_UNAVAILABLE, "there is no GPU %d: the driver sees %d; check CUDA_VISIBLE_DEVICES",
                    ordinal < 0 ? 0 : ordinal, count);
    return KJIT_OK;
}

kjit_status cuda_device_open(Device **device, int ordinal) {
    TRY(check_ordinal(ordinal));
    Gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu) return FAIL_NO_MEMORY();
    gpu->base.operations = all_operations();
    if (ordinal == CURRENT_GPU) cu.CtxGetCurrent(&gpu->context);
    int result = gpu->context ? adopt_current(gpu) : share_primary(gpu, ordinal == CURRENT_GPU ? 0 : ordinal);
    if (!result) result = describe(gpu);
    if (!result) result = gpu_move_in(gpu);
    if (result)
        let_go(gpu);
    else
        *device = &gpu->base;
    return driver_status(result, "opening the GPU");
}

kjit_status kjit_gpu_count(int *count) {
    REQUIRE(count);
    *count = 0;
    if (cuda_is_absent()) return KJIT_OK;
    TRY(driver_open());
    return driver_status(cu.DeviceGetCount(count), "counting the GPUs");
}

kjit_status kjit_gpu_describe(const kjit_device_info **info, int ordinal) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Gpu known[MOST_GPUS];
    REQUIRE(info);
    *info = NULL;
    if (ordinal < 0 || ordinal >= MOST_GPUS) return FAIL(KJIT_ERROR_ARGUMENT, "%d is not the number of a GPU", ordinal);
    TRY(check_ordinal(ordinal));
    Gpu *gpu = &known[ordinal];
    pthread_mutex_lock(&lock);
    int result = gpu->base.info.memory_bytes ? CUDA_OK : cu.DeviceGet(&gpu->handle, ordinal);
    if (!result && !gpu->base.info.memory_bytes) result = describe(gpu);
    pthread_mutex_unlock(&lock);
    if (!result) *info = &gpu->base.info;
    return driver_status(result, "describing the GPU");
}
