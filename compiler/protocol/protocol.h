// What the library and the helper process say to each other: a request, then a reply, each as one frame.
#ifndef COMPILER_PROTOCOL_PROTOCOL_H
#define COMPILER_PROTOCOL_PROTOCOL_H

#include "base/arena.h"
#include "base/countdown.h"
#include "compiler/protocol/dependency.h"
#include "kjit.h"

enum { WORKER_SOCKET = 3, DEFAULT_TIMEOUT_MS = 60000, EXIT_OTHER_BUILD = 3 };

typedef struct {
    kjit_status status;
    Bytes diagnostics; // of a failure, as a list of base/diagnostic.h
    Bytes artifact;
    DependencyList dependencies;
    bool is_uncacheable;
    uint64_t nvrtc_microseconds;
    int nvrtc_version;
    const char *clang_version;
} Reply;

void reply_pack(const Reply *reply, Buffer *bytes);
// The reply points into `bytes`.
bool reply_unpack(Reply *reply, Arena *arena, Bytes bytes);

// Both return 0 or an errno value, with EPIPE for a peer that is gone, and ETIMEDOUT once the
// countdown has ended. With none, they wait for ever.
int frame_send(int socket, Bytes payload, Countdown *countdown);
int frame_receive(int socket, Buffer *payload, Countdown *countdown);

#endif
