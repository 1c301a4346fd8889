// Times a graph's forms on the replays that the program makes anyway. Nothing waits for the results.
#include "runtime/launch/graph/optimiser.h"

// A later form asks more of the driver, so it must be this much faster.
#define MARGIN 1.005f

void race_end(Optimiser *o) {
    Device *device = o->graph->context->device;
    for (unsigned i = 0; i < 2 * FORM_TURNS; i++)
        if (o->race.events[i / 2][i % 2]) device->operations->event_free(device, o->race.events[i / 2][i % 2]);
    o->race = (Race){0};
}

// The least of the times counts, since whatever disturbs a replay makes it slower.
static bool read_results(Optimiser *o) {
    Device *device = o->graph->context->device;
    for (Race *race = &o->race; race->read < FORM_TURNS; race->read++) {
        void **events = race->events[race->read];
        double ms;
        if (!events[1] || device->operations->event_elapsed(device, events[0], events[1], &ms) != KJIT_OK) continue;
        if (ms < 0) return false;
        float *least = &o->forms[race->read % FORM_COUNT].ms;
        if (*least == 0 || ms < *least) *least = (float)ms;
    }
    return true;
}

static void conclude(Optimiser *o) {
    o->chosen = FORM_CAPTURED;
    for (FormId id = FORM_IN_ORDER; id < FORM_COUNT; id++)
        if (o->forms[id].ms > 0 && o->forms[id].ms * MARGIN < o->forms[o->chosen].ms) o->chosen = id;
    for (FormId id = FORM_CAPTURED; id < FORM_COUNT; id++)
        if (id != o->chosen) form_drop(o, id);
    race_end(o);
    o->stage = STAGE_SETTLED;
}

kjit_status race_launch(Optimiser *o, kjit_stream *stream) {
    Device *device = o->graph->context->device;
    const DeviceOperations *operations = device->operations;
    Race *race = &o->race;
    while (race->launched < FORM_TURNS && !o->forms[race->launched % FORM_COUNT].exists) race->launched++;
    if (race->launched == FORM_TURNS) {
        if (read_results(o)) conclude(o);
        return form_launch(o, o->chosen, stream);
    }
    FormId id = race->launched % FORM_COUNT;
    void **events = race->events[race->launched++];
    bool is_timed = operations->event_new(device, true, &events[0]) == KJIT_OK &&
                    operations->event_record(device, events[0], stream_handle(stream)) == KJIT_OK;
    kjit_status status = form_launch(o, id, stream);
    if (is_timed && status == KJIT_OK && operations->event_new(device, true, &events[1]) == KJIT_OK)
        operations->event_record(device, events[1], stream_handle(stream));
    return status;
}
