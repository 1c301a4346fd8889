// The verify mode for a graph. Each form runs on the program's own memory, which is put back after each, and is
// compared with the graph as it was captured. The real replay follows.
#include "base/error.h"
#include "runtime/launch/graph/optimiser.h"
#include "runtime/launch/variants/difference.h"
#include "runtime/memory/buffer.h"
#include "runtime/streams/waits.h"

#include <stdio.h>
#include <stdlib.h>

// What one step writes through one pointer, or one variable.
typedef struct {
    const Step *step;
    Stretch stretch;
} Output;

typedef struct {
    Optimiser *optimiser;
    Device *device;
    kjit_stream *stream;
    Buffer outputs;
    uint64_t image_bytes; // an image holds the bytes of all the outputs
    unsigned char *before, *expected, *found;
    Buffer message;
} Comparison;

#define EACH_OUTPUT(output, c)                         \
    for (Output *output = (Output *)(c)->outputs.data; \
         output && (char *)output < (c)->outputs.data + (c)->outputs.size; output++)

// Outputs that lie in an earlier one share its place in the image.
static void add_output(Comparison *c, const Step *step, Extent extent, const Exported *variable) {
    Output added = {step, {extent.start, extent.end - extent.start, c->image_bytes, variable}};
    if (extent.start >= extent.end) return;
    EACH_OUTPUT (known, c) {
        const Stretch *outer = &known->stretch;
        if (extent.start >= outer->start && extent.end <= outer->start + outer->size)
            added.stretch.offset = outer->offset + (extent.start - outer->start);
    }
    if (added.stretch.offset == c->image_bytes) c->image_bytes += added.stretch.size;
    buffer_add(&c->outputs, &added, sizeof added);
}

// A footprint allows for guards that it cannot read, and so may run past the memory that there is.
static kjit_status add_pointer(Comparison *c, const Task *task, const kjit_arg *arg, unsigned pointer) {
    Extent extent = task->extents[pointer];
    uint64_t start = argument_start(arg), size = argument_extent(arg);
    if (extent.start == extent.end) return KJIT_OK;
    if (!c->device->operations->extent(c->device, task->addresses[pointer], &start, &size)) {
        start = argument_start(arg);
        size = argument_extent(arg);
    }
    if (size == UNKNOWN_EXTENT)
        return FAIL(KJIT_ERROR_ARGUMENT, "the extent of `%s` is unknown; pass an array or a span",
                    task->step->kernel->signature->facts.items[pointer].name);
    if (extent.start < start && task->addresses[pointer] == start &&
        c->device->operations->extent(c->device, start - 1, &(uint64_t){0}, &(uint64_t){0}))
        return FAIL(KJIT_ERROR_ARGUMENT,
                    "`%s` may stand for the end of the allocation before it; pass an array or a span",
                    task->step->kernel->signature->facts.items[pointer].name);
    if (extent.start < start) extent.start = start;
    if (extent.end > start + size) extent.end = start + size;
    add_output(c, task->step, extent, NULL);
    return KJIT_OK;
}

static kjit_status add_launch(Comparison *c, const Task *task) {
    const Part *part = task->step->kernel->part;
    const Variant *variant = chosen_variant(c->optimiser->plan, task->group, OVERLAP_NONE);
    const char *obstacle = variant ? variant->kernel->part->output->artifact.why_unrepeatable : "";
    if (task->why_ordered) obstacle = task->why_ordered;
    if (obstacle[0])
        return FAIL(KJIT_ERROR_ARGUMENT, "launch %u, %s: %s", task->step->number, task->step->kernel->info.name,
                    obstacle);
    Launch launch;
    Arguments arguments;
    TRY(step_plan(&launch, &arguments, task->step));
    for (uint64_t left = task->written & task->pointers; left; left &= left - 1)
        TRY(add_pointer(c, task, &arguments.given[__builtin_ctzll(left)], (unsigned)__builtin_ctzll(left)));
    for (uint32_t i = 0; task->written & ORIGIN_MODULE && i < part->output->artifact.variables.count; i++) {
        const Exported *variable = &part->output->artifact.variables.items[i];
        if (!variable->is_constant && !variable->is_read_only && part->addresses[i])
            add_output(c, task->step, (Extent){part->addresses[i], part->addresses[i] + variable->size}, variable);
    }
    return KJIT_OK;
}

