// Settles a launch's shape, checks it against the kernel and the device, and queues it.
#include "runtime/launch/launch.h"

#include "base/error.h"
#include "runtime/launch/bounds.h"
#include "runtime/launch/clusters.h"
#include "runtime/launch/graph/graph.h"
#include "runtime/launch/variants/specialiser.h"
#include "runtime/memory/array.h"
#include "runtime/streams/waits.h"

#include <inttypes.h>

static const uint64_t largest_grid[3] = {INT32_MAX, 65535, 65535}, largest_block[3] = {1024, 1024, 64};

static PART_OF_EVERY_LAUNCH kjit_status check_resources(const kjit_kernel *kernel, uint64_t threads,
                                                        size_t shared_bytes) {
    const kjit_kernel_info *info = &kernel->info;
    size_t room = kernel->device->info.max_shared_bytes - info->static_shared_bytes;
    if (!threads) return FAIL(KJIT_ERROR_LAUNCH, "%s: a block needs at least one thread", info->name);
    if (threads > (uint64_t)info->max_block_threads) {
        const char *cause = kernel->signature->max_threads == (unsigned)info->max_block_threads
                                ? "its __launch_bounds__ allow"
                            : info->max_block_threads < 1024 ? "its registers allow"
                                                             : "CUDA allows";
        return FAIL(KJIT_ERROR_LAUNCH, "%s: a block of %" PRIu64 " threads is too large: %s %d", info->name, threads,
                    cause, info->max_block_threads);
    }
    if (shared_bytes > room)
        return FAIL(KJIT_ERROR_LAUNCH,
                    "%s: %zu bytes of dynamic shared memory are too many: beside its %zu static ones, the device has "
                    "room for %zu",
                    info->name, shared_bytes, info->static_shared_bytes, room);
    return KJIT_OK;
}

// A memo holds a question in its high half and the answer in its low half.
static unsigned recall(atomic_uint_least64_t *memo, uint32_t question) {
    uint64_t known = atomic_load_explicit(memo, memory_order_relaxed);
    return known >> 32 == question ? (unsigned)known : 0;
}

static void remember(atomic_uint_least64_t *memo, uint32_t question, unsigned answer) {
    atomic_store_explicit(memo, (uint64_t)question << 32 | answer, memory_order_relaxed);
}

kjit_status kjit_kernel_resident_blocks(unsigned *blocks, kjit_kernel *kernel, unsigned block_threads,
                                        size_t shared_bytes) {
    REQUIRE(blocks);
    *blocks = 0;
    REQUIRE(kernel);
    TRY(check_resources(kernel, block_threads, shared_bytes));
    uint32_t question = (uint32_t)shared_bytes << 11 | block_threads;
    *blocks = recall(&kernel->resident_memo, question);
    if (*blocks) return KJIT_OK;
    TRY(kernel->device->operations->resident_blocks(kernel->device, kernel->entry, block_threads, shared_bytes,
                                                    blocks));
    remember(&kernel->resident_memo, question, *blocks);
    return KJIT_OK;
}

// The size that keeps the most threads resident. Of equals the earlier wins, since smaller blocks balance better.
static kjit_status choose_block(kjit_kernel *kernel, size_t shared_bytes, uint64_t *threads) {
    static const unsigned sizes[] = {256, 128, 512, 1024, 64, 32};
    TRY(check_resources(kernel, 1, shared_bytes));
    *threads = recall(&kernel->cover_memo, (uint32_t)shared_bytes);
    if (*threads) return KJIT_OK;
    unsigned largest = (unsigned)kernel->info.max_block_threads, best = 1, most_resident = 0;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        unsigned size = sizes[i] < largest ? sizes[i] : largest, blocks;
        TRY(kjit_kernel_resident_blocks(&blocks, kernel, size, shared_bytes));
        if (blocks * size > most_resident) best = size, most_resident = blocks * size;
    }
    remember(&kernel->cover_memo, (uint32_t)shared_bytes, best);
    *threads = best;
    return KJIT_OK;
}

