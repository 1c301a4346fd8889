// A hash table in an arena, from bytes to pointers. Zero is the empty map.
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/arena.h"
#include "base/buffer.h"

typedef struct {
    struct MapSlot *slots;
    uint32_t count, capacity;
} Map;

// Returns NULL for an absent key.
void *map_get(const Map *map, Bytes key);
// Copies the key.
void map_put(Arena *arena, Map *map, Bytes key, const void *value);

#define KEY_OF(object) ((Bytes){(const char *)&(object), sizeof(__typeof__(object))})

#endif
