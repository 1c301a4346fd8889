// A claim is a lock on an empty file. The kernel drops it when its holder dies, so none is ever left behind.
#include "runtime/cache/claim.h"

#include "base/clock.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 4000 };

static bool wait_for_lock(int descriptor, const atomic_bool *is_interrupted, unsigned longest_wait_ms) {
    uint64_t deadline = clock_microseconds() + 1000 * (uint64_t)longest_wait_ms;
    while (flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK || clock_microseconds() > deadline || *is_interrupted) return false;
        usleep(POLL_MICROSECONDS);
    }
    return true;
}

void cache_claim(CacheClaim *claim, const CacheFolder *folder, Hash key, unsigned longest_wait_ms,
                 const atomic_bool *is_interrupted) {
    mode_t mode;
    struct stat locked, named;
    if (cache_file_make_room(folder, key, claim->path, &mode) != 0) return;
    stpcpy(strchr(claim->path, '\0'), FILE_TEMPORARY_MARK "claim");
    claim->descriptor = open(claim->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, mode);
    if (claim->descriptor < 0) return;
    // A holder that finishes removes the file, which lets all who waited go at once. One that died leaves it to the
    // next.
    claim->is_held = wait_for_lock(claim->descriptor, is_interrupted, longest_wait_ms) &&
                     fstat(claim->descriptor, &locked) == 0 && stat(claim->path, &named) == 0 &&
                     locked.st_ino == named.st_ino;
    if (claim->is_held) return;
    flock(claim->descriptor, LOCK_UN);
    close(claim->descriptor);
}

void cache_claim_release(CacheClaim *claim) {
    if (!claim->is_held) return;
    claim->is_held = false;
    unlink(claim->path);
    // Closing would not be enough if the host has forked since.
    flock(claim->descriptor, LOCK_UN);
    close(claim->descriptor);
}