static kjit_status out_of_range(const kjit_kernel *kernel, const char *what, int axis, uint64_t size,
                                uint64_t largest) {
    return FAIL(KJIT_ERROR_LAUNCH, "%s: the %s is %" PRIu64 " along %c, and CUDA allows at most %" PRIu64 "%s",
                kernel->info.name, what, size, "xyz"[axis], largest, size >> 50 ? "; is the size negative?" : "");
}

static kjit_status settle_shape(Launch *launch, kjit_kernel *kernel, const kjit_config *config) {
    uint64_t grid[3] = {config->grid.x, config->grid.y ? config->grid.y : 1, config->grid.z ? config->grid.z : 1};
    uint64_t block[3] = {config->block.x, config->block.y ? config->block.y : 1, config->block.z ? config->block.z : 1};
    if (config->cover && !block[0]) TRY(choose_block(kernel, config->shared_bytes, &block[0]));
    for (int axis = 0; axis < 3; axis++) {
        if (block[axis] > largest_block[axis])
            return out_of_range(kernel, "block", axis, block[axis], largest_block[axis]);
        if (config->cover && block[axis] > 1) grid[axis] = (grid[axis] - 1) / block[axis] + 1;
        if (grid[axis] > largest_grid[axis]) return out_of_range(kernel, "grid", axis, grid[axis], largest_grid[axis]);
        launch->grid[axis] = (unsigned)grid[axis];
        launch->block[axis] = (unsigned)block[axis];
    }
    launch->shared_bytes = (unsigned)config->shared_bytes;
    return check_resources(kernel, block[0] * block[1] * block[2], config->shared_bytes);
}

static kjit_status check_cooperative(const Launch *launch, kjit_kernel *kernel) {
    const kjit_device_info *device = &kernel->device->info;
    const char *cause = kernel->info.cooperative ? "uses the grid group" : "is asked to be cooperative";
    if (!device->cooperative_launch)
        return FAIL(KJIT_ERROR_UNAVAILABLE, "%s %s, which needs a cooperative launch, and %s has none", launch->name,
                    cause, device->name);
    unsigned threads = launch_block_threads(launch), resident;
    uint64_t blocks = launch_blocks(launch);
    TRY(kjit_kernel_resident_blocks(&resident, kernel, threads, launch->shared_bytes));
    if (blocks <= resident) return KJIT_OK;
    return FAIL(KJIT_ERROR_LAUNCH,
                "%s %s, so all its blocks must run at once: %" PRIu64
                " are too many, and the largest grid that fits is %u blocks of %u threads",
                launch->name, cause, blocks, resident, threads);
}

ON_EVERY_LAUNCH kjit_status launch_plan(Launch *launch, Arguments *arguments, kjit_kernel *kernel,
                                        const kjit_config *config, const kjit_arg *args, size_t count) {
    if (!kernel || !config || (count && !args))
        return FAIL(KJIT_ERROR_ARGUMENT, "kjit_launch: '%s' is NULL", !kernel ? "kernel" : !config ? "config" : "args");
    kjit_config converted;
    if (config->size != sizeof *config) {
        TRY(OPTIONS_READ(&converted, config, kjit_config));
        config = &converted;
    }
    TRY(arguments_pack(arguments, kernel, args, count));
    kjit_stream *stream = config->stream;
    *launch = (Launch){.name = kernel->info.name,
                       .cooperative = kernel->info.cooperative || config->cooperative,
                       .owner = stream,
                       .stream = stream ? stream->handle : NULL,
                       .arguments = arguments->each};
    if (!config->grid.x) return KJIT_OK;
    TRY(settle_shape(launch, kernel, config));
    if (config->cluster.x || kernel->info.needs_cluster) TRY(settle_cluster(launch, kernel, config));
    launch->overlaps = config->overlaps && kernel->device->info.arch >= FIRST_ARCH_TO_OVERLAP && !launch->cooperative;
    if (launch->cooperative) TRY(check_cooperative(launch, kernel));
    if (!stream) return KJIT_OK;
    if (stream_check(stream, kernel->device))
        return FAIL(KJIT_ERROR_ARGUMENT, "%s: %s", launch->name, kjit_error_message());
    for (size_t i = 0; i < count; i++)
        if (argument_buffer(&args[i])) buffer_note_stream(argument_buffer(&args[i]), stream);
    return KJIT_OK;
}

