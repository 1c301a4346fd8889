#include "runtime/launch/graph/optimiser.h"

#include "base/error.h"
#include "runtime/streams/waits.h"

#include <stdio.h>
#include <stdlib.h>

enum { HOT = 3, MOST_DROPPED_PLANS = 8, FIRST_DRIVER_TO_OVERLAP = 12030 };

static void leave_as_captured(Optimiser *o, const char *reason);

// A thread that the child of a fork lacks may have left the plan half made.
static void forget_plan(void *data, bool was_held) {
    Optimiser *o = data;
    if (!was_held) return;
    o->plan = NULL;
    o->topology = (Topology){0};
    o->race = (Race){0};
    memset(o->forms + FORM_IN_ORDER, 0, sizeof o->forms - sizeof *o->forms);
    leave_as_captured(o, "the process forked while it was in use");
}

kjit_status optimiser_new(kjit_graph *graph) {
    Optimiser *o = graph->optimiser = calloc(1, sizeof *o);
    if (!o) return FAIL_NO_MEMORY();
    o->graph = graph;
    pthread_mutex_init(&o->lock, NULL);
    fork_guard_start(&o->guard, &o->lock, HELD_LONG, forget_plan, o);
    return KJIT_OK;
}

void graph_lock(kjit_graph *graph) { pthread_mutex_lock(&graph->optimiser->lock); }
void graph_unlock(kjit_graph *graph) { pthread_mutex_unlock(&graph->optimiser->lock); }

static void drop_plan(Optimiser *o) {
    race_end(o);
    for (FormId id = FORM_IN_ORDER; id < FORM_COUNT; id++) form_drop(o, id);
    for (FormId id = FORM_CAPTURED; id < FORM_COUNT; id++) o->forms[id].ms = 0;
    plan_free(o->plan);
    o->plan = NULL;
    o->forms[FORM_CAPTURED].exists = true;
    o->chosen = FORM_CAPTURED;
    o->stage = STAGE_NEW;
}

static void leave_as_captured(Optimiser *o, const char *reason) {
    snprintf(o->why_left, sizeof o->why_left, "%s", reason);
    drop_plan(o);
    o->stage = STAGE_SETTLED;
}

// The most demanding of its kernels' modes.
static kjit_specialize mode_of(const Optimiser *o) {
    static const int demand[] = {[KJIT_SPECIALIZE_AUTO] = 1, [KJIT_SPECIALIZE_EAGER] = 2, [KJIT_SPECIALIZE_VERIFY] = 3};
    kjit_specialize mode = KJIT_SPECIALIZE_OFF;
    for (const Step *step = o->graph->first; step; step = step->next) {
        const Specialiser *specialiser = step->kernel ? step->kernel->specialiser : NULL;
        if (specialiser && demand[specialiser->mode] > demand[mode]) mode = specialiser->mode;
    }
    return mode;
}

kjit_status optimiser_start(Optimiser *o) {
    const kjit_graph *graph = o->graph;
    for (Step *step = graph->first; step; step = step->next)
        if (step->kernel) step->number = o->launch_count++;
    o->launches = (Step **)calloc(o->launch_count + 1, sizeof(Step *));
    if (!o->launches) return FAIL_NO_MEMORY();
    for (Step *step = graph->first; step; step = step->next)
        if (step->kernel) o->launches[step->number] = step;
    o->forms[FORM_CAPTURED] = (Form){.exists = true, .handle = graph->handle};
    o->mode = mode_of(o);
    if (o->mode == KJIT_SPECIALIZE_OFF)
        leave_as_captured(o, "specialising is off, or none of its kernels gets variants");
    else if (o->mode == KJIT_SPECIALIZE_AUTO && !graph->handle)
        leave_as_captured(o, "the CPU device optimises graphs only in the modes eager and verify");
    else if (graph->may_wait)
        leave_as_captured(o, "one of its kernels polls memory, and so may count on what runs beside it");
    return KJIT_OK;
}

void optimiser_free(Optimiser *o) {
    if (!o) return;
    drop_plan(o);
    Device *device = o->graph->context->device;
    if (o->latest_end) device->operations->event_free(device, o->latest_end);
    topology_free(&o->topology);
    fork_guard_stop(&o->guard);
    free((void *)o->launches);
    free(o);
}

