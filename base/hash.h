// XXH3-128, for cache keys and checksums.
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/buffer.h"

typedef struct {
    uint64_t low, high;
} Hash;

Hash hash_bytes(Bytes bytes);

static inline bool hash_equal(Hash a, Hash b) { return a.low == b.low && a.high == b.high; }

static inline void pack_hash(Buffer *buffer, Hash hash) {
    pack_number(buffer, hash.low);
    pack_number(buffer, hash.high);
}

static inline Hash unpack_hash(Reader *reader) {
    uint64_t low = unpack_number(reader);
    return (Hash){low, unpack_number(reader)};
}

#endif
