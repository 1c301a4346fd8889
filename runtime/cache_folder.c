// A file is DIR/<2 hex digits>/<32 hex digits>.kjit. It holds a header, then a payload that only its writer's build
// can read. The header is the same in every release, so that `verify` can check them all.
#include "runtime/cache_folder.h"

#include "base/error.h"
#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "kjitcach"
#define SUFFIX ".kjit"
enum { KEY_DIGITS = 32, SHARDS = 256, LARGEST_FILE = 1 << 30 };

typedef struct {
    char magic[8];
    Hash key, checksum;
} Header;

void cache_folder_choose(CacheFolder *folder, const char *chosen) {
    const char *xdg = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char here[PATH_MAX];
    int length = 0;
    // A relative folder is fixed now, since the host may change its own later.
    if (chosen && chosen[0] != '/' && getcwd(here, sizeof here))
        length = snprintf(folder->path, sizeof folder->path, "%s/%s", here, chosen);
    else if (chosen)
        length = snprintf(folder->path, sizeof folder->path, "%s", chosen);
    else if (xdg && xdg[0] == '/')
        length = snprintf(folder->path, sizeof folder->path, "%s/kjit", xdg);
    else if (home && home[0] == '/' && access(home, F_OK) == 0)
        length = snprintf(folder->path, sizeof folder->path, "%s/.cache/kjit", home);
    if (!length || length >= (int)sizeof folder->path) folder->path[0] = '\0';
}

const char *cache_folder_objection(const CacheFolder *folder) {
    struct stat status;
    if (!folder->path[0]) return "there is no home folder; set KJIT_CACHE_DIR";
    if (stat(folder->path, &status) == 0 && status.st_mode & S_IWOTH)
        return "any user can write to it, and its entries are code that would be run; use chmod o-w, or choose another "
               "folder";
    return NULL;
}

static void path_of(char path[PATH_MAX], const CacheFolder *folder, Hash key) {
    snprintf(path, PATH_MAX, "%s/%02x/%016" PRIx64 "%016" PRIx64 SUFFIX, folder->path, (unsigned)(key.high >> 56),
             key.high, key.low);
}

bool cache_file_read(const CacheFolder *folder, Hash key, Buffer *storage, Bytes *payload) {
    char path[PATH_MAX];
    Header header;
    path_of(path, folder, key);
    buffer_truncate(storage, 0);
    if (file_read(path, LARGEST_FILE, storage) != 0 || storage->size < sizeof header) return false;
    memcpy(&header, storage->data, sizeof header);
    *payload = (Bytes){storage->data + sizeof header, storage->size - sizeof header};
    return memcmp(header.magic, MAGIC, sizeof header.magic) == 0 && hash_equal(header.key, key) &&
           hash_equal(header.checksum, hash_bytes(*payload));
}

int cache_file_write(const CacheFolder *folder, Hash key, Bytes payload) {
    char path[PATH_MAX];
    struct stat status;
    int error = folder_create(folder->path, 0700);
    if (error || stat(folder->path, &status) != 0) return error ? error : errno;
    // Whoever may use the folder may use what is in it.
    path_of(path, folder, key);
    char *slash = strrchr(path, '/');
    *slash = '\0';
    error = folder_create(path, status.st_mode & 0775);
    *slash = '/';

    Header header = {.key = key, .checksum = hash_bytes(payload)};
    memcpy(header.magic, MAGIC, sizeof header.magic);
    Buffer content = {0};
    buffer_add(&content, &header, sizeof header);
    buffer_add(&content, payload.data, payload.size);
    if (!error) error = content.failed ? ENOMEM : file_publish(path, buffer_bytes(&content), status.st_mode & 0664);
    buffer_free(&content);
    return error;
}

static bool key_of(const char *name, Hash *key, bool *is_temporary) {
    if (strspn(name, "0123456789abcdef") != KEY_DIGITS) return false;
    *is_temporary = starts_with(name + KEY_DIGITS, SUFFIX FILE_TEMPORARY_MARK);
    char half[KEY_DIGITS / 2 + 1] = "";
    key->high = strtoull(memcpy(half, name, KEY_DIGITS / 2), NULL, 16);
    key->low = strtoull(memcpy(half, name + KEY_DIGITS / 2, KEY_DIGITS / 2), NULL, 16);
    return *is_temporary || strcmp(name + KEY_DIGITS, SUFFIX) == 0;
}

static kjit_status inspect_file(const CacheFolder *folder, int shard, const char *name, kjit_cache_action action,
                                kjit_cache_report *report) {
    Hash key;
    bool is_temporary;
    struct stat status;
    if (!key_of(name, &key, &is_temporary) || fstatat(shard, name, &status, 0) != 0 || !S_ISREG(status.st_mode))
        return KJIT_OK;
    Buffer storage = {0};
    Bytes payload;
    bool is_damaged = action == KJIT_CACHE_VERIFY && !is_temporary &&
                      !cache_file_read(folder, key, &storage, &payload) && !storage.failed;
    buffer_free(&storage);
    if (action == KJIT_CACHE_CLEAR || is_damaged) {
        if (unlinkat(shard, name, 0) != 0 && errno != ENOENT)
            return FAIL(KJIT_ERROR_IO, "cannot remove %s from %s: %s", name, folder->path, strerror(errno));
        report->removed++;
    } else {
        report->files++;
        report->bytes += (uint64_t)status.st_size;
    }
    return KJIT_OK;
}

kjit_status cache_folder_inspect(const CacheFolder *folder, kjit_cache_action action, kjit_cache_report *report) {
    kjit_status status = KJIT_OK;
    for (unsigned number = 0; number < SHARDS && folder->path[0] && status == KJIT_OK; number++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%02x", folder->path, number);
        DIR *shard = opendir(path);
        if (!shard && errno != ENOENT && errno != ENOTDIR)
            return FAIL(KJIT_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
        if (!shard) continue;
        int descriptor = dirfd(shard);
        for (const struct dirent *entry; status == KJIT_OK && descriptor >= 0 && (entry = readdir(shard));)
            status = inspect_file(folder, descriptor, entry->d_name, action, report);
        closedir(shard);
        if (action == KJIT_CACHE_CLEAR) rmdir(path);
    }
    return status;
}
