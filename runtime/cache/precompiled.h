// A precompiled header's place in the cache. The helper writes and checks the file, and the cache counts and evicts it.
#ifndef RUNTIME_CACHE_PRECOMPILED_H
#define RUNTIME_CACHE_PRECOMPILED_H

#include "runtime/cache/cache.h"

typedef struct {
    const char *path; // NULL if the request gets none
    uint64_t inode;   // of the file that was there, or zero
} Precompiled;

Precompiled precompiled_place(const kjit_context *context, Arena *arena, const Request *request);
// Call it after the compile.
void precompiled_count(const kjit_context *context, Precompiled place);

#endif
