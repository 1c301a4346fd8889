#ifndef RUNTIME_MEMORY_BUFFER_H
#define RUNTIME_MEMORY_BUFFER_H

#include "runtime/streams/stream.h"

enum { REMEMBERED_STREAMS = 4 };

struct kjit_buffer {
    atomic_uint references;
    kjit_buffer_info info;
    uint64_t address;    // that kernels use
    uint64_t host_shift; // from there to where the host has wrapped memory
    uint64_t allocation; // zero if it is empty or someone else's
    Placement placement;
    kjit_pool *pool;
    bool is_borrowed;
    bool is_kept_by_owner; // until its work is done, so that a free need not wait
    void (*release)(void *owner);
    void *owner;
    // The streams, other than the default one, that have used it. Past these, or once its address is out, any may have.
    _Atomic(kjit_stream *) streams[REMEMBERED_STREAMS];
    atomic_bool used_anywhere;
    Deferred deferred;
};

// The program's pointer to one of the buffer's addresses.
static inline void *buffer_pointer(const kjit_buffer *buffer, uint64_t address) {
    return (void *)(uintptr_t)(address + buffer->host_shift);
}

// Memory that its owner says is on the context's GPU. The driver is not asked.
kjit_status buffer_on_trust(kjit_buffer **buffer, kjit_context *context, uint64_t address, size_t bytes);

void buffer_note_stream(kjit_buffer *buffer, kjit_stream *stream);
// Waits for the work on those streams. A device's own blocking operations wait for the default one.
kjit_status buffer_settle(kjit_buffer *buffer);
// The same wait, before a free. Returns false if the work may still run.
bool buffer_finish_work(kjit_buffer *buffer);
// Waits for all its work, and treats its address as known to others from now on.
kjit_status buffer_hand_out(kjit_buffer *buffer);

#endif
