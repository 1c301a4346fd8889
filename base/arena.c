#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK = 2048, LARGEST_CHUNK = 1 << 20 };

struct ArenaChunk {
    ArenaChunk *next;
    max_align_t bytes[];
};

void arena_run_out(const Arena *arena) {
    if (arena->out_of_memory) longjmp(*arena->out_of_memory, 1);
    abort();
}

void *arena_alloc(Arena *arena, size_t size) {
    if (size > SIZE_MAX / 2) arena_run_out(arena);
    size = (size + _Alignof(max_align_t) - 1) & ~(_Alignof(max_align_t) - 1);
    if (!arena->chunks || size > arena->capacity - arena->used) {
        size_t capacity = arena->chunks ? arena->capacity * 2 : FIRST_CHUNK;
        if (capacity > LARGEST_CHUNK) capacity = LARGEST_CHUNK;
        if (capacity < size) capacity = size;
        ArenaChunk *chunk = calloc(1, sizeof *chunk + capacity);
        if (!chunk) arena_run_out(arena);
        chunk->next = arena->chunks;
        arena->chunks = chunk;
        arena->used = 0;
        arena->capacity = capacity;
    }
    void *memory = (char *)arena->chunks->bytes + arena->used;
    arena->used += size;
    return memory;
}

char *arena_copy(Arena *arena, const void *bytes, size_t size) {
    char *copy = arena_alloc(arena, size + 1);
    if (size) memcpy(copy, bytes, size);
    return copy;
}

char *arena_string(Arena *arena, const char *text) { return arena_copy(arena, text, strlen(text)); }

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_alloc(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
    if (count < *capacity) return items;
    uint32_t larger = count ? count * 2 : 4;
    void *grown = arena_alloc(arena, larger * item_size);
    if (count) memcpy(grown, items, count * item_size);
    *capacity = larger;
    return grown;
}

void arena_free(Arena *arena) {
    while (arena->chunks) {
        ArenaChunk *next = arena->chunks->next;
        free(arena->chunks);
        arena->chunks = next;
    }
    arena->used = arena->capacity = 0;
}
