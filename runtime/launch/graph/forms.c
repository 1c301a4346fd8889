// Builds a plan's forms on the device, keeps their arguments up to date, and launches them.
#include "base/error.h"
#include "runtime/launch/graph/optimiser.h"
#include "runtime/streams/waits.h"

#include <stdlib.h>

const FormInfo form_info[FORM_COUNT] = {
    [FORM_CAPTURED] = {"as captured", IN_ORDER, OVERLAP_NONE},
    [FORM_IN_ORDER] = {"in order", IN_ORDER, OVERLAP_NONE},
    [FORM_SIDE_BY_SIDE] = {"side by side", SIDE_BY_SIDE, OVERLAP_NONE},
    [FORM_OVERLAPPED_LATE] = {"side by side and overlapped late", SIDE_BY_SIDE, OVERLAP_LATE},
    [FORM_OVERLAPPED_EARLY] = {"side by side and overlapped early", SIDE_BY_SIDE, OVERLAP_EARLY},
    [FORM_OVERLAPPED_IN_ORDER] = {"in order and overlapped early", IN_ORDER, OVERLAP_EARLY},
};

static Variant *variant_in(const Plan *plan, FormId id, uint32_t group) {
    return chosen_variant(plan, group, form_info[id].overlap);
}

bool edge_overlaps(const Plan *plan, FormId id, const Edge *edge) {
    Edges edges = edges_of(plan, id);
    const Variant *variant = variant_in(plan, id, edge->to);
    bool has_sibling = (edge > edges.items && edge[-1].to == edge->to) ||
                       (edge + 1 < edges.items + edges.count && edge[1].to == edge->to);
    return variant && variant->assumptions.overlap && !has_sibling && !first_task(plan, edge->from)->why_ordered;
}

// A group's launch as the device takes it.
typedef struct {
    Arguments arguments;
    Launch as_written, launch;
    void *entry;
} Call;

static kjit_status call_for(Call *call, const Plan *plan, FormId id, uint32_t group) {
    const Variant *variant = variant_in(plan, id, group);
    TRY(group_plan(&call->as_written, &call->arguments, plan, &plan->groups[group]));
    call->launch = variant_reshape(variant, &call->as_written);
    call->entry = variant ? variant->kernel->entry : first_task(plan, group)->step->kernel->entry;
    return KJIT_OK;
}

static kjit_status remove_replaced_nodes(Device *device, const Plan *plan, Form *form) {
    for (uint32_t i = 0; i < plan->topology->count; i++) {
        void *node;
        TRY(device->operations->graph_find(device, form->handle, plan->topology->nodes[i].handle, &node));
        if (plan->tasks[i].why_kept)
            form->nodes[plan->tasks[i].group] = node;
        else
            TRY(device->operations->graph_remove(device, node));
    }
    return KJIT_OK;
}

static kjit_status build_on_device(Optimiser *o, FormId id) {
    Device *device = o->graph->context->device;
    const DeviceOperations *operations = device->operations;
    const Plan *plan = o->plan;
    Form *form = &o->forms[id];
    form->nodes = (void **)calloc(plan->group_count + 1, sizeof(void *));
    if (!form->nodes) return FAIL_NO_MEMORY();
    TRY(operations->graph_copy(device, o->graph->handle, &form->handle));
    TRY(remove_replaced_nodes(device, plan, form));
    for (uint32_t group = 0; group < plan->group_count; group++) {
        Call call;
        if (first_task(plan, group)->why_kept) continue;
        TRY(call_for(&call, plan, id, group));
        TRY(operations->graph_add_launch(device, form->handle, call.entry, &call.launch, &form->nodes[group]));
    }
    LIST_EACH (edge, edges_of(plan, id)) {
        if (first_task(plan, edge->from)->why_kept && first_task(plan, edge->to)->why_kept) continue;
        TRY(operations->graph_add_edge(device, form->handle, form->nodes[edge->from], form->nodes[edge->to],
                                       edge_overlaps(plan, id, edge)));
    }
    return operations->graph_finish(device, form->handle);
}

// Of groups that could run side by side, the later goes first, so that a missing edge would show.
static kjit_status choose_turns(const Plan *plan, FormId id, Form *form) {
    form->turns = calloc(2 * (size_t)plan->group_count + 1, sizeof *form->turns);
    if (!form->turns) return FAIL_NO_MEMORY();
    uint32_t *levels = form->turns + plan->group_count, *next = form->turns;
    uint32_t deepest = edges_levels(edges_of(plan, id), levels);
    for (uint32_t level = 0; level <= deepest; level++)
        for (uint32_t group = plan->group_count; group--;)
            if (levels[group] == level) *next++ = group;
    return KJIT_OK;
}

static bool are_alike(const Plan *plan, FormId a, FormId b) {
    for (uint32_t group = 0; group < plan->group_count; group++)
        if (variant_in(plan, a, group) != variant_in(plan, b, group)) return false;
    return edges_equal(edges_of(plan, a), edges_of(plan, b));
}

static bool is_worth_building(const Optimiser *o, FormId id, bool overlaps) {
    bool has_overlap = false;
    if (form_info[id].overlap && !overlaps) return false;
    for (FormId earlier = FORM_IN_ORDER; earlier < id; earlier++)
        if (o->forms[earlier].exists && are_alike(o->plan, earlier, id)) return false;
    LIST_EACH (edge, edges_of(o->plan, id)) has_overlap |= edge_overlaps(o->plan, id, edge);
    return has_overlap || !form_info[id].overlap;
}

