// The CPU device. Work runs as it is queued, so there is never anything to wait for.
#include "base/clock.h"
#include "base/error.h"
#include "runtime/device/cpu/machine.h"

#include <stdlib.h>
#include <unistd.h>

// It presents itself as a small Hopper GPU.
enum { ARCH = 90, MULTIPROCESSORS = 64, THREADS_EACH = 2048, BLOCKS_EACH = 32, SHARED_EACH = 227 << 10 };

// A few blocks keep its cores busy.
enum { THREADS_THAT_FILL = 1024 };

// One for the process, so that contexts share their arrays as they do on a GPU.
static Heap heap;

// It has a priority so that a constructor of the program's may use the device.
__attribute__((constructor(101))) static void start_heap(void) { heap_start(&heap); }

static void cpu_close(Device *device) { free(device); }

static kjit_status cpu_synchronize(Device *device) { return (void)device, KJIT_OK; }

static kjit_status cpu_load(Device *device, const Artifact *artifact, uint64_t *addresses, void **program) {
    if (artifact->is_native && device->is_dry) return *program = NULL, KJIT_OK;
    if (artifact->is_native)
        return FAIL(KJIT_ERROR_ARGUMENT, "compiled or native code runs only on a GPU, not on the CPU device");
    return program_build((Program **)program, &heap, artifact, addresses, !device->is_dry);
}

static void cpu_unload(Device *device, void *program) {
    (void)device;
    if (program) program_free(program);
}

static kjit_status refuse_gpu_only(const Program *program, const Node *node) {
    error_set_at(source_place(program->module, node->position), "%s runs only on a GPU, not on the CPU device",
                 node->kind == NODE_ASSEMBLY ? "inline PTX ('asm')" : builtins[node->builtin].name);
    return KJIT_ERROR_COMPILE;
}

static kjit_status cpu_find(Device *device, void *program, const Signature *signature, kjit_kernel_info *info,
                            void **entry) {
    (void)device;
    static Routine native;
    const Program *loaded = program;
    info->max_block_threads =
        signature->max_threads && signature->max_threads < 1024 ? (int)signature->max_threads : 1024;
    if (!loaded) return *entry = &native, KJIT_OK;
    Routine *routine =
        signature->function < loaded->module->functions.count ? &loaded->routines[signature->function] : NULL;
    if (!routine || !routine->function->is_kernel)
        return FAIL(KJIT_ERROR_INTERNAL, "the compiled IR has no kernel '%s'", signature->name);
    if (routine->gpu_only) return refuse_gpu_only(loaded, routine->gpu_only);
    info->needs_cluster = routine->function->needs_cluster;
    memcpy(info->cluster, routine->function->cluster_dims, sizeof info->cluster);
    info->static_shared_bytes = routine->shared_bytes;
    info->local_bytes = routine->stack_bytes;
    *entry = routine;
    return KJIT_OK;
}

static kjit_status cpu_resident_blocks(Device *device, void *entry, unsigned threads, size_t shared_bytes,
                                       unsigned *blocks) {
    (void)device;
    size_t shared = ((const Routine *)entry)->shared_bytes + shared_bytes,
           each = THREADS_EACH / round_up(threads, LANES);
    if (shared && SHARED_EACH / shared < each) each = SHARED_EACH / shared;
    *blocks = MULTIPROCESSORS * (unsigned)(each < BLOCKS_EACH ? each : BLOCKS_EACH);
    return KJIT_OK;
}

static kjit_status cpu_launch(Device *device, void *entry, const Launch *launch) {
    unsigned resident;
    if (device->is_dry) return FAIL(KJIT_ERROR_ARGUMENT, "%s: the device \"dry\" launches nothing", launch->name);
    cpu_resident_blocks(device, entry, launch->block[0] * launch->block[1] * launch->block[2], launch->shared_bytes,
                        &resident);
    return run_kernel(((const Routine *)entry)->program, entry, launch, resident);
}

static kjit_status cpu_allocate(Device *device, size_t bytes, const Placement *placement, uint64_t *address) {
    (void)placement;
    *address = bytes <= device->info.memory_bytes ? heap_allocate(&heap, bytes, 1, NULL, false) : 0;
    return *address ? KJIT_OK : host_memory_failure(bytes);
}

static void cpu_release(Device *device, uint64_t address, const Placement *placement) {
    (void)device, (void)placement, heap_release(&heap, address);
}

// Streams and pools need no state.
static kjit_status cpu_handle_new(Device *device, void **handle) { return (void)device, *handle = NULL, KJIT_OK; }

static void cpu_handle_free(Device *device, void *handle) { (void)device, (void)handle; }

// Host memory is of whichever kind it is said to be.
// NOLINTNEXTLINE(readability-non-const-parameter)
static kjit_status cpu_borrow(Device *device, uint64_t *given, size_t bytes, kjit_memory_kind *kind) {
    uint64_t address = *given;
    (void)device;
    if (!*kind) *kind = KJIT_MEMORY_DEVICE;
    pthread_rwlock_rdlock(&heap.lock);
    const Region *home = heap_find(&heap, address);
    size_t room =
        home && home->allocation && address - home->start < home->size ? home->start + home->size - address : bytes;
    pthread_rwlock_unlock(&heap.lock);
    if (bytes > room)
        return FAIL(KJIT_ERROR_ARGUMENT, "%zu bytes leave their buffer: its allocation ends after %zu", bytes, room);
    return heap_borrow(&heap, address, bytes) ? KJIT_OK : FAIL_NO_MEMORY();
}

