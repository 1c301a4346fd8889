#include "compiler/worker/pool.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/stamp.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// The helper keeps its own deadline. The host's is for one that cannot, such as one that was stopped.
enum { GRACE_MS = 5000, EXIT_NOT_LOADED = 127 };

void pool_start(Pool *pool) {
    *pool = (Pool){.lock = PTHREAD_MUTEX_INITIALIZER, .freed = PTHREAD_COND_INITIALIZER, .owner = getpid()};
}

// Returns its wait status, or 0 in a host that reaps children by itself. A helper exits once its socket closes.
static int dismiss(Worker worker, bool is_stuck) {
    int status = 0;
    // The pid is certainly still the helper's only while it has not been reaped.
    if (is_stuck && waitpid(worker.pid, &status, WNOHANG) == 0) kill(worker.pid, SIGKILL);
    shutdown(worker.socket, SHUT_RDWR);
    close(worker.socket);
    while (waitpid(worker.pid, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

// After a fork, the helpers are the parent's.
static void forget_inherited(Pool *pool) {
    if (pool->owner == getpid()) return;
    for (unsigned i = 0; i < pool->idle_count; i++) close(pool->idle[i].socket);
    pool_start(pool);
}

void pool_stop(Pool *pool) {
    forget_inherited(pool);
    for (unsigned i = 0; i < pool->idle_count; i++) dismiss(pool->idle[i], true);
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

// In a host that closed its standard streams, a new descriptor could take their place.
static int raised(int descriptor) {
    if (descriptor > WORKER_SOCKET) return descriptor;
    int high = fcntl(descriptor, F_DUPFD_CLOEXEC, WORKER_SOCKET + 1);
    close(descriptor);
    return high;
}

static int spawn_with_socket(pid_t *pid, const char *program, const char *nvrtc, int socket) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    int error = posix_spawn_file_actions_adddup2(&actions, socket, WORKER_SOCKET);
    for (int stream = 0; stream < WORKER_SOCKET && !error; stream++)
        error = posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    // Its own process group keeps a Ctrl-C that the host survives from killing it.
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setsigmask(&attributes, &none);
    if (!error)
        error = posix_spawn(pid, program, &actions, &attributes,
                            (char *const[]){(char *)program, (char *)nvrtc, (char *)build_stamp, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static kjit_status spawn(Worker *worker, const char *program, const char *nvrtc) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return FAIL(KJIT_ERROR_UNAVAILABLE, "cannot make a socket for the compiler: %s", strerror(errno));
    worker->socket = raised(ends[0]);
    int theirs = raised(ends[1]);
    int error = worker->socket < 0 || theirs < 0 ? EMFILE : spawn_with_socket(&worker->pid, program, nvrtc, theirs);
    if (theirs >= 0) close(theirs);
    if (!error) return KJIT_OK;
    if (worker->socket >= 0) close(worker->socket);
    return error == ENOMEM ? FAIL_NO_MEMORY()
                           : FAIL(KJIT_ERROR_UNAVAILABLE, "cannot start the compiler %s: %s", program, strerror(error));
}

// Takes a place in the pool, and returns the idle helper that had it, if any.
static Worker take_place(Pool *pool) {
    forget_inherited(pool);
    pthread_mutex_lock(&pool->lock);
    while (pool->busy_count == MAX_WORKERS) pthread_cond_wait(&pool->freed, &pool->lock);
    pool->busy_count++;
    Worker worker = pool->idle_count ? pool->idle[--pool->idle_count] : (Worker){0};
    pthread_mutex_unlock(&pool->lock);
    return worker;
}

static void leave_place(Pool *pool, Worker worker) {
    pthread_mutex_lock(&pool->lock);
    pool->busy_count--;
    if (worker.pid) pool->idle[pool->idle_count++] = worker;
    pthread_cond_signal(&pool->freed);
    pthread_mutex_unlock(&pool->lock);
}

static kjit_status explain_death(int error, int status, const Request *request, const char *program) {
    if (error == ENOMEM) return FAIL_NO_MEMORY();
    if (error == ETIMEDOUT)
        return FAIL(KJIT_ERROR_COMPILE, "%s: error: the compiler did not answer within %u ms\n", request->source.name,
                    request->timeout_ms);
    if (WIFSIGNALED(status))
        return FAIL(KJIT_ERROR_UNAVAILABLE, "the compiler was killed by signal %d; the machine may be short of memory",
                    WTERMSIG(status));
    if (WEXITSTATUS(status) == EXIT_OTHER_BUILD)
        return FAIL(KJIT_ERROR_UNAVAILABLE,
                    "the compiler %s is from another build of kjit; rebuild or reinstall, and link the program again",
                    program);
    if (WEXITSTATUS(status) && WEXITSTATUS(status) != EXIT_NOT_LOADED)
        return FAIL(KJIT_ERROR_INTERNAL, "the compiler %s exited with status %d", program, WEXITSTATUS(status));
    return FAIL(KJIT_ERROR_UNAVAILABLE,
                "the compiler %s did not start. It needs libclang 19 or newer (the package libclang1-19); run it by "
                "hand to see what is missing",
                program);
}

// A helper that was idle may have died or retired since its last reply. Its failure to answer
// is then no verdict on the request, which goes to a fresh one.
static kjit_status converse(Pool *pool, Worker *worker, const char *program, const char *nvrtc, const Request *request,
                            Bytes packed, Buffer *reply) {
    for (;;) {
        bool is_fresh = !worker->pid;
        kjit_status status = is_fresh ? spawn(worker, program, nvrtc) : KJIT_OK;
        if (status != KJIT_OK) {
            *worker = (Worker){0};
            return status;
        }
        buffer_truncate(reply, 0);
        int error = note_waiting(pool, 0, worker->socket) ? frame_send(worker->socket, packed) : ECANCELED;
        if (!error)
            error = frame_receive(worker->socket, reply,
                                  clock_microseconds() + 1000 * ((uint64_t)request->timeout_ms + GRACE_MS));
        if (!note_waiting(pool, worker->socket, 0)) error = ECANCELED;
        if (!error) return KJIT_OK;
        int ending = dismiss(*worker, error != EPIPE);
        *worker = (Worker){0};
        if (is_fresh || error != EPIPE) return explain_death(error, ending, request, program);
    }
}

kjit_status pool_ask(Pool *pool, const char *program, const char *nvrtc, const Request *request, Buffer *reply) {
    Buffer packed = {0};
    request_pack(request, &packed);
    Worker worker = take_place(pool);
    kjit_status status = packed.failed ? FAIL_NO_MEMORY()
                                       : converse(pool, &worker, program, nvrtc, request, buffer_bytes(&packed), reply);
    leave_place(pool, worker);
    buffer_free(&packed);
    return status;
}
