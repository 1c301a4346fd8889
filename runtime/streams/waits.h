// Finds out about the work on streams that the caller did not name, and which another thread may be capturing.
#ifndef RUNTIME_STREAMS_WAITS_H
#define RUNTIME_STREAMS_WAITS_H

#include "runtime/streams/stream.h"

// By kjit or by the program. Always false on a device whose work runs as it is queued.
bool stream_is_captured(kjit_stream *stream);
bool any_stream_is_captured(kjit_context *context);

// Waits for the work that is queued on the stream or, if that cannot be told apart, on the whole device.
kjit_status stream_settle(kjit_stream *stream);
// Waits for each of the context's streams that is neither shared nor being captured.
void streams_settle(kjit_context *context);
// Waits for all the work that is queued on the device.
kjit_status context_settle(kjit_context *context);

// Makes `waiter`, a handle of the context's device, follow `stream`, which may be NULL. Returns whether it could.
bool stream_lead(kjit_stream *stream, kjit_context *context, void *waiter);

// Loading code waits for the whole device, so it could hang behind a kernel that waits for what the host does next.
// `callers` is the stream that the caller is about to launch on.
bool streams_allow_loading(kjit_context *context, const kjit_stream *callers);

#endif
