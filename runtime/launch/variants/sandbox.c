// The copies overlap, touch and are aligned just as the originals do, so all that a variant assumes holds for them.
#include "runtime/launch/variants/sandbox.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

// An array is copied with a margin of its allocation, so that a kernel that strays from it finds what it would have.
enum { PAGE = 4096, MARGIN = 1 << 20 };

uint64_t launch_pointer(const Launch *launch, size_t parameter) {
    uint64_t address;
    memcpy(&address, launch->arguments[parameter], sizeof address);
    return address;
}

static void add_stretch(Sandbox *sandbox, uint64_t start, uint64_t end) {
    sandbox->stretches[sandbox->count++] = (Stretch){.start = start, .size = end - start};
}

static void add_array(Sandbox *sandbox, uint64_t start, uint64_t size) {
    Device *device = sandbox->kernel->device;
    uint64_t end = start + size, home, home_size;
    if (device->operations->extent(device, start, &home, &home_size) && end <= home + home_size) {
        start = start - home > MARGIN ? start - MARGIN : home;
        end = home + home_size - end > MARGIN ? end + MARGIN : home + home_size;
    }
    add_stretch(sandbox, start, end);
}

static bool add_allocation(Sandbox *sandbox, uint64_t address) {
    Device *device = sandbox->kernel->device;
    uint64_t start, size;
    if (!device->operations->extent(device, address, &start, &size)) return false;
    add_stretch(sandbox, start, start + size);
    return true;
}

static kjit_status add_arguments(Sandbox *sandbox) {
    const Signature *signature = sandbox->kernel->signature;
    for (size_t i = 0; i < signature->facts.count; i++) {
        if (!parameter_points(&signature->facts.items[i])) continue;
        uint64_t address = launch_pointer(sandbox->launch, i), size = argument_extent(&sandbox->args[i]);
        if (!address) continue;
        if (size != UNKNOWN_EXTENT) {
            add_array(sandbox, argument_start(&sandbox->args[i]), size);
            continue;
        }
        // It may be meant as the end of the allocation before it.
        bool is_known = add_allocation(sandbox, address);
        if (!is_known || signature->steps_back & ORIGIN(i)) is_known |= add_allocation(sandbox, address - 1);
        if (!is_known)
            return FAIL(KJIT_ERROR_ARGUMENT, "the extent of `%s` is unknown; pass an array or a span",
                        signature->facts.items[i].name);
    }
    return KJIT_OK;
}

static int by_start(const void *a, const void *b) {
    uint64_t left = ((const Stretch *)a)->start, right = ((const Stretch *)b)->start;
    return (left > right) - (left < right);
}

// Stretches that only touch stay two, since the driver copies within one allocation at a time.
static void merge_and_place(Sandbox *sandbox) {
    qsort(sandbox->stretches, sandbox->count, sizeof(Stretch), by_start);
    Stretch *last = NULL;
    for (size_t i = 0; i < sandbox->count; i++) {
        Stretch next = sandbox->stretches[i];
        if (last && next.start < last->start + last->size) {
            if (next.start + next.size > last->start + last->size) last->size = next.start + next.size - last->start;
        } else {
            bool touches = last && next.start == last->start + last->size;
            next.offset =
                touches ? sandbox->copied_bytes : round_up(sandbox->copied_bytes, PAGE) + PAGE + next.start % PAGE;
            last = last ? last + 1 : sandbox->stretches;
            *last = next;
        }
        sandbox->copied_bytes = last->offset + last->size;
    }
    sandbox->count = last ? (size_t)(last - sandbox->stretches) + 1 : 0;
}

static const Stretch *copied_stretch(const Sandbox *sandbox, uint64_t address, uint64_t size) {
    for (const Stretch *each = sandbox->stretches; each < sandbox->stretches + sandbox->count; each++)
        if (!each->variable && address + size > each->start && address < each->start + each->size) return each;
    return NULL;
}

static kjit_status add_variables(Sandbox *sandbox) {
    const Part *part = sandbox->kernel->part;
    sandbox->image_bytes = sandbox->copied_bytes;
    for (uint32_t i = 0; i < part->output->artifact.variables.count; i++) {
        const Exported *variable = &part->output->artifact.variables.items[i];
        if (variable->is_constant || variable->is_read_only || !part->addresses[i]) continue;
        if (copied_stretch(sandbox, part->addresses[i], variable->size))
            return FAIL(KJIT_ERROR_ARGUMENT, "an argument may point into the variable `%s`", variable->name);
        sandbox->stretches[sandbox->count++] =
            (Stretch){part->addresses[i], variable->size, sandbox->image_bytes, variable};
        sandbox->image_bytes += variable->size;
    }
    return KJIT_OK;
}

