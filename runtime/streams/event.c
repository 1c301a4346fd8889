// Events, and the waits between streams that are made of them.
#include "base/error.h"
#include "runtime/streams/capture.h"
#include "runtime/streams/waits.h"

#include <stdlib.h>

struct kjit_event {
    kjit_context *context;
    void *handle;
    atomic_bool is_recorded, is_in_programs_capture;
    _Atomic(uint64_t) capture; // the serial of the one that it was last recorded in
};

kjit_status kjit_event_new(kjit_event **event, kjit_context *context) {
    REQUIRE(event);
    *event = NULL;
    REQUIRE(context);
    TRY(context_require_device(context));
    kjit_event *made = calloc(1, sizeof *made);
    kjit_status status =
        made ? context->device->operations->event_new(context->device, true, &made->handle) : FAIL_NO_MEMORY();
    if (status != KJIT_OK) {
        free(made);
        return status;
    }
    made->context = context;
    retain(&context->references);
    *event = made;
    return KJIT_OK;
}

void kjit_event_free(kjit_event *event) {
    if (!event) return;
    event->context->device->operations->event_free(event->context->device, event->handle);
    kjit_close(event->context);
    free(event);
}

kjit_status kjit_event_record(kjit_event *event, kjit_stream *stream) {
    REQUIRE(event);
    Device *device = event->context->device;
    TRY(stream_check(stream, device));
    TRY(device->operations->event_record(device, event->handle, stream_handle(stream)));
    event->is_recorded = true;
    event->capture = graph_serial(stream_capture(stream));
    event->is_in_programs_capture = stream && stream->is_shared && !event->capture && stream_is_captured(stream);
    return KJIT_OK;
}

// A stream may wait for an event of another GPU's.
kjit_status kjit_stream_wait_event(kjit_stream *stream, kjit_event *event) {
    REQUIRE(event);
    Device *own = event->context->device, *device = stream ? stream->context->device : own;
    if (device->info.kind != own->info.kind)
        return FAIL(KJIT_ERROR_ARGUMENT, "a GPU and the CPU device cannot wait for each other");
    if (event->capture) TRY(graph_draw_in(stream, event->context, event->capture));
    if (stream && event->is_in_programs_capture) stream_share(stream);
    return device->operations->event_follow(device, event->handle, stream_handle(stream));
}

kjit_status kjit_event_synchronize(kjit_event *event) {
    REQUIRE(event);
    return event->context->device->operations->event_query(event->context->device, event->handle, NULL);
}

kjit_status kjit_event_is_reached(bool *is_reached, kjit_event *event) {
    REQUIRE(is_reached);
    REQUIRE(event);
    return event->context->device->operations->event_query(event->context->device, event->handle, is_reached);
}

kjit_status kjit_event_elapsed(double *ms, kjit_event *start, kjit_event *end) {
    REQUIRE(ms);
    REQUIRE(start);
    REQUIRE(end);
    Device *device = end->context->device;
    if (!start->is_recorded || !end->is_recorded)
        return FAIL(KJIT_ERROR_ARGUMENT, "the %s event has not been recorded", start->is_recorded ? "end" : "start");
    if (start->context->device->memory_owner != device->memory_owner)
        return FAIL(KJIT_ERROR_ARGUMENT, "the two events are on different devices");
    TRY(kjit_event_synchronize(start));
    TRY(kjit_event_synchronize(end));
    return device->operations->event_elapsed(device, start->handle, end->handle, ms);
}

// An event may be freed as soon as the waits on it are queued.
static kjit_status make_wait(kjit_stream *const *waiters, size_t count, kjit_stream *awaited) {
    const kjit_stream *any = awaited;
    for (size_t i = 0; i < count && !any; i++) any = waiters[i];
    if (!any || !count) return KJIT_OK;
    Device *device = any->context->device;
    kjit_event event = {.context = any->context};
    TRY(device->operations->event_new(device, false, &event.handle));
    kjit_status status = kjit_event_record(&event, awaited);
    for (size_t i = 0; i < count && status == KJIT_OK; i++)
        if (waiters[i] != awaited) status = kjit_stream_wait_event(waiters[i], &event);
    device->operations->event_free(device, event.handle);
    return status;
}

kjit_status kjit_stream_join(kjit_stream *stream, kjit_stream *const *others, size_t count) {
    if (count) REQUIRE(others);
    for (size_t i = 0; i < count; i++) TRY(make_wait(&stream, 1, others[i]));
    return KJIT_OK;
}

kjit_status kjit_stream_fork(kjit_stream *stream, kjit_stream *const *others, size_t count) {
    if (count) REQUIRE(others);
    return make_wait(others, count, stream);
}
