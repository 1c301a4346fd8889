#include "runtime/cache/precompiled.h"

#include "compiler/protocol/preamble.h"
#include "runtime/cache/upkeep.h"

#include <string.h>
#include <sys/stat.h>

// CUB's takes 200 MB, and would push everything else out of a small cache.
enum { LEAST_CACHE_BYTES = 512 << 20 };

// NVRTC takes one only with the options that made it, and from the same folders.
static bool key_of(const kjit_context *context, Arena *arena, const Request *request, Hash *key) {
    Request shared = *request;
    Buffer preamble = {0};
    const char *slash = strrchr(request->source.name, '/');
    const char *folder = arena_copy(arena, request->source.name, slash ? (size_t)(slash - request->source.name) : 0);
    preamble_pack(request->source.text.data, &preamble);
    pack_string(&preamble, request->directory);
    shared.source = (NamedText){folder, buffer_bytes(&preamble)};
    shared.goal = GOAL_LOAD;
    shared.kernels = (StringList){0};
    shared.is_instance = shared.spelled_instances = false;
    bool has_key = !preamble.failed && cache_key(context, &shared, key);
    buffer_free(&preamble);
    return has_key;
}

Precompiled precompiled_place(const kjit_context *context, Arena *arena, const Request *request) {
    char entry[PATH_MAX];
    struct stat status;
    mode_t mode;
    Hash key;
    if (context->cache->limit < LEAST_CACHE_BYTES || !preamble_size(request->source.text.data) ||
        !key_of(context, arena, request, &key) || cache_file_make_room(context->cache, key, entry, &mode) != 0)
        return (Precompiled){0};
    const char *path = arena_printf(arena, "%s" CACHE_PRECOMPILED_SUFFIX, entry);
    return (Precompiled){path, stat(path, &status) == 0 ? status.st_ino : 0};
}

void precompiled_count(const kjit_context *context, Precompiled place) {
    struct stat status;
    if (place.path && stat(place.path, &status) == 0 && status.st_ino != place.inode)
        cache_note_growth(context->cache, (size_t)status.st_size);
}