kjit_status sandbox_open(Sandbox *sandbox, const kjit_kernel *kernel, const Launch *launch, const kjit_arg *args) {
    Device *device = kernel->device;
    size_t most = 2 * kernel->signature->facts.count + kernel->part->output->artifact.variables.count;
    *sandbox = (Sandbox){kernel, launch, args, .stretches = calloc(most + 1, sizeof(Stretch))};
    if (!sandbox->stretches) return FAIL_NO_MEMORY();
    TRY(add_arguments(sandbox));
    merge_and_place(sandbox);
    TRY(add_variables(sandbox));
    sandbox->before = calloc(sandbox->image_bytes + 1, 1);
    if (!sandbox->before) return host_memory_failure(sandbox->image_bytes);
    TRY(device->operations->allocate(device, sandbox->copied_bytes + 2 * PAGE, PLAIN_MEMORY, &sandbox->allocation));
    sandbox->base = round_up(sandbox->allocation, PAGE);
    TRY(device->operations->stream_wait(device, launch->stream));
    // A launch on any stream may be changing the variables.
    if (sandbox->image_bytes > sandbox->copied_bytes) TRY(device->operations->synchronize(device));
    for (const Stretch *each = sandbox->stretches; each < sandbox->stretches + sandbox->count; each++)
        if (each->size) TRY(device_read(device, sandbox->before + each->offset, each->start, each->size));
    return KJIT_OK;
}

// A pointer may lie just past the end of its stretch.
static uint64_t relocated(const Sandbox *sandbox, uint64_t address) {
    for (const Stretch *each = sandbox->stretches; each < sandbox->stretches + sandbox->count; each++)
        if (!each->variable && address - each->start <= each->size)
            return sandbox->base + each->offset + (address - each->start);
    return address;
}

static kjit_status launch_on_copies(const Sandbox *sandbox, const Variant *variant) {
    const kjit_kernel *kernel = sandbox->kernel;
    _Alignas(16) unsigned char bytes[MAX_PARAMETER_BYTES];
    void *arguments[MAX_ASSUMED_PARAMETERS + 1];
    Launch launch = *sandbox->launch;
    // A member lies in its struct, and comes after it.
    for (size_t i = 0; i < kernel->signature->facts.count; i++) {
        const kjit_parameter_info *fact = &kernel->signature->facts.items[i];
        uint64_t pointer = parameter_points(fact) ? relocated(sandbox, launch_pointer(&launch, i)) : 0;
        arguments[i] =
            memcpy(bytes + fact->offset, parameter_points(fact) ? &pointer : launch.arguments[i], fact->size);
    }
    launch.arguments = arguments;
    launch.account = NULL;
    TRY(variant_launch(kernel->specialiser, variant, &launch));
    return kernel->device->operations->stream_wait(kernel->device, launch.stream);
}

static kjit_status read_and_restore_variables(const Sandbox *sandbox, unsigned char *image) {
    Device *device = sandbox->kernel->device;
    for (const Stretch *each = sandbox->stretches; each < sandbox->stretches + sandbox->count; each++) {
        if (!each->variable) continue;
        const unsigned char *before = sandbox->before + each->offset;
        TRY(device_read(device, image + each->offset, each->start, each->size));
        if (memcmp(image + each->offset, before, each->size) != 0)
            TRY(device_write(device, each->start, before, each->size));
    }
    return KJIT_OK;
}

kjit_status sandbox_run(const Sandbox *sandbox, const Variant *variant, unsigned char *image) {
    Device *device = sandbox->kernel->device;
    if (sandbox->copied_bytes) TRY(device_write(device, sandbox->base, sandbox->before, sandbox->copied_bytes));
    kjit_status status = launch_on_copies(sandbox, variant);
    // The CPU device outlives a fault, and so must the variables.
    if (status == KJIT_OK || device->info.kind == KJIT_DEVICE_CPU) TRY(read_and_restore_variables(sandbox, image));
    if (status != KJIT_OK || !sandbox->copied_bytes) return status;
    return device_read(device, image, sandbox->base, sandbox->copied_bytes);
}

void sandbox_free(Sandbox *sandbox) {
    Device *device = sandbox->kernel->device;
    if (sandbox->allocation) device->operations->release(device, sandbox->allocation, PLAIN_MEMORY);
    free(sandbox->before);
    free(sandbox->stretches);
}
