// The length of the file "usage" is an estimate of the cache's size in blocks. Writers append to it, which needs no
// lock, and only one that finds it too long reads the folders. Losing the file, or some appends, just moves that
// moment.
#include "runtime/cache/upkeep.h"

#include "base/error.h"
#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define USAGE_FILE "%s/kjit-usage"
enum { SHARDS = 256, BLOCK = 4096 };

typedef struct {
    struct timespec used;
    uint64_t bytes;
    unsigned shard;
    char name[CACHE_NAME_SIZE];
} Found;

typedef kjit_status Visit(void *data, const CacheFolder *folder, const Found *file);

static kjit_status visit_files(const CacheFolder *folder, Visit *visit, void *data) {
    kjit_status status = KJIT_OK;
    for (unsigned number = 0; number < SHARDS && folder->path[0] && status == KJIT_OK; number++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%02x", folder->path, number);
        DIR *shard = opendir(path);
        if (!shard && errno != ENOENT && errno != ENOTDIR && errno != ESTALE)
            return FAIL(KJIT_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
        if (!shard) continue;
        int descriptor = dirfd(shard);
        for (const struct dirent *entry; status == KJIT_OK && descriptor >= 0 && (entry = readdir(shard));) {
            struct stat file;
            if (!cache_is_own_name(entry->d_name) || fstatat(descriptor, entry->d_name, &file, 0) != 0 ||
                !S_ISREG(file.st_mode))
                continue;
            Found found = {file.st_mtim, (uint64_t)file.st_size, number, ""};
            stpcpy(found.name, entry->d_name);
            status = visit(data, folder, &found);
        }
        closedir(shard);
    }
    return status;
}

static bool remove_file(const CacheFolder *folder, const Found *file) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%02x/%s", folder->path, file->shard, file->name);
    return unlink(path) == 0 || errno == ENOENT || errno == ESTALE;
}

static uint64_t blocks_of(uint64_t bytes) { return (bytes + BLOCK - 1) / BLOCK; }

static kjit_status collect(void *files, const CacheFolder *folder, const Found *file) {
    (void)folder;
    buffer_add(files, file, sizeof *file);
    return KJIT_OK;
}

static bool is_later(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

static int by_use(const void *first, const void *second) {
    struct timespec a = ((const Found *)first)->used, b = ((const Found *)second)->used;
    return is_later(a, b) - is_later(b, a);
}

// A time that is still to come says nothing of when a file was used, so such files go first. The
// present is read off the usage file, since a file server's clock may not be this machine's.
static void demote_future_files(Found *files, size_t count, int usage) {
    struct stat now;
    if (futimens(usage, NULL) != 0 || fstat(usage, &now) != 0) return;
    for (size_t i = 0; i < count; i++)
        if (is_later(files[i].used, now.st_mtim)) files[i].used = (struct timespec){0};
}

// It frees an eighth more than it must, so that the next sweep is far off. Returns the blocks that remain.
static uint64_t sweep(const CacheFolder *folder, int usage) {
    Buffer list = {0};
    visit_files(folder, collect, &list);
    Found *files = (Found *)list.data;
    size_t count = list.failed ? 0 : list.size / sizeof *files;
    uint64_t blocks = list.failed ? folder->limit / BLOCK : 0,
             wanted = folder->limit / BLOCK - folder->limit / BLOCK / 8;
    for (size_t i = 0; i < count; i++) blocks += blocks_of(files[i].bytes);
    demote_future_files(files, count, usage);
    if (count) qsort(files, count, sizeof *files, by_use);
    // What cannot be removed is not counted either, or every write would sweep.
    for (size_t i = 0; i < count && blocks > wanted; blocks -= blocks_of(files[i++].bytes))
        remove_file(folder, &files[i]);
    buffer_free(&list);
    return blocks;
}

static uint64_t length_of(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 ? (uint64_t)status.st_size : 0;
}

void cache_note_growth(const CacheFolder *folder, size_t bytes) {
    static const char marks[256];
    char path[PATH_MAX];
    struct stat status;
    snprintf(path, sizeof path, USAGE_FILE, folder->path);
    int usage = stat(folder->path, &status) == 0
                    ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW, status.st_mode & 0664)
                    : -1;
    if (usage < 0) return;
    bool is_unknown = !length_of(usage);
    for (uint64_t left = blocks_of(bytes), step; left; left -= step) {
        step = left < sizeof marks ? left : sizeof marks;
        // Under a file size limit, the count may stop short of the cache's own limit.
        is_unknown |= file_write_descriptor(usage, (Bytes){marks, step}) != 0;
    }
    uint64_t before = length_of(usage);
    if ((is_unknown || before > folder->limit / BLOCK) &&
        (flock(usage, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)) {
        uint64_t remaining = sweep(folder, usage), after = length_of(usage);
        if (file_resize(usage, (off_t)(remaining + (after > before ? after - before : 0))) != 0) unlink(path);
        flock(usage, LOCK_UN);
    }
    close(usage);
}

typedef struct {
    kjit_cache_action action;
    kjit_cache_report *report;
} Inspection;

static kjit_status inspect_file(void *data, const CacheFolder *folder, const Found *file) {
    const Inspection *inspection = data;
    if (inspection->action == KJIT_CACHE_CLEAR ||
        (inspection->action == KJIT_CACHE_VERIFY && cache_file_is_damaged(folder, file->name))) {
        if (!remove_file(folder, file))
            return FAIL(KJIT_ERROR_IO, "cannot remove %s from %s: %s", file->name, folder->path, strerror(errno));
        inspection->report->removed++;
    } else {
        inspection->report->files++;
        inspection->report->bytes += file->bytes;
    }
    return KJIT_OK;
}

kjit_status cache_folder_inspect(const CacheFolder *folder, kjit_cache_action action, kjit_cache_report *report) {
    TRY(visit_files(folder, inspect_file, &(Inspection){action, report}));
    if (action != KJIT_CACHE_CLEAR || !folder->path[0]) return KJIT_OK;
    char path[PATH_MAX];
    for (unsigned number = 0; number < SHARDS; number++)
        snprintf(path, sizeof path, "%s/%02x", folder->path, number), rmdir(path);
    snprintf(path, sizeof path, USAGE_FILE, folder->path);
    unlink(path);
    return KJIT_OK;
}
