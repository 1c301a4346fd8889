// The cache's files: each is named by a key, checksummed, and published by rename.
#ifndef RUNTIME_CACHE_FOLDER_H
#define RUNTIME_CACHE_FOLDER_H

#include "base/hash.h"
#include "kjit.h"

#include <limits.h>

typedef struct {
    char path[PATH_MAX - 128]; // "" if there is no place for one
} CacheFolder;

// `chosen` may be NULL. Creates nothing.
void cache_folder_choose(CacheFolder *folder, const char *chosen);
// NULL if the folder may be used, or else why not.
const char *cache_folder_objection(const CacheFolder *folder);

// Reads the file into `storage`. Returns false if it is absent or damaged.
bool cache_file_read(const CacheFolder *folder, Hash key, Buffer *storage, Bytes *payload);
// Returns 0 or an errno value.
int cache_file_write(const CacheFolder *folder, Hash key, Bytes payload);

kjit_status cache_folder_inspect(const CacheFolder *folder, kjit_cache_action action, kjit_cache_report *report);

#endif