static PART_OF_EVERY_LAUNCH kjit_status queue(kjit_kernel *kernel, Launch *launch, const kjit_arg *given) {
    // A variant may have another grid, so a kernel that is cooperative only by request runs as it is.
    return kernel->specialiser && launch->cooperative <= kernel->info.cooperative
               ? specialiser_launch(kernel->specialiser, launch, given)
               : device_launch(kernel->device, kernel->entry, launch);
}

// One with an empty grid is a step too, so that the program can number its launches.
__attribute__((noinline)) static kjit_status record(kjit_graph *graph, Step *step, Launch *launch,
                                                    const kjit_arg *given) {
    kjit_status status = KJIT_OK;
    if (!step) return FAIL_NO_MEMORY();
    launch->node = &step->node;
    graph_lock(graph);
    if (launch->grid[0] && device_captures(step->kernel->device)) status = queue(step->kernel, launch, given);
    if (status == KJIT_OK) graph_append(graph, step, step->kernel->signature->may_wait);
    graph_unlock(graph);
    if (status != KJIT_OK) step_free(step);
    return status;
}

static PART_OF_EVERY_LAUNCH kjit_status run(kjit_kernel *kernel, Launch *launch, const kjit_arg *given) {
    Device *device = kernel->device;
    // A checked launch may itself find the fault.
    if (kernel->checks && suspect_is_new(&device->suspects, &kernel->noted))
        suspects_add(&device->suspects, launch->name);
    if (kernel->checks) return launch_with_checks(kernel, launch, given);
    TRY(queue(kernel, launch, given));
    if (kernel->signature->may_wait) stream_note_waiting(launch->owner, kernel->module->context);
    if (suspect_is_new(&device->suspects, &kernel->noted)) suspects_add(&device->suspects, launch->name);
    return KJIT_OK;
}

kjit_status launch_for_graph(kjit_kernel *kernel, const kjit_config *config, const kjit_arg *args, size_t count) {
    Launch launch;
    Arguments arguments;
    TRY(launch_plan(&launch, &arguments, kernel, config, args, count));
    return launch.grid[0] ? run(kernel, &launch, arguments.given) : KJIT_OK;
}

ON_EVERY_LAUNCH kjit_status kjit_launch(kjit_kernel *kernel, const kjit_config *config, const kjit_arg *args,
                                        size_t count) {
    Launch launch;
    Arguments arguments;
    TRY(launch_plan(&launch, &arguments, kernel, config, args, count));
    Device *device = kernel->device;
    kjit_graph *capture = stream_capture(launch.owner);
    if (cuda_is_forked && device->info.kind == KJIT_DEVICE_GPU) return cuda_refuse_fork();
    if (launch.grid[0] && kernel->checks && launch.owner && stream_is_captured(launch.owner))
        return FAIL(KJIT_ERROR_ARGUMENT, "%s: a checked launch waits for its report, so it cannot be captured",
                    launch.name);
    if (capture) return record(capture, step_of_launch(kernel, config, args, count), &launch, arguments.given);
    if (!launch.grid[0]) return KJIT_OK;
    launch.account = kernel->account;
    TRY(run(kernel, &launch, arguments.given));
    if (launch.account) outcome_report(kernel);
    return KJIT_OK;
}
