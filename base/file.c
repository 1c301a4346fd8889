#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

int file_read_descriptor(int descriptor, size_t limit, Buffer *content) {
    size_t start = content->size;
    for (size_t step = 32768;; step += content->size - start > step ? step : 0) {
        size_t before = content->size;
        char *room = buffer_extend(content, step);
        if (!room) return ENOMEM;
        ssize_t got = read(descriptor, room, step);
        buffer_truncate(content, before + (got > 0 ? (size_t)got : 0));
        if (got == 0) return 0;
        if (got < 0 && errno != EINTR) return errno;
        if (content->size - start > limit) return EFBIG;
    }
}

int file_read(const char *path, size_t limit, Buffer *content) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return errno;
    int error = file_read_descriptor(descriptor, limit, content);
    close(descriptor);
    return error;
}

// A write past the file size limit, or to a pipe with no reader, also raises a signal in the thread
// that made it. That would end the host, so it is blocked meanwhile, and then taken.
typedef struct {
    sigset_t mask, pending;
} SignalState;

static void block_write_signals(SignalState *before) {
    sigset_t raised;
    sigemptyset(&raised);
    sigaddset(&raised, SIGXFSZ);
    sigaddset(&raised, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &raised, &before->mask);
    sigpending(&before->pending);
}

static void restore_signals(const SignalState *before, int error) {
    int number = error == EFBIG ? SIGXFSZ : error == EPIPE ? SIGPIPE : 0;
    // One that was pending already is the host's.
    if (number && !sigismember(&before->pending, number)) {
        sigset_t raised;
        sigemptyset(&raised);
        sigaddset(&raised, number);
        sigtimedwait(&raised, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &before->mask, NULL);
}

int file_write_descriptor(int descriptor, Bytes content) {
    SignalState before;
    int error = 0;
    block_write_signals(&before);
    for (size_t done = 0; done < content.size && !error;) {
        ssize_t wrote = write(descriptor, content.data + done, content.size - done);
        if (wrote < 0 && errno != EINTR) error = errno;
        if (wrote > 0) done += (size_t)wrote;
    }
    restore_signals(&before, error);
    return error;
}

int file_resize(int descriptor, off_t size) {
    SignalState before;
    block_write_signals(&before);
    int error = ftruncate(descriptor, size) == 0 ? 0 : errno;
    restore_signals(&before, error);
    return error;
}

int file_publish(const char *path, Bytes content, mode_t mode) {
    // A pid would not be unique among the hosts that share a network folder.
    uint64_t unique[2];
    if (getrandom(unique, sizeof unique, 0) != (ssize_t)sizeof unique) return EIO;
    char temporary[PATH_MAX];
    int length = snprintf(temporary, sizeof temporary, "%s" FILE_TEMPORARY_MARK "%016" PRIx64 "%016" PRIx64, path,
                          unique[0], unique[1]);
    if (length >= (int)sizeof temporary) return ENAMETOOLONG;
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0) return errno;
    int error = file_write_descriptor(descriptor, content);
    if (close(descriptor) && !error) error = errno;
    if (!error && rename(temporary, path)) error = errno;
    if (error) unlink(temporary);
    return error;
}

int folder_create(const char *path, mode_t mode) {
    if (mkdir(path, mode) == 0 || errno == EEXIST) return 0;
    const char *slash = strrchr(path, '/');
    if (errno != ENOENT || !slash || slash == path) return errno;
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
    int error = folder_create(parent, mode);
    if (error) return error;
    return mkdir(path, mode) == 0 || errno == EEXIST ? 0 : errno;
}

bool file_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