static Extent destination_of(const Step *move) {
    if (move->buffers[1]) return (Extent){move->transfer.to, move->transfer.to + move->transfer.width};
    return (Extent){move->fill.address, move->fill.address + move->fill.count * move->fill.pattern_bytes};
}

static kjit_status find_outputs(Comparison *c) {
    const Optimiser *o = c->optimiser;
    uint32_t strangers = 0, moves = 0;
    if (!o->plan || o->stage != STAGE_SETTLED)
        return FAIL(KJIT_ERROR_ARGUMENT, "%s", o->why_left[0] ? o->why_left : "its variants are not ready");
    for (const Task *task = o->plan->tasks; task < o->plan->tasks + o->topology.count; task++) {
        if (task->step && task->step->kernel) TRY(add_launch(c, task));
        strangers += !task->step;
    }
    for (const Step *step = o->graph->first; step; step = step->next) {
        if (!step->kernel) add_output(c, step, destination_of(step), NULL);
        moves += !step->kernel;
    }
    if (strangers > moves) return FAIL(KJIT_ERROR_ARGUMENT, "it holds work that kjit did not queue");
    return c->outputs.failed ? FAIL_NO_MEMORY() : KJIT_OK;
}

static kjit_status read_image(const Comparison *c, unsigned char *image) {
    uint64_t done = 0;
    EACH_OUTPUT (output, c) {
        const Stretch *stretch = &output->stretch;
        if (stretch->offset < done) continue;
        TRY(device_read(c->device, image + stretch->offset, stretch->start, stretch->size));
        done = stretch->offset + stretch->size;
    }
    return KJIT_OK;
}

static kjit_status put_back(const Comparison *c) {
    uint64_t done = 0;
    EACH_OUTPUT (output, c) {
        const Stretch *stretch = &output->stretch;
        if (stretch->offset < done) continue;
        TRY(device_write(c->device, stretch->start, c->before + stretch->offset, stretch->size));
        done = stretch->offset + stretch->size;
    }
    return KJIT_OK;
}

// Replaying the steps would verify each launch by itself.
static kjit_status run_general_kernels(const Comparison *c) {
    for (const Step *step = c->optimiser->graph->first; step; step = step->next) {
        Launch launch;
        Arguments arguments;
        TRY(step->kernel ? step_plan(&launch, &arguments, step) : step_run(step, c->device));
        if (step->kernel && launch.grid[0]) TRY(c->device->operations->launch(c->device, step->kernel->entry, &launch));
    }
    return KJIT_OK;
}

static kjit_status launch_form(const Comparison *c, FormId id) {
    bool is_stepwise = id == FORM_CAPTURED && !c->optimiser->graph->handle;
    return is_stepwise ? run_general_kernels(c) : form_launch(c->optimiser, id, c->stream);
}

// The CPU device outlives a fault, and so must the memory.
static kjit_status try_form(const Comparison *c, FormId id, unsigned char *image) {
    kjit_status status = launch_form(c, id);
    if (status == KJIT_OK) status = c->device->operations->stream_wait(c->device, stream_handle(c->stream));
    if (status == KJIT_OK) status = read_image(c, image);
    kjit_status restored = put_back(c);
    return status == KJIT_OK ? restored : status;
}

static bool launch_differs(Comparison *c, Output *output) {
    Launch launch;
    Arguments arguments;
    const Step *step = output->step;
    if (!step->kernel || step_plan(&launch, &arguments, step) != KJIT_OK) return false;
    Sandbox written = {step->kernel, &launch, arguments.given, &output->stretch, .count = 1};
    size_t length = c->message.size;
    buffer_printf(&c->message, "in what launch %u, %s, writes, ", step->number, step->kernel->info.name);
    if (images_differ(&written, c->found, c->expected, &c->message)) return true;
    buffer_truncate(&c->message, length);
    return false;
}

