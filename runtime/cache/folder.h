// The cache's files: each is named by a key, checksummed, and published by rename.
#ifndef RUNTIME_CACHE_FOLDER_H
#define RUNTIME_CACHE_FOLDER_H

#include "base/hash.h"
#include "kjit.h"

#include <limits.h>
#include <sys/types.h>

enum { CACHE_NAME_SIZE = 80 };
// It follows the name that an entry with the same key would have.
#define CACHE_PRECOMPILED_SUFFIX ".pch"

typedef struct CacheFolder {
    char path[PATH_MAX - 128]; // "" if there is no place for one
    uint64_t limit;
} CacheFolder;

// `chosen` may be NULL. Creates nothing.
void cache_folder_choose(CacheFolder *folder, const char *chosen);
// From `bytes`, or else from `text`, which may be NULL.
kjit_status cache_folder_set_limit(CacheFolder *folder, uint64_t bytes, const char *text);
// NULL if the folder may be used, or else why not.
const char *cache_folder_objection(const CacheFolder *folder);

// Reads the file into `storage`. Returns false if it is absent or damaged.
bool cache_file_read(const CacheFolder *folder, Hash key, Buffer *storage, Bytes *payload);
// These return 0 or an errno value. The first makes the file's folders, and gives its path and permissions.
int cache_file_make_room(const CacheFolder *folder, Hash key, char path[PATH_MAX], mode_t *mode);
int cache_file_write(const CacheFolder *folder, Hash key, Bytes payload);
size_t cache_file_size(Bytes payload);

// Of an entry, or of a file on its way to being one.
bool cache_is_own_name(const char *name);
bool cache_file_is_damaged(const CacheFolder *folder, const char *name);

#endif
