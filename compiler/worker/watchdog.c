#include "compiler/worker/watchdog.h"

#include "base/diagnostic.h"
#include "base/file.h"
#include "base/rlimits.h"
#include "compiler/protocol/protocol.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// What comes before NVRTC takes milliseconds, so a source that swamps it is refused well before the deadline. This
// limit is on processor time, which a busy machine does not stretch.
enum { LEAST_OWN_MS = 10000, OWN_SHARE_OF_TIMEOUT = 6 };
enum { STACK_BYTES = 64 << 20, MEMORY_LIMIT_MIB = 3584, RESTART_MIB = 1024, BUSY_POLL_MS = 20, IDLE_POLL_MS = 250 };

static struct {
    pthread_mutex_t lock; // held by whoever replies
    bool is_busy;
    Countdown countdown;
    uint64_t own_deadline; // 0 once NVRTC has started
    const char *name;      // of the source, while it is busy
    unsigned timeout_ms, own_ms;
    Buffer crash_reply, no_memory_reply;
    void (*serve)(void *data);
    void *data;
    atomic_bool finished;
} watch = {.lock = PTHREAD_MUTEX_INITIALIZER};

static uint64_t resident_mib(void) {
    Buffer text = {0};
    char *resident = NULL;
    if (file_read("/proc/self/statm", 256, &text) == 0) (void)strtoull(buffer_string(&text), &resident, 10);
    uint64_t pages = resident ? strtoull(resident, NULL, 10) : 0;
    buffer_free(&text);
    return pages * (uint64_t)sysconf(_SC_PAGESIZE) >> 20;
}

static uint64_t processor_ms(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (uint64_t)used.tv_sec * 1000 + (uint64_t)used.tv_nsec / 1000000;
}

bool watchdog_want_restart(void) { return resident_mib() > RESTART_MIB; }

// What the compile had read is lost with it, so nothing may be cached on its word.
static void pack_failure(Buffer *bytes, kjit_status status, SourcePlace place, const char *message) {
    Buffer diagnostics = {0};
    diagnostic_add(&diagnostics, KJIT_SEVERITY_ERROR, place, "%s", message);
    buffer_truncate(bytes, 0);
    reply_pack(&(Reply){.status = status, .diagnostics = buffer_bytes(&diagnostics), .is_uncacheable = true}, bytes);
    buffer_free(&diagnostics);
}

static void pack_last_words(Buffer *bytes, const char *cause) {
    pack_failure(bytes, KJIT_ERROR_COMPILE, WHOLE_FILE(watch.name), cause);
}

static void pack_no_memory(Buffer *bytes) {
    char message[1024];
    snprintf(message, sizeof message, "the compiler ran out of memory%s", rlimits_note().text);
    pack_failure(bytes, KJIT_ERROR_MEMORY, NO_PLACE, message);
}

// clang, NVRTC and the arenas all abort when an allocation fails, which only errno then shows.
static void on_crash(int signal_number) {
    (void)signal_number;
    // NOLINTBEGIN(bugprone-signal-handler): these only call poll and send
    frame_send(WORKER_SOCKET, buffer_bytes(errno == ENOMEM ? &watch.no_memory_reply : &watch.crash_reply), NULL);
    // NOLINTEND(bugprone-signal-handler)
    _exit(EXIT_FAILURE);
}

void watchdog_begin(const Request *request) {
    pthread_mutex_lock(&watch.lock);
    watch.name = request->source.name;
    pack_last_words(&watch.crash_reply,
                    "the compiler crashed on this source. The usual cause is code or macros that nest many thousands "
                    "of levels deep; if there is none, this is a bug to report");
    pack_no_memory(&watch.no_memory_reply);
    watch.timeout_ms = request->timeout_ms;
    watch.own_ms =
        watch.timeout_ms / OWN_SHARE_OF_TIMEOUT > LEAST_OWN_MS ? watch.timeout_ms / OWN_SHARE_OF_TIMEOUT : LEAST_OWN_MS;
    // A long source has a second more for each 100 kB.
    watch.own_ms += (unsigned)((request->source.text.size + request->ir.size) / 100);
    LIST_EACH (object, request->objects) watch.own_ms += (unsigned)(object->text.size / 100);
    watch.own_deadline = processor_ms() + watch.own_ms;
    watch.countdown = countdown_start(request->timeout_ms);
    watch.is_busy = true;
    pthread_mutex_unlock(&watch.lock);
    errno = 0;
}

void watchdog_enter_nvrtc(void) {
    pthread_mutex_lock(&watch.lock);
    watch.own_deadline = 0;
    pack_last_words(&watch.crash_reply,
                    "NVRTC crashed on the code that kjit gave it. Another version of NVRTC may not; "
                    "13.0 is known to crash on some kernels that have both recursion and barriers");
    pthread_mutex_unlock(&watch.lock);
}

void watchdog_end(void) {
    pthread_mutex_lock(&watch.lock);
    watch.is_busy = false;
    pthread_mutex_unlock(&watch.lock);
}

// Returns whether a compile is running.
static bool enforce_limits(void) {
    char cause[256] = "";
    pthread_mutex_lock(&watch.lock);
    bool is_busy = watch.is_busy;
    if (is_busy && countdown_has_ended(&watch.countdown))
        snprintf(cause, sizeof cause,
                 "compiling took longer than the limit of %u ms; simplify the kernel, or raise the timeout",
                 watch.timeout_ms);
    else if (is_busy && watch.own_deadline && processor_ms() > watch.own_deadline)
        snprintf(cause, sizeof cause,
                 "reading the source took longer than the limit of %u ms; look for macros, templates or includes that "
                 "multiply it, or raise the timeout",
                 watch.own_ms);
    else if (is_busy && resident_mib() > MEMORY_LIMIT_MIB)
        snprintf(cause, sizeof cause,
                 "compiling needed more than the limit of %d MiB; look for macros, inlining or unrolling that multiply "
                 "the code",
                 MEMORY_LIMIT_MIB);
    if (cause[0]) {
        Buffer reply = {0};
        pack_last_words(&reply, cause);
        frame_send(WORKER_SOCKET, buffer_bytes(&reply), NULL);
        _exit(EXIT_FAILURE);
    }
    pthread_mutex_unlock(&watch.lock);
    return is_busy;
}

static void *run_server(void *unused) {
#ifndef __SANITIZE_ADDRESS__
    // The crash may be a full stack, so its handler needs another.
    static char spare_stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
#endif
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        sigaction(fatal[i], &(struct sigaction){.sa_handler = on_crash, .sa_flags = SA_ONSTACK}, NULL);
    watch.serve(watch.data);
    watch.finished = true;
    return unused;
}

int watchdog_supervise(void (*serve)(void *data), void *data) {
    watch.serve = serve;
    watch.data = data;
    pid_t host = getppid();
    pthread_attr_t attributes;
    pthread_t server;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int error = pthread_create(&server, &attributes, run_server, NULL);
    if (error) return error;
    // A child of the host may hold the socket open after the host is gone, so the parent is watched as well.
    while (!watch.finished && getppid() == host) {
        int pause = enforce_limits() ? BUSY_POLL_MS : IDLE_POLL_MS;
        if (poll(&(struct pollfd){WORKER_SOCKET, POLLRDHUP, 0}, 1, pause) > 0) break;
    }
    return 0;
}
