#include "runtime/compile/process.h"

#include "base/countdown.h"
#include "base/error.h"
#include "base/rlimits.h"
#include "base/stamp.h"
#include "compiler/protocol/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_WAIT_MS = 2000, EXIT_POLL_MICROSECONDS = 200 };

// In a host that closed its standard streams, a new descriptor could take their place.
static int raised(int descriptor) {
    if (descriptor < 0 || descriptor > WORKER_SOCKET) return descriptor;
    int high = fcntl(descriptor, F_DUPFD_CLOEXEC, WORKER_SOCKET + 1);
    close(descriptor);
    return high;
}

static void close_if_open(int descriptor) {
    if (descriptor > 0) close(descriptor);
}

static int spawn(pid_t *pid, char *const *arguments, int socket, int complaints) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    int error = posix_spawn_file_actions_adddup2(&actions, socket, WORKER_SOCKET);
    if (!error) error = posix_spawn_file_actions_adddup2(&actions, complaints, STDERR_FILENO);
    for (int stream = 0; stream < STDERR_FILENO && !error; stream++)
        error = posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    // Its own process group keeps a Ctrl-C that the host survives from killing it.
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setsigmask(&attributes, &none);
    if (!error) error = posix_spawn(pid, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

kjit_status worker_start(Worker *worker, const char *program, const char *nvrtc) {
    char *const arguments[] = {(char *)program, (char *)nvrtc, (char *)build_stamp, NULL};
    int sockets[2] = {-1, -1}, complaints[2] = {-1, -1};
    int error = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0 ||
        pipe2(complaints, O_CLOEXEC | O_NONBLOCK) != 0)
        error = errno;
    for (int end = 0; end < 2; end++) {
        sockets[end] = raised(sockets[end]);
        complaints[end] = raised(complaints[end]);
        if (!error && (sockets[end] < 0 || complaints[end] < 0)) error = EMFILE;
    }
    pid_t pid = 0;
    if (!error) error = spawn(&pid, arguments, sockets[1], complaints[1]);
    close_if_open(sockets[1]);
    close_if_open(complaints[1]);
    if (!error) {
        *worker = (Worker){pid, sockets[0], complaints[0]};
        return KJIT_OK;
    }
    close_if_open(sockets[0]);
    close_if_open(complaints[0]);
    if (error == ENOMEM) return FAIL_NO_MEMORY();
    return FAIL(KJIT_ERROR_UNAVAILABLE, "cannot start the compiler %s: %s%s", program, strerror(error),
                error == EAGAIN ? "; the limit on processes may have been reached (ulimit -u)" : "");
}

void worker_note_answer(Worker *worker) {
    close_if_open(worker->complaints);
    worker->complaints = 0;
}

// Returns whether it is gone, as it also is if the host reaps its children by itself.
static bool reap(pid_t pid, int *status, unsigned longest_wait_ms) {
    Countdown countdown = countdown_start(longest_wait_ms);
    while (waitpid(pid, status, WNOHANG) == 0) {
        if (countdown_has_ended(&countdown)) return false;
        usleep(EXIT_POLL_MICROSECONDS);
    }
    return true;
}

Ending worker_end(Worker *worker, bool has_hung_up) {
    Ending ending = {0};
    // The pid is certainly still the helper's only while it has not been reaped.
    if (!reap(worker->pid, &ending.status, has_hung_up ? EXIT_WAIT_MS : 0)) {
        kill(worker->pid, SIGKILL);
        // Even this may not end one that a debugger holds, or that hangs on a file server.
        reap(worker->pid, NULL, EXIT_WAIT_MS);
    }
    close(worker->socket);
    if (worker->complaints && read(worker->complaints, ending.complaint, sizeof ending.complaint - 1) > 0)
        ending.complaint[strcspn(ending.complaint, "\n")] = '\0';
    close_if_open(worker->complaints);
    *worker = (Worker){0};
    return ending;
}

kjit_status worker_explain(const Ending *ending, const char *program) {
    LimitsNote limits = rlimits_note();
    if (WIFSIGNALED(ending->status)) {
        int number = WTERMSIG(ending->status);
        const char *cause = limits.text[0] || number != SIGKILL ? limits.text : "; the machine may be short of memory";
        return FAIL(KJIT_ERROR_UNAVAILABLE, "the compiler was killed by signal %d (%s)%s", number, strsignal(number),
                    cause);
    }
    if (WEXITSTATUS(ending->status) == EXIT_OTHER_BUILD)
        return FAIL(KJIT_ERROR_UNAVAILABLE,
                    "the compiler %s is from another build of kjit; rebuild or reinstall, and link the program again",
                    program);
    if (strstr(ending->complaint, "No such file"))
        return FAIL(KJIT_ERROR_UNAVAILABLE,
                    "the compiler did not start: %s. It needs libclang-cpp 19 (the package libclang-cpp19)",
                    ending->complaint);
    if (ending->complaint[0])
        return FAIL(KJIT_ERROR_UNAVAILABLE, "the compiler did not start: %s%s", ending->complaint, limits.text);
    if (WEXITSTATUS(ending->status))
        return FAIL(KJIT_ERROR_INTERNAL, "the compiler %s exited with status %d%s", program,
                    WEXITSTATUS(ending->status), limits.text);
    return FAIL(KJIT_ERROR_UNAVAILABLE, "the compiler %s hung up without an answer%s", program, limits.text);
}
