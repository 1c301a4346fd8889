#include "runtime/streams/stream.h"

#include "base/error.h"
#include "runtime/streams/waits.h"

#include <stdlib.h>

ON_EVERY_LAUNCH kjit_status stream_check(const kjit_stream *stream, const Device *device) {
    return stream && stream->context->device->memory_owner != device->memory_owner
               ? FAIL(KJIT_ERROR_ARGUMENT, "the stream is on another device")
               : KJIT_OK;
}

static kjit_status make_stream(kjit_stream **stream, kjit_context *context, bool is_adopted, void *handle) {
    static _Atomic(uint64_t) serials;
    TRY(context_require_device(context));
    kjit_stream *made = malloc(sizeof *made);
    if (!made) return FAIL_NO_MEMORY();
    *made = (kjit_stream){
        .references = 1, .context = context, .handle = handle, .is_adopted = is_adopted, .is_shared = is_adopted};
    kjit_status status = is_adopted ? KJIT_OK : context->device->operations->stream_new(context->device, &made->handle);
    if (status != KJIT_OK) {
        free(made);
        return status;
    }
    retain(&context->references);
    pthread_mutex_lock(&context->lock);
    made->serial = ++serials;
    made->next = context->streams;
    context->streams = made;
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

// The lock lets a wait that is just recording an event on it finish that first.
void stream_share(kjit_stream *stream) {
    if (stream->is_shared) return;
    pthread_mutex_lock(&stream->context->lock);
    stream->is_shared = true;
    pthread_mutex_unlock(&stream->context->lock);
}

void *kjit_stream_handle(const kjit_stream *stream) {
    if (stream) stream_share((kjit_stream *)stream);
    return stream_handle(stream);
}

// A stream is part of its capture until that ends.
static bool try_free(void *object) {
    kjit_stream *stream = object;
    if (!stream->is_adopted && stream_is_captured(stream)) return false;
    Device *device = stream->context->device;
    pthread_mutex_lock(&stream->context->lock);
    kjit_stream **link = &stream->context->streams;
    while (*link != stream) link = &(*link)->next;
    *link = stream->next;
    pthread_mutex_unlock(&stream->context->lock);
    if (!stream->is_adopted) device->operations->stream_free(device, stream->handle);
    kjit_close(stream->context);
    free(stream);
    return true;
}

void kjit_stream_free(kjit_stream *stream) {
    if (stream && release(&stream->references)) free_or_defer(&stream->deferred, try_free, stream);
}
