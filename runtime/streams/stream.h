#ifndef RUNTIME_STREAMS_STREAM_H
#define RUNTIME_STREAMS_STREAM_H

#include "runtime/context.h"
#include "runtime/streams/deferred.h"

struct kjit_stream {
    atomic_uint references;
    kjit_context *context;
    void *handle;
    bool is_adopted;
    _Atomic(kjit_graph *) capture; // that it records into
    atomic_bool may_be_waiting;    // a kernel that may wait has been queued since it was last seen idle
    atomic_bool is_shared;         // the program can capture it without kjit's knowing
    Deferred deferred;

    // Its context's lock guards these.
    kjit_stream *next; // in the context's list, which has the newest first
    uint64_t serial;
};

static inline void *stream_handle(const kjit_stream *stream) { return stream ? stream->handle : NULL; }
void stream_share(kjit_stream *stream);

// A stream must be on the device that its work is for. NULL always is.
kjit_status stream_check(const kjit_stream *stream, const Device *device);
// Says that the stream has been given a kernel that may wait.
static inline void stream_note_waiting(kjit_stream *stream, kjit_context *context) {
    atomic_store_explicit(stream ? &stream->may_be_waiting : &context->default_may_be_waiting, true,
                          memory_order_release);
}
static inline kjit_graph *stream_capture(const kjit_stream *stream) {
    return stream ? atomic_load_explicit(&stream->capture, memory_order_acquire) : NULL;
}

#endif