// A copy only passes on what a launch got wrong, or else is out of order.
static bool outputs_differ(Comparison *c) {
    bool has_nans = false;
    EACH_OUTPUT (output, c) {
        const Stretch *stretch = &output->stretch;
        if (launch_differs(c, output)) return true;
        if (memcmp(c->found + stretch->offset, c->expected + stretch->offset, stretch->size) == 0) continue;
        has_nans |= output->step->kernel != NULL;
        if (has_nans) continue;
        buffer_text(&c->message, "what a copy or a fill writes is not the same");
        return true;
    }
    return false;
}

// Gives KJIT_ERROR_CHECK for a difference, and any other error if it cannot compare.
static kjit_status compare_forms(Comparison *c) {
    TRY(context_settle(c->optimiser->graph->context));
    TRY(read_image(c, c->before));
    TRY(try_form(c, FORM_CAPTURED, c->expected));
    for (FormId id = FORM_IN_ORDER; id < FORM_COUNT; id++) {
        if (!c->optimiser->forms[id].exists) continue;
        buffer_truncate(&c->message, 0);
        buffer_printf(&c->message, "the graph differs from the captured one when it runs %s: ", form_info[id].name);
        kjit_status status = try_form(c, id, c->found);
        if (status == KJIT_ERROR_FAULT)
            return FAIL(KJIT_ERROR_CHECK, "%s%s", buffer_string(&c->message), kjit_error_message());
        TRY(status);
        if (!outputs_differ(c)) continue;
        size_t length = c->message.size;
        TRY(try_form(c, FORM_CAPTURED, c->found));
        if (!outputs_differ(c)) return FAIL(KJIT_ERROR_CHECK, "%s", buffer_string(&c->message));
        return FAIL(KJIT_ERROR_ARGUMENT, "the captured graph differs from itself, so it has a race: %s",
                    buffer_string(&c->message) + (c->message.failed ? 0 : length));
    }
    return KJIT_OK;
}

static kjit_status compare(Comparison *c) {
    TRY(find_outputs(c));
    c->before = malloc(3 * c->image_bytes + 1);
    if (!c->before) return host_memory_failure(3 * c->image_bytes);
    c->expected = c->before + c->image_bytes;
    c->found = c->expected + c->image_bytes;
    return compare_forms(c);
}

kjit_status graph_verify_and_launch(Optimiser *o, kjit_stream *stream) {
    Comparison c = {.optimiser = o, .device = o->graph->context->device, .stream = stream};
    Buffer reason = {0}, warning = {0};
    kjit_status verdict = compare(&c);
    if (verdict != KJIT_OK) buffer_text(&reason, kjit_error_message());
    free(c.before);
    buffer_free(&c.outputs);
    buffer_free(&c.message);
    o->verified_replays += verdict == KJIT_OK;
    o->chosen = verdict == KJIT_OK ? form_preferred(o) : FORM_CAPTURED;
    kjit_status status = verdict == KJIT_ERROR_CHECK ? launch_form(&c, o->chosen) : form_launch(o, o->chosen, stream);
    if (verdict == KJIT_ERROR_CHECK) {
        status = FAIL(status == KJIT_OK ? KJIT_ERROR_CHECK : status, "%s", buffer_string(&reason));
    } else if (verdict != KJIT_OK) {
        o->unverified_replays++;
        snprintf(o->why_unverified, sizeof o->why_unverified, "%s", buffer_string(&reason));
        context_log(o->graph->context, "cannot compare a graph's forms: %s", o->why_unverified);
        diagnostic_add(&warning, KJIT_SEVERITY_WARNING, NO_PLACE,
                       "cannot compare the graph's forms, so it ran as captured: %s", o->why_unverified);
    }
    warnings_take(&warning);
    buffer_free(&reason);
    return status;
}
