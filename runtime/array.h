#ifndef RUNTIME_ARRAY_H
#define RUNTIME_ARRAY_H

#include "runtime/stream.h"

enum { REMEMBERED_STREAMS = 4 };

struct kjit_array {
    atomic_uint references;
    kjit_array *whole; // itself, or the array that it is a slice of, which alone has streams
    uint64_t address;
    const void *memory_owner;
    kjit_type type;
    size_t count;
    kjit_context *context;
    // The streams, other than the default one, that have used it. Past these, or once its address is out, any may have.
    _Atomic(kjit_stream *) streams[REMEMBERED_STREAMS];
    atomic_bool used_anywhere;
};

void array_note_stream(kjit_array *array, kjit_stream *stream);

#endif
