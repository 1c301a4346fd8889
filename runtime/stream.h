#ifndef RUNTIME_STREAM_H
#define RUNTIME_STREAM_H

#include "runtime/context.h"

struct kjit_stream {
    atomic_uint references;
    kjit_context *context;
    void *handle;
    atomic_bool may_be_waiting; // a kernel that may wait has been queued since it was last seen idle
    kjit_stream *next;          // in its context's list
};

// Loading code waits for the whole device, so it could hang behind a kernel that waits for what the host does next.
bool streams_allow_loading(kjit_context *context);

#endif