kjit_status forms_build(Optimiser *o, bool overlaps) {
    for (FormId id = FORM_IN_ORDER; id < FORM_COUNT; id++) {
        if (!is_worth_building(o, id, overlaps)) continue;
        kjit_status status = o->graph->handle ? build_on_device(o, id) : choose_turns(o->plan, id, &o->forms[id]);
        o->forms[id].exists = status == KJIT_OK;
        if (status == KJIT_OK) continue;
        if (!form_info[id].overlap) return status;
        context_log(o->graph->context, "a graph cannot run %s: %s", form_info[id].name, kjit_error_message());
        form_drop(o, id);
    }
    return KJIT_OK;
}

void form_drop(Optimiser *o, FormId id) {
    Device *device = o->graph->context->device;
    Form *form = &o->forms[id];
    form->exists = false;
    if (id == FORM_CAPTURED) return;
    if (form->handle) device->operations->graph_free(device, form->handle);
    free((void *)form->nodes);
    free(form->turns);
    *form = (Form){.ms = form->ms};
    if (o->latest_form == id) o->latest_form = FORM_COUNT;
}

FormId form_preferred(const Optimiser *o) {
    return o->forms[FORM_SIDE_BY_SIDE].exists ? FORM_SIDE_BY_SIDE : FORM_IN_ORDER;
}

// An updated launch gets the general kernel, whichever variant it was captured with.
static kjit_status update_captured(const Optimiser *o, const Form *form) {
    Device *device = o->graph->context->device;
    for (uint32_t i = 0; i < o->launch_count; i++) {
        const Step *step = o->launches[i];
        Launch launch;
        Arguments arguments;
        if (step->version <= form->version) continue;
        TRY(step_plan(&launch, &arguments, step));
        TRY(device->operations->graph_set_launch(device, form->handle, step->node, step->kernel->entry, &launch));
    }
    return KJIT_OK;
}

static bool is_outdated(const Plan *plan, uint32_t group, const Form *form) {
    if (!first_task(plan, group)->step) return false;
    EACH_TASK_OF (task, plan, &plan->groups[group])
        if (task->step->version > form->version) return true;
    return false;
}

static kjit_status update_planned(const Optimiser *o, FormId id) {
    Device *device = o->graph->context->device;
    const Form *form = &o->forms[id];
    for (uint32_t group = 0; group < o->plan->group_count; group++) {
        Call call;
        if (!is_outdated(o->plan, group, form)) continue;
        TRY(call_for(&call, o->plan, id, group));
        TRY(device->operations->graph_set_launch(device, form->handle, form->nodes[group], call.entry, &call.launch));
    }
    return KJIT_OK;
}

static kjit_status run_in_turn(const Optimiser *o, FormId id) {
    Device *device = o->graph->context->device;
    if (id == FORM_CAPTURED) {
        for (const Step *step = o->graph->first; step; step = step->next) TRY(step_run(step, device));
        return KJIT_OK;
    }
    for (uint32_t turn = 0; turn < o->plan->group_count; turn++) {
        uint32_t group = o->forms[id].turns[turn];
        Call call;
        if (first_task(o->plan, group)->why_kept) {
            TRY(step_run(first_task(o->plan, group)->step, device));
            continue;
        }
        TRY(call_for(&call, o->plan, id, group));
        TRY(device->operations->launch(device, call.entry, &call.launch));
    }
    return KJIT_OK;
}

// The driver keeps the launches of one graph in order, even on two streams, but takes each form for another graph.
static kjit_status follow_latest_launch(const Optimiser *o, kjit_stream *stream) {
    Device *device = o->graph->context->device;
    return o->is_end_recorded ? device->operations->event_follow(device, o->latest_end, stream_handle(stream))
                              : context_settle(o->graph->context);
}

// Only a graph's first update can change its form without warning.
static void record_end(Optimiser *o, kjit_stream *stream) {
    Device *device = o->graph->context->device;
    bool may_change_form = o->stage != STAGE_SETTLED || o->version;
    o->is_end_recorded = may_change_form &&
                         (o->latest_end || device->operations->event_new(device, false, &o->latest_end) == KJIT_OK) &&
                         device->operations->event_record(device, o->latest_end, stream_handle(stream)) == KJIT_OK;
}

static kjit_status queue_form(const Optimiser *o, FormId id, kjit_stream *stream) {
    Device *device = o->graph->context->device;
    void *handle = o->forms[id].handle;
    Timing *timing = timing_begin(o->account, stream_handle(stream));
    kjit_status status =
        handle ? device->operations->graph_launch(device, handle, stream_handle(stream)) : run_in_turn(o, id);
    timing_end(timing, stream_handle(stream), status);
    return status;
}

kjit_status form_launch(Optimiser *o, FormId id, kjit_stream *stream) {
    Form *form = &o->forms[id];
    uint64_t serial = stream ? stream->serial : 0;
    if (!form->handle) return queue_form(o, id, stream);
    if (form->version != o->version) TRY(id == FORM_CAPTURED ? update_captured(o, form) : update_planned(o, id));
    form->version = o->version;
    if (id != o->latest_form && serial != o->latest_stream && o->has_run) TRY(follow_latest_launch(o, stream));
    TRY(queue_form(o, id, stream));
    record_end(o, stream);
    o->latest_form = id;
    o->latest_stream = serial;
    o->has_run = true;
    return KJIT_OK;
}
