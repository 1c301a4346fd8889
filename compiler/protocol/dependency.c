#include "compiler/protocol/dependency.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// Longer than the tick of any file system's clock.
enum { SECONDS_TO_SETTLE = 3 };

static bool is_one_file(const Dependency *a, const Dependency *b) {
    return a->kind == DEPENDENCY_READ && b->kind == DEPENDENCY_READ && a->identity.inode == b->identity.inode &&
           a->identity.device == b->identity.device;
}

static bool agree(const Dependency *a, const Dependency *b) {
    if (a->kind == DEPENDENCY_READ && b->kind == DEPENDENCY_READ)
        return hash_equal(a->content, b->content) && is_one_file(a, b);
    return (a->kind == DEPENDENCY_ABSENT) == (b->kind == DEPENDENCY_ABSENT);
}

void dependency_record(DependencySet *set, Arena *arena, Dependency seen) {
    uint32_t *index = map_get(&set->indices, bytes_of(seen.path));
    if (!index) {
        index = ARENA_NEW(arena, uint32_t);
        *index = set->list.count;
        map_put(arena, &set->indices, bytes_of(seen.path), index);
        seen.path = arena_string(arena, seen.path);
        LIST_ADD(arena, set->list, seen);
        return;
    }
    Dependency *known = &set->list.items[*index];
    set->has_changed |= !agree(known, &seen);
    seen.path = known->path;
    if (seen.kind == DEPENDENCY_READ) *known = seen;
}

// No program can set a file's time of change, so an edit cannot keep its stamp.
static Hash stamp_of(const struct stat *status) {
    int64_t parts[] = {(int64_t)status->st_dev, (int64_t)status->st_ino, status->st_size,        status->st_mtim.tv_sec,
                       status->st_mtim.tv_nsec, status->st_ctim.tv_sec,  status->st_ctim.tv_nsec};
    return hash_bytes(KEY_OF(parts));
}

// The identity comes from the descriptor, so that it is that of the file whose content is hashed.
static bool read_dependency(Dependency *seen, Buffer *scratch) {
    struct stat status;
    int descriptor = open(seen->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return false;
    buffer_truncate(scratch, 0);
    bool is_read = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                   file_read_descriptor(descriptor, SIZE_MAX, scratch) == 0;
    close(descriptor);
    if (!is_read) return false;
    seen->kind = DEPENDENCY_READ;
    seen->content = hash_bytes(buffer_bytes(scratch));
    seen->identity = (FileIdentity){status.st_dev, status.st_ino};
    if (status.st_ctime + SECONDS_TO_SETTLE < time(NULL)) seen->stamp = stamp_of(&status);
    return true;
}

bool dependency_observe(Dependency *seen, const char *path, bool reads, Buffer *scratch) {
    struct stat status;
    *seen = (Dependency){.path = path, .kind = DEPENDENCY_ABSENT};
    if (stat(path, &status) != 0) return errno == ENOENT || errno == ENOTDIR;
    if (S_ISDIR(status.st_mode)) return true;
    seen->kind = DEPENDENCY_PRESENT;
    // Even opening a pipe or a device may disturb it.
    return !reads || (S_ISREG(status.st_mode) && read_dependency(seen, scratch));
}

bool dependency_observe_stamped(Dependency *seen, Root root, Buffer *scratch) {
    struct stat status;
    bool is_same = strlen(seen->path) > root.length &&
                   fstatat(root.descriptor, seen->path + root.length, &status, 0) == 0 &&
                   hash_equal(stamp_of(&status), seen->stamp);
    if (is_same) {
        seen->kind = DEPENDENCY_READ;
        seen->identity = (FileIdentity){status.st_dev, status.st_ino};
    } else if (!dependency_observe(seen, seen->path, true, scratch)) {
        return false;
    }
    seen->is_installed = true;
    return true;
}

static void pack_state(Buffer *bytes, const Dependency *dependency) {
    pack_string(bytes, dependency->path);
    pack_number(bytes, dependency->kind);
    pack_hash(bytes, dependency->content);
}

void dependencies_pack(Buffer *bytes, DependencyList list) {
    pack_number(bytes, list.count);
    LIST_EACH (dependency, list) {
        pack_state(bytes, dependency);
        pack_number(bytes, dependency->identity.device);
        pack_number(bytes, dependency->identity.inode);
        pack_hash(bytes, dependency->stamp);
        pack_number(bytes, dependency->is_installed);
    }
}

DependencyList dependencies_unpack(Reader *in, Arena *arena) {
    DependencyList list = {0};
    for (uint32_t left = unpack_count(in); left; left--) {
        Dependency dependency = {.path = unpack_string(in)};
        dependency.kind = unpack_below(in, DEPENDENCY_KINDS);
        dependency.content = unpack_hash(in);
        dependency.identity.device = unpack_number(in);
        dependency.identity.inode = unpack_number(in);
        dependency.stamp = unpack_hash(in);
        dependency.is_installed = unpack_number(in);
        LIST_ADD(arena, list, dependency);
    }
    return list;
}

void dependencies_pack_key(Buffer *bytes, DependencyList list) {
    LIST_EACH (dependency, list) {
        pack_state(bytes, dependency);
        // The toolkit's headers have guards, so it does not matter which of them are one file.
        if (dependency->kind != DEPENDENCY_READ || dependency->is_installed) continue;
        const Dependency *first = list.items;
        while (!is_one_file(first, dependency)) first++;
        pack_number(bytes, (uint64_t)(first - list.items));
    }
}
