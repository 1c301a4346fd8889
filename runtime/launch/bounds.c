#include "runtime/launch/bounds.h"

#include "base/error.h"
#include "runtime/launch/arguments.h"

#include <inttypes.h>

static kjit_status explain(const Artifact *artifact, const BoundsReport *report) {
    if (!report->site) return KJIT_OK;
    if (report->site > artifact->check_sites.count || report->object >= artifact->check_objects.count)
        return FAIL(KJIT_ERROR_CHECK, "a stray write of the kernel's damaged its bounds report");
    const CheckSite *site = &artifact->check_sites.items[report->site - 1];
    bool is_index = !site->access[0];
    return FAIL_AT(KJIT_ERROR_CHECK, site->place,
                   "out-of-bounds %s%s %" PRId64 " %s %s, which has %" PRIu64
                   " %s, by block (%u, %u, %u), thread (%u, %u, %u); it was skipped",
                   site->access, is_index ? "index" : " at byte", report->offset, is_index ? "on" : "of",
                   artifact->check_objects.items[report->object], report->extent, is_index ? "elements" : "bytes",
                   report->block[0], report->block[1], report->block[2], report->thread[0], report->thread[1],
                   report->thread[2]);
}

// The module has one report, so its checked launches take turns.
static kjit_status launch_and_read(kjit_kernel *kernel, const Launch *launch, BoundsReport *report) {
    Device *device = kernel->device;
    uint64_t *address = &kernel->module->bounds_report;
    if (!*address) {
        TRY(device->operations->allocate(device, sizeof *report, PLAIN_MEMORY, address));
        TRY(device_write(device, *address, NULL, sizeof *report));
    }
    TRY(device_launch(device, kernel->entry, launch));
    TRY(device->operations->stream_wait(device, launch->stream ? launch->stream : OWN_STREAM));
    TRY(device_read(device, report, *address, sizeof *report));
    return report->site ? device_write(device, *address, NULL, sizeof *report) : KJIT_OK;
}

kjit_status launch_with_checks(kjit_kernel *kernel, const Launch *launch, const kjit_arg *args) {
    const Signature *signature = kernel->signature;
    uint64_t extents[MAX_PARAMETERS];
    void *arguments[2 * MAX_PARAMETERS + 1];
    size_t count = signature->parameters.count;
    arguments[count++] = &kernel->module->bounds_report;
    for (size_t i = 0; i < signature->parameters.count; i++) {
        arguments[i] = launch->arguments[i];
        if (!parameter_points(&signature->parameters.items[i])) continue;
        // A kjit::array has its indices checked instead, and may lie before its pointer.
        extents[i] = signature->parameters.items[i].rank ? UNKNOWN_EXTENT : argument_extent(&args[i]);
        arguments[count++] = &extents[i];
    }
    Launch extended = *launch;
    extended.arguments = arguments;
    extended.extents = extents;
    if (kernel->device->info.kind == KJIT_DEVICE_CPU) return device_launch(kernel->device, kernel->entry, &extended);
    BoundsReport report;
    pthread_mutex_lock(&kernel->module->lock);
    kjit_status status = launch_and_read(kernel, &extended, &report);
    pthread_mutex_unlock(&kernel->module->lock);
    return status == KJIT_OK ? explain(&kernel->part->output->artifact, &report) : status;
}
