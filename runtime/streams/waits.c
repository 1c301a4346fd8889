// An event is recorded on a stream only when something must wait for it, so a launch pays nothing.
#include "runtime/streams/waits.h"

#include "base/error.h"

// In the child of a fork, the streams are the parent's and the lock may be held for good.
static bool has_queues(const kjit_context *context) { return device_captures(context->device) && !cuda_is_forked; }

// The caller of these two holds the context's lock, which keeps kjit from beginning a capture meanwhile.
static bool is_captured(kjit_stream *stream) {
    Device *device = stream->context->device;
    return stream->capture || (stream->is_shared && device->operations->stream_is_captured(device, stream->handle));
}

// The program may begin and end a capture of a shared stream at any moment, and the driver can crash if an event is
// recorded on it just then. Asking first does not help, so such a stream is left alone.
static void *mark(kjit_stream *stream) {
    Device *device = stream->context->device;
    return stream->is_shared || stream->capture ? NULL : device->operations->stream_mark(device, stream->handle);
}

static void *lock_and_mark(kjit_stream *stream) {
    pthread_mutex_lock(&stream->context->lock);
    void *event = mark(stream);
    pthread_mutex_unlock(&stream->context->lock);
    return event;
}

// Frees the event, which may be NULL. Returns whether it was reached.
static bool reach(Device *device, void *event, bool waits) {
    bool is_reached = true;
    if (!event) return false;
    kjit_status status = device->operations->event_query(device, event, waits ? NULL : &is_reached);
    device->operations->event_free(device, event);
    return status == KJIT_OK && is_reached;
}

bool stream_is_captured(kjit_stream *stream) {
    if (!has_queues(stream->context)) return false;
    pthread_mutex_lock(&stream->context->lock);
    bool found = is_captured(stream);
    pthread_mutex_unlock(&stream->context->lock);
    return found;
}

bool any_stream_is_captured(kjit_context *context) {
    bool found = false;
    if (!has_queues(context)) return false;
    pthread_mutex_lock(&context->lock);
    for (kjit_stream *stream = context->streams; stream && !found; stream = stream->next) found = is_captured(stream);
    pthread_mutex_unlock(&context->lock);
    return found;
}

kjit_status stream_settle(kjit_stream *stream) {
    kjit_context *context = stream->context;
    if (has_queues(context) && reach(context->device, lock_and_mark(stream), true)) return KJIT_OK;
    return context_settle(context);
}

// Marks the newest stream that is older than `*serial`, and gives its serial. Returns false if there is none.
static bool mark_next(kjit_context *context, uint64_t *serial, void **event) {
    pthread_mutex_lock(&context->lock);
    kjit_stream *stream = context->streams;
    while (stream && stream->serial >= *serial) stream = stream->next;
    if (stream) {
        *serial = stream->serial;
        *event = mark(stream);
    }
    pthread_mutex_unlock(&context->lock);
    return stream;
}

// The lock is not held while waiting, so streams may come and go.
void streams_settle(kjit_context *context) {
    uint64_t serial = UINT64_MAX;
    void *event;
    while (has_queues(context) && mark_next(context, &serial, &event)) reach(context->device, event, true);
}

// The device's own wait covers the streams too, but it holds up the launches of other threads for as long as it lasts.
kjit_status context_settle(kjit_context *context) {
    streams_settle(context);
    return context->device->operations->synchronize(context->device);
}

bool stream_lead(kjit_stream *stream, kjit_context *context, void *waiter) {
    Device *device = context->device, *own = stream ? stream->context->device : device;
    if (!has_queues(context) || !device_captures(own)) return false;
    void *event = stream ? lock_and_mark(stream) : device->operations->stream_mark(device, NULL);
    if (!event) return false;
    kjit_status status = device->operations->event_follow(device, event, waiter);
    own->operations->event_free(own, event);
    return status == KJIT_OK;
}

// The caller holds the lock. With no stream, it asks of the default one.
static bool allows_loading(kjit_context *context, kjit_stream *stream, const kjit_stream *callers) {
    Device *device = context->device;
    atomic_bool *may_be_waiting = stream ? &stream->may_be_waiting : &context->default_may_be_waiting;
    if (stream && is_captured(stream)) return false;
    if (!atomic_exchange(may_be_waiting, false)) return true;
    void *event =
        !stream || stream == callers ? device->operations->stream_mark(device, stream_handle(stream)) : mark(stream);
    if (reach(device, event, false)) return true;
    *may_be_waiting = true;
    return false;
}

bool streams_allow_loading(kjit_context *context, const kjit_stream *callers) {
    if (!has_queues(context)) return true;
    pthread_mutex_lock(&context->lock);
    bool allow = allows_loading(context, NULL, callers);
    for (kjit_stream *stream = context->streams; stream && allow; stream = stream->next)
        allow = allows_loading(context, stream, callers);
    pthread_mutex_unlock(&context->lock);
    return allow;
}

kjit_status kjit_synchronize(kjit_context *context) {
    REQUIRE(context);
    if (!context->device) return KJIT_OK;
    kjit_status status = context_settle(context);
    deferred_retry();
    return status;
}
