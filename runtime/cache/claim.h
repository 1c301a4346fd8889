// Lets one of those who miss together compile, while the others wait. It only saves work: whatever goes wrong here,
// each of them just compiles for itself.
#ifndef RUNTIME_CACHE_CLAIM_H
#define RUNTIME_CACHE_CLAIM_H

#include "runtime/cache/folder.h"

#include <stdatomic.h>

typedef struct {
    bool is_held;
    int descriptor;
    char path[PATH_MAX];
} CacheClaim;

// Returns once the claim is held, its holder has finished, or the wait has lasted long enough. Look in the cache again
// then.
void cache_claim(CacheClaim *claim, const CacheFolder *folder, Hash key, unsigned longest_wait_ms,
                 const atomic_bool *is_interrupted);
void cache_claim_release(CacheClaim *claim);

#endif
