// What looks at the whole cache: eviction, and `kjit cache`.
#ifndef RUNTIME_CACHE_UPKEEP_H
#define RUNTIME_CACHE_UPKEEP_H

#include "runtime/cache/folder.h"

// Counts a file that was just written, and evicts others if the cache is now too large.
void cache_note_growth(const CacheFolder *folder, size_t bytes);
kjit_status cache_folder_inspect(const CacheFolder *folder, kjit_cache_action action, kjit_cache_report *report);

#endif
