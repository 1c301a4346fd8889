#ifndef RUNTIME_STREAM_H
#define RUNTIME_STREAM_H

#include "runtime/context.h"

struct kjit_stream {
    atomic_uint references;
    kjit_context *context;
    void *handle;
};

#endif
