#include "runtime/stream.h"

#include "base/error.h"

#include <stdlib.h>

kjit_status kjit_stream_new(kjit_stream **stream, kjit_context *context) {
    REQUIRE(stream);
    *stream = NULL;
    REQUIRE(context);
    TRY(context_require_device(context));
    kjit_stream *made = calloc(1, sizeof *made);
    kjit_status status =
        made ? context->device->operations->stream_new(context->device, &made->handle) : FAIL_NO_MEMORY();
    if (status != KJIT_OK) {
        free(made);
        return status;
    }
    made->references = 1;
    made->context = context;
    retain(&context->references);
    *stream = made;
    return KJIT_OK;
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
    device->operations->stream_free(device, stream->handle);
    kjit_close(stream->context);
    free(stream);
}
