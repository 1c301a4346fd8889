#include "runtime/stream.h"

#include "base/error.h"

#include <stdlib.h>

ON_EVERY_LAUNCH kjit_status stream_check(const kjit_stream *stream, const Device *device) {
    return stream && stream->context->device->memory_owner != device->memory_owner
               ? FAIL(KJIT_ERROR_ARGUMENT, "the stream is on another device")
               : KJIT_OK;
}

static kjit_status make_stream(kjit_stream **stream, kjit_context *context, bool is_adopted, void *handle) {
    TRY(context_require_device(context));
    kjit_stream *made = calloc(1, sizeof *made);
    if (!made) return FAIL_NO_MEMORY();
    made->is_adopted = is_adopted, made->handle = handle;
    kjit_status status = is_adopted ? KJIT_OK : context->device->operations->stream_new(context->device, &made->handle);
    if (status != KJIT_OK) {
        free(made);
        return status;
    }
    made->references = 1;
    made->context = context;
    retain(&context->references);
    pthread_mutex_lock(&context->lock);
    made->next = context->streams, context->streams = made;
    pthread_mutex_unlock(&context->lock);
    *stream = made;
    return KJIT_OK;
}

kjit_status kjit_stream_new(kjit_stream **stream, kjit_context *context) {
    REQUIRE(stream);
    *stream = NULL;
    REQUIRE(context);
    return make_stream(stream, context, false, NULL);
}

kjit_status kjit_stream_adopt(kjit_stream **stream, kjit_context *context, void *handle) {
    REQUIRE(stream);
    *stream = NULL;
    REQUIRE(context);
    return make_stream(stream, context, true, handle);
}

kjit_status kjit_stream_synchronize(kjit_stream *stream) {
    if (!stream)
        return FAIL(KJIT_ERROR_ARGUMENT, "the default stream belongs to no context; wait for it with kjit_synchronize");
    Device *device = stream->context->device;
    return device->operations->stream_wait(device, stream->handle);
}

void *kjit_stream_handle(const kjit_stream *stream) { return stream ? stream->handle : NULL; }

void kjit_stream_free(kjit_stream *stream) {
    if (!stream || !release(&stream->references)) return;
    Device *device = stream->context->device;
    pthread_mutex_lock(&stream->context->lock);
    kjit_stream **link = &stream->context->streams;
    while (*link != stream) link = &(*link)->next;
    *link = stream->next;
    pthread_mutex_unlock(&stream->context->lock);
    if (!stream->is_adopted) device->operations->stream_free(device, stream->handle);
    kjit_close(stream->context);
    free(stream);
}

static bool allows_loading(Device *device, void *handle, atomic_bool *may_be_waiting) {
    bool was_waiting = atomic_exchange(may_be_waiting, false);
    StreamState state = device->operations->stream_state(device, handle);
    if (was_waiting && state != STREAM_IDLE) *may_be_waiting = true;
    return state == STREAM_IDLE || (state == STREAM_BUSY && !was_waiting);
}

bool streams_allow_loading(kjit_context *context) {
    bool allow = allows_loading(context->device, NULL, &context->default_may_be_waiting);
    pthread_mutex_lock(&context->lock);
    for (kjit_stream *stream = context->streams; stream && allow; stream = stream->next)
        allow = allows_loading(context->device, stream->handle, &stream->may_be_waiting);
    pthread_mutex_unlock(&context->lock);
    return allow;
}
