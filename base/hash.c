#include "base/hash.h"

// Inlined, so that programs need no xxHash at run time.
#define XXH_INLINE_ALL
#include <xxhash.h>

Hash hash_bytes(Bytes bytes) {
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
    return (Hash){hash.low64, hash.high64};
}
