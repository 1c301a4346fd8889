#include "base/map.h"

#include "base/hash.h"

#include <string.h>

struct MapSlot {
    Bytes key;
    uint64_t hash;
    const void *value;
};

static struct MapSlot *find_slot(const Map *map, Bytes key, uint64_t hash) {
    for (uint64_t probe = hash;; probe++) {
        struct MapSlot *slot = &map->slots[probe & (map->capacity - 1)];
        if (!slot->key.data) return slot;
        if (slot->hash == hash && slot->key.size == key.size && memcmp(slot->key.data, key.data, key.size) == 0)
            return slot;
    }
}

void *map_get(const Map *map, Bytes key) {
    return map->count ? (void *)find_slot(map, key, hash_bytes(key).low)->value : NULL;
}

static void grow(Arena *arena, Map *map) {
    Map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 32};
    grown.slots = ARENA_ARRAY(arena, struct MapSlot, grown.capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        const struct MapSlot *slot = &map->slots[i];
        if (slot->key.data) *find_slot(&grown, slot->key, slot->hash) = *slot;
    }
    *map = grown;
}

void map_put(Arena *arena, Map *map, Bytes key, const void *value) {
    if (map->count * 2 >= map->capacity) grow(arena, map);
    uint64_t hash = hash_bytes(key).low;
    struct MapSlot *slot = find_slot(map, key, hash);
    if (!slot->key.data) {
        slot->key = (Bytes){arena_copy(arena, key.data, key.size), key.size};
        slot->hash = hash;
        map->count++;
    }
    slot->value = value;
}