// Overlap is kept only where it is timed, or checked.
static bool may_overlap(const Optimiser *o) {
    const kjit_device_info *device = &o->graph->context->device->info;
    return o->graph->handle && o->mode != KJIT_SPECIALIZE_EAGER && device->arch >= FIRST_ARCH_TO_OVERLAP &&
           device->driver_version >= FIRST_DRIVER_TO_OVERLAP;
}

static kjit_status make_plan(Optimiser *o, Plan **plan) {
    if (!o->topology.nodes) TRY(topology_read(&o->topology, o->graph));
    return plan_new(plan, &o->topology, o->dropped_plans >= MOST_DROPPED_PLANS);
}

static kjit_status choose_and_build(Optimiser *o, bool waits) {
    ChoiceStatus status;
    while ((status = plan_choose(o->plan, may_overlap(o), waits)) == CHOICES_NEED_REGROUPING)
        TRY(plan_arrange(o->plan));
    if (status == CHOICES_PENDING) return KJIT_OK;
    TRY(forms_build(o, may_overlap(o)));
    o->chosen = form_preferred(o);
    o->stage = o->mode == KJIT_SPECIALIZE_AUTO ? STAGE_TIMING : STAGE_SETTLED;
    return KJIT_OK;
}

static kjit_status go_on(Optimiser *o, const kjit_stream *stream, bool waits) {
    if (o->stage == STAGE_NEW) {
        TRY(make_plan(o, &o->plan));
        o->stage = STAGE_SURVEYING;
    }
    if (o->stage == STAGE_SURVEYING && plan_survey(o->plan, waits)) {
        TRY(plan_arrange(o->plan));
        o->stage = STAGE_COMPILING;
    }
    if (o->stage != STAGE_COMPILING || !(waits || plan_has_news(o->plan))) return KJIT_OK;
    return streams_allow_loading(o->graph->context, stream) ? choose_and_build(o, waits) : KJIT_OK;
}

static bool still_serves(const Optimiser *o, const Plan *fresh) {
    return plans_agree(o->plan, fresh) && (o->stage == STAGE_COMPILING || choices_suit(fresh, o->plan->choices));
}

// After updates, the forms stay if a plan that is made afresh comes to the same.
static void review_plan(Optimiser *o) {
    Plan *fresh = NULL;
    o->is_stale = false;
    if (!o->plan) return;
    bool is_arranged = o->stage > STAGE_SURVEYING && make_plan(o, &fresh) == KJIT_OK &&
                       plan_survey(fresh, o->mode != KJIT_SPECIALIZE_AUTO) && plan_arrange(fresh) == KJIT_OK;
    if (is_arranged && still_serves(o, fresh)) {
        memcpy(o->plan->tasks, fresh->tasks, o->topology.count * sizeof(Task));
    } else {
        o->dropped_plans += is_arranged;
        drop_plan(o);
    }
    plan_free(fresh);
}

// A graph that cannot be improved still runs.
static void advance(Optimiser *o, const kjit_stream *stream, bool waits) {
    if (go_on(o, stream, waits) != KJIT_OK) leave_as_captured(o, kjit_error_message());
}

void optimiser_prepare(Optimiser *o) {
    if (o->is_stale) review_plan(o);
    advance(o, NULL, true);
}

kjit_status optimiser_launch(Optimiser *o, kjit_stream *stream) {
    Device *device = o->graph->context->device;
    bool is_auto = o->mode == KJIT_SPECIALIZE_AUTO, verifies = o->mode == KJIT_SPECIALIZE_VERIFY;
    int saved;
    if (o->is_stale) review_plan(o);
    bool is_due = ++o->replays >= HOT || !is_auto || o->stage != STAGE_NEW;
    // If a capture is in the way, the launch is refused.
    if ((o->stage == STAGE_SETTLED && !verifies) || !is_due ||
        !device->operations->aside_begin(device, stream_handle(stream), &saved))
        return form_launch(o, o->chosen, stream);
    advance(o, stream, !is_auto);
    kjit_status status = verifies                   ? graph_verify_and_launch(o, stream)
                         : o->stage == STAGE_TIMING ? race_launch(o, stream)
                                                    : form_launch(o, o->chosen, stream);
    device->operations->aside_end(device, saved);
    return status;
}
