#include "compiler/protocol/protocol.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

void reply_pack(const Reply *reply, Buffer *bytes) {
    pack_number(bytes, reply->status);
    pack_bytes(bytes, reply->diagnostics);
    pack_bytes(bytes, reply->artifact);
    dependencies_pack(bytes, reply->dependencies);
    pack_number(bytes, reply->is_uncacheable);
    pack_number(bytes, reply->nvrtc_microseconds);
    pack_number(bytes, (uint64_t)reply->nvrtc_version);
    pack_string(bytes, reply->clang_version);
}

bool reply_unpack(Reply *reply, Arena *arena, Bytes bytes) {
    Reader in = reader_of(bytes);
    *reply = (Reply){.status = (kjit_status)unpack_number(&in)};
    reply->diagnostics = unpack_bytes(&in);
    reply->artifact = unpack_bytes(&in);
    reply->dependencies = dependencies_unpack(&in, arena);
    reply->is_uncacheable = unpack_number(&in);
    reply->nvrtc_microseconds = unpack_number(&in);
    reply->nvrtc_version = (int)unpack_number(&in);
    reply->clang_version = unpack_string(&in);
    return !in.failed;
}

// Returns false if the time is up. What has arrived by then still counts.
static bool wait_until_ready(int socket, short event, Countdown *countdown) {
    for (bool has_ended = false; !has_ended;) {
        has_ended = countdown && countdown_has_ended(countdown);
        int longest_ms = !countdown ? -1 : has_ended ? 0 : COUNTDOWN_STEP_MS;
        if (poll(&(struct pollfd){socket, event, 0}, 1, longest_ms) > 0) return true;
    }
    return false;
}

static int send_all(int socket, const char *bytes, size_t size, Countdown *countdown) {
    for (size_t done = 0; done < size;) {
        if (!wait_until_ready(socket, POLLOUT, countdown)) return ETIMEDOUT;
        // A plain write to a dead helper would raise SIGPIPE in the host.
        ssize_t sent = send(socket, bytes + done, size - done, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent < 0 && errno != EINTR && errno != EAGAIN) return errno == ECONNRESET ? EPIPE : errno;
        if (sent > 0) done += (size_t)sent;
    }
    return 0;
}

int frame_send(int socket, Bytes payload, Countdown *countdown) {
    uint64_t size = payload.size;
    int error = send_all(socket, (const char *)&size, sizeof size, countdown);
    return error ? error : send_all(socket, payload.data, payload.size, countdown);
}

static int receive_all(int socket, char *bytes, size_t size, Countdown *countdown) {
    for (size_t done = 0; done < size;) {
        if (!wait_until_ready(socket, POLLIN, countdown)) return ETIMEDOUT;
        ssize_t got = recv(socket, bytes + done, size - done, MSG_DONTWAIT);
        if (got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN)) return EPIPE;
        if (got > 0) done += (size_t)got;
    }
    return 0;
}

int frame_receive(int socket, Buffer *payload, Countdown *countdown) {
    uint64_t size;
    int error = receive_all(socket, (char *)&size, sizeof size, countdown);
    if (error) return error;
    char *room = buffer_extend(payload, size);
    return room ? receive_all(socket, room, size, countdown) : ENOMEM;
}