static void cpu_disown(Device *device, uint64_t address, size_t bytes) {
    (void)device, heap_disown(&heap, address, bytes);
}

static kjit_status cpu_transfer(Device *device, const Transfer *t, void *stream) {
    (void)device, (void)stream;
    for (uint64_t row = 0; row < t->height; row++)
        memmove(host_pointer(t->to + row * t->to_pitch), host_pointer(t->from + row * t->from_pitch), t->width);
    return KJIT_OK;
}

static kjit_status cpu_fill(Device *device, const Fill *fill, void *stream) {
    (void)device, (void)stream;
    if (fill->pattern_bytes == 1) return memset(host_pointer(fill->address), fill->pattern[0], fill->count), KJIT_OK;
    for (uint64_t i = 0; i < fill->count; i++)
        memcpy(host_pointer(fill->address + i * fill->pattern_bytes), fill->pattern, fill->pattern_bytes);
    return KJIT_OK;
}

static bool find_region(uint64_t address, bool may_be_borrowed, uint64_t *start, uint64_t *size) {
    pthread_rwlock_rdlock(&heap.lock);
    const Region *region = heap_find(&heap, address);
    bool is_found = region && (region->allocation || may_be_borrowed);
    if (is_found) *start = region->start, *size = region->size;
    pthread_rwlock_unlock(&heap.lock);
    return is_found;
}

// Borrowed regions may be parts of one array.
static bool cpu_locate(Device *device, uint64_t address, uint64_t *start, uint64_t *size) {
    return (void)device, find_region(address, false, start, size);
}

static bool cpu_extent(Device *device, uint64_t address, uint64_t *start, uint64_t *size) {
    return (void)device, find_region(address, true, start, size);
}

static bool cpu_aside_begin(Device *device, void *stream, int *saved) {
    return (void)device, (void)stream, *saved = 0, true;
}

static void cpu_aside_end(Device *device, int saved) { (void)device, (void)saved; }

// An event is the time at which it was recorded.
static kjit_status cpu_event_new(Device *device, bool is_timed, void **event) {
    return (void)device, (void)is_timed, (*event = calloc(1, sizeof(uint64_t))) ? KJIT_OK : FAIL_NO_MEMORY();
}

static kjit_status cpu_event_record(Device *device, void *event, void *stream) {
    return (void)device, (void)stream, *(uint64_t *)event = clock_nanoseconds(), KJIT_OK;
}

static kjit_status cpu_event_elapsed(Device *device, void *start, void *end, double *ms) {
    return (void)device, *ms = (double)(*(int64_t *)end - *(int64_t *)start) / 1e6, KJIT_OK;
}

static void cpu_event_free(Device *device, void *event) { (void)device, free(event); }

static kjit_status cpu_event_follow(Device *device, void *event, void *stream) {
    return (void)event, (void)stream, cpu_synchronize(device);
}

static kjit_status cpu_event_query(Device *device, void *event, bool *is_reached) {
    if (is_reached) *is_reached = true;
    return (void)event, cpu_synchronize(device);
}

static kjit_status cpu_stream_wait(Device *device, void *stream) { return (void)stream, cpu_synchronize(device); }

static const DeviceOperations cpu_operations = {
    .close = cpu_close,
    .synchronize = cpu_synchronize,
    .load = cpu_load,
    .unload = cpu_unload,
    .find = cpu_find,
    .resident_blocks = cpu_resident_blocks,
    .launch = cpu_launch,
    .allocate = cpu_allocate,
    .release = cpu_release,
    .borrow = cpu_borrow,
    .disown = cpu_disown,
    .locate = cpu_locate,
    .extent = cpu_extent,
    .transfer = cpu_transfer,
    .fill = cpu_fill,
    .encode_tensor_map = cpu_encode_tensor_map,
    .texture_new = cpu_texture_new,
    .texture_free = cpu_texture_free,
    .texture_copy = cpu_texture_copy,
    .stream_wait = cpu_stream_wait,
    .event_new = cpu_event_new,
    .event_record = cpu_event_record,
    .event_follow = cpu_event_follow,
    .event_query = cpu_event_query,
    .event_elapsed = cpu_event_elapsed,
    .event_free = cpu_event_free,
    .aside_begin = cpu_aside_begin,
    .aside_end = cpu_aside_end,
    .stream_new = cpu_handle_new,
    .pool_new = cpu_handle_new,
    .stream_free = cpu_handle_free,
    .pool_free = cpu_handle_free,
};

kjit_status cpu_device_open(Device **device, bool runs_kernels) {
    *device = calloc(1, sizeof **device);
    if (!*device) return FAIL_NO_MEMORY();
    (*device)->operations = &cpu_operations;
    (*device)->is_dry = !runs_kernels;
    (*device)->memory_owner = &heap;
    (*device)->info =
        (kjit_device_info){.kind = KJIT_DEVICE_CPU,
                           .name = "the CPU device",
                           .arch = ARCH,
                           .multiprocessors = MULTIPROCESSORS,
                           .max_shared_bytes = SHARED_EACH,
                           .memory_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE),
                           .cooperative_launch = true,
                           .memory_pools = true,
                           .managed_memory = true,
                           .resident_threads = THREADS_THAT_FILL};
    return KJIT_OK;
}
