// A file is DIR/<2 hex digits>/<32 hex digits>.kjit. It holds a header, then a payload that only its writer's build
// can read. The header is the same in every release, so that `verify` can check them all.
#include "runtime/cache/folder.h"

#include "base/error.h"
#include "base/file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define MAGIC "kjitcach"
#define SUFFIX ".kjit"
enum { KEY_DIGITS = 32, LARGEST_FILE = 1 << 30, DEFAULT_LIMIT = 1 << 30, SECONDS_BETWEEN_TOUCHES = 600 };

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

kjit_status cache_folder_set_limit(CacheFolder *folder, uint64_t bytes, const char *text) {
    static const char units[] = "KMGT";
    folder->limit = bytes ? bytes : DEFAULT_LIMIT;
    if (bytes || !text) return KJIT_OK;
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    int shift = unit ? 10 * (int)(1 + unit - units) : 0;
    end += unit != NULL;
    if (!isdigit((unsigned char)text[0]) || errno || !number || number > UINT64_MAX >> shift ||
        (*end && strcmp(end, "B") != 0 && strcmp(end, "iB") != 0))
        return FAIL(KJIT_ERROR_ARGUMENT,
                    "KJIT_CACHE_SIZE is '%s'; give a whole number of bytes above zero, or one such as 500M or 2G",
                    text);
    folder->limit = number << shift;
    return KJIT_OK;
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

// A file's time is that of its last use, roughly, so that few hits write.
static bool read_checked(const CacheFolder *folder, Hash key, Buffer *storage, Bytes *payload, bool is_use) {
    char path[PATH_MAX];
    struct stat status;
    Header header;
    path_of(path, folder, key);
    buffer_truncate(storage, 0);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return false;
    bool is_read = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                   file_read_descriptor(descriptor, LARGEST_FILE, storage) == 0;
    if (is_read && is_use && llabs((long long)time(NULL) - status.st_mtime) > SECONDS_BETWEEN_TOUCHES)
        futimens(descriptor, NULL);
    close(descriptor);
    if (!is_read || storage->size < sizeof header) return false;
    memcpy(&header, storage->data, sizeof header);
    *payload = (Bytes){storage->data + sizeof header, storage->size - sizeof header};
    return memcmp(header.magic, MAGIC, sizeof header.magic) == 0 && hash_equal(header.key, key) &&
           hash_equal(header.checksum, hash_bytes(*payload));
}

bool cache_file_read(const CacheFolder *folder, Hash key, Buffer *storage, Bytes *payload) {
    return read_checked(folder, key, storage, payload, true);
}

int cache_file_make_room(const CacheFolder *folder, Hash key, char path[PATH_MAX], mode_t *mode) {
    struct stat status;
    *mode = 0;
    int error = folder_create(folder->path, 0700);
    if (error || stat(folder->path, &status) != 0) return error ? error : errno;
    // Whoever may use the folder may use what is in it.
    *mode = status.st_mode & 0664;
    path_of(path, folder, key);
    char *slash = strrchr(path, '/');
    *slash = '\0';
    error = folder_create(path, status.st_mode & 0775);
    *slash = '/';
    return error;
}

int cache_file_write(const CacheFolder *folder, Hash key, Bytes payload) {
    char path[PATH_MAX];
    mode_t mode;
    int error = cache_file_make_room(folder, key, path, &mode);
    Header header = {.key = key, .checksum = hash_bytes(payload)};
    memcpy(header.magic, MAGIC, sizeof header.magic);
    Buffer content = {0};
    buffer_add(&content, &header, sizeof header);
    buffer_add(&content, payload.data, payload.size);
    if (!error) error = content.failed ? ENOMEM : file_publish(path, buffer_bytes(&content), mode);
    buffer_free(&content);
    return error;
}

size_t cache_file_size(Bytes payload) { return sizeof(Header) + payload.size; }

// It has no header, being unfinished or a precompiled header, which the helper checks when it uses one.
static bool is_bare(const char *name) {
    return starts_with(name + KEY_DIGITS, SUFFIX FILE_TEMPORARY_MARK) ||
           starts_with(name + KEY_DIGITS, SUFFIX CACHE_PRECOMPILED_SUFFIX);
}

bool cache_is_own_name(const char *name) {
    return strspn(name, "0123456789abcdef") == KEY_DIGITS && strlen(name) < CACHE_NAME_SIZE &&
           (is_bare(name) || strcmp(name + KEY_DIGITS, SUFFIX) == 0);
}

bool cache_file_is_damaged(const CacheFolder *folder, const char *name) {
    char half[KEY_DIGITS / 2 + 1] = "";
    Hash key;
    key.high = strtoull(memcpy(half, name, KEY_DIGITS / 2), NULL, 16);
    key.low = strtoull(memcpy(half, name + KEY_DIGITS / 2, KEY_DIGITS / 2), NULL, 16);
    Buffer storage = {0};
    Bytes payload;
    bool is_damaged = !is_bare(name) && !read_checked(folder, key, &storage, &payload, false) && !storage.failed;
    buffer_free(&storage);
    return is_damaged;
}
