#include "runtime/compile/pool.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

// The helper keeps its own deadline. The host's is for one that cannot, such as one that was stopped.
enum { GRACE_MS = 5000 };

static void start_condition(Pool *pool) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&pool->freed, &attributes);
    pthread_condattr_destroy(&attributes);
}

// After a fork, the helpers are the parent's, and so are the threads that used or waited for them.
static void forget_helpers(void *data, bool was_held) {
    (void)was_held;
    Pool *pool = data;
    while (pool->idle_count) close(pool->idle[--pool->idle_count].socket);
    for (unsigned i = 0; i < MAX_WORKERS; i++) {
        if (pool->waited_on[i]) close(pool->waited_on[i]);
        pool->waited_on[i] = 0;
    }
    pool->busy_count = 0;
    start_condition(pool);
}

void pool_start(Pool *pool) {
    *pool = (Pool){.lock = PTHREAD_MUTEX_INITIALIZER};
    start_condition(pool);
    fork_guard_start(&pool->guard, &pool->lock, HELD_BRIEFLY, forget_helpers, pool);
}

void pool_stop(Pool *pool) {
    fork_guard_stop(&pool->guard);
    for (unsigned i = 0; i < pool->idle_count; i++) worker_end(&pool->idle[i], false);
}

void pool_interrupt(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->is_interrupted = true;
    for (unsigned i = 0; i < MAX_WORKERS; i++)
        if (pool->waited_on[i]) shutdown(pool->waited_on[i], SHUT_RDWR);
    pthread_mutex_unlock(&pool->lock);
}

// Replaces one entry of `waited_on`. Returns whether to go on.
static bool note_waiting(Pool *pool, int before, int after) {
    pthread_mutex_lock(&pool->lock);
    int *entry = pool->waited_on;
    while (*entry != before) entry++;
    *entry = after;
    bool goes_on = !pool->is_interrupted;
    pthread_mutex_unlock(&pool->lock);
    return goes_on;
}

static Countdown patience_for(const Request *request) {
    return countdown_start((uint64_t)request->timeout_ms + GRACE_MS);
}

// Takes a place in the pool, and gives the idle helper that had it, if any. A request waits for as
// long as the queue moves.
static kjit_status take_place(Pool *pool, const Request *request, Worker *worker) {
    Countdown patience = patience_for(request);
    pthread_mutex_lock(&pool->lock);
    for (uint64_t seen = pool->finished; pool->busy_count == MAX_WORKERS; seen = pool->finished) {
        if (countdown_has_ended(&patience)) break;
        uint64_t until = clock_nanoseconds() + COUNTDOWN_STEP_MS * 1000000ull;
        struct timespec time = {(time_t)(until / 1000000000), (long)(until % 1000000000)};
        pthread_cond_timedwait(&pool->freed, &pool->lock, &time);
        if (pool->finished != seen) patience = patience_for(request);
    }
    bool has_place = pool->busy_count < MAX_WORKERS;
    pool->busy_count += has_place;
    *worker = has_place && pool->idle_count ? pool->idle[--pool->idle_count] : (Worker){0};
    pthread_mutex_unlock(&pool->lock);
    if (has_place) return KJIT_OK;
    return FAIL_AT(KJIT_ERROR_COMPILE, WHOLE_FILE(request->source.name),
                   "all %d compilers were busy for longer than the limit of %u ms", MAX_WORKERS, request->timeout_ms);
}

static void leave_place(Pool *pool, Worker worker) {
    pthread_mutex_lock(&pool->lock);
    pool->busy_count--;
    pool->finished++;
    if (worker.pid) pool->idle[pool->idle_count++] = worker;
    pthread_cond_signal(&pool->freed);
    pthread_mutex_unlock(&pool->lock);
}

// The lock holds off a fork, whose child would keep the helper's end of the socket open, and so
// hide its death.
static kjit_status start_worker(Pool *pool, Worker *worker, const char *program, const char *nvrtc) {
    pthread_mutex_lock(&pool->lock);
    kjit_status status = worker_start(worker, program, nvrtc);
    pthread_mutex_unlock(&pool->lock);
    return status;
}

// Returns 0 or an errno value.
static int exchange(Pool *pool, int socket, const Request *request, Bytes packed, Buffer *reply) {
    Countdown patience = patience_for(request);
    buffer_truncate(reply, 0);
    int error = note_waiting(pool, 0, socket) ? frame_send(socket, packed, &patience) : ECANCELED;
    if (!error) error = frame_receive(socket, reply, &patience);
    return note_waiting(pool, socket, 0) ? error : ECANCELED;
}

// A helper that was idle may have died or retired since its last reply. Its failure to answer
// is then no verdict on the request, which goes to a fresh one.
static kjit_status converse(Pool *pool, Worker *worker, const char *program, const char *nvrtc, const Request *request,
                            Bytes packed, Buffer *reply) {
    for (;;) {
        bool is_fresh = !worker->pid;
        if (is_fresh) TRY(start_worker(pool, worker, program, nvrtc));
        int error = exchange(pool, worker->socket, request, packed, reply);
        if (!error) {
            worker_note_answer(worker);
            return KJIT_OK;
        }
        Ending ending = worker_end(worker, is_fresh && error == EPIPE);
        if (error == ENOMEM) return FAIL_NO_MEMORY();
        if (error == ETIMEDOUT)
            return FAIL_AT(KJIT_ERROR_COMPILE, WHOLE_FILE(request->source.name),
                           "the compiler did not answer within %u ms", request->timeout_ms);
        if (error != EPIPE) return FAIL(KJIT_ERROR_UNAVAILABLE, "cannot reach the compiler: %s", strerror(error));
        if (is_fresh) return worker_explain(&ending, program);
    }
}

kjit_status pool_ask(Pool *pool, const char *program, const char *nvrtc, const Request *request, Buffer *reply) {
    Buffer packed = {0};
    Worker worker;
    request_pack(request, &packed);
    kjit_status status = packed.failed ? FAIL_NO_MEMORY() : take_place(pool, request, &worker);
    if (status == KJIT_OK) {
        status = converse(pool, &worker, program, nvrtc, request, buffer_bytes(&packed), reply);
        leave_place(pool, worker);
    }
    buffer_free(&packed);
    return status;
}
