// Memory that is freed all at once.
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ArenaChunk ArenaChunk;

// Allocation never returns NULL: it jumps to `out_of_memory`, or aborts where that is unset (the helper process).
typedef struct {
    ArenaChunk *chunks;
    size_t used, capacity;
    jmp_buf *out_of_memory;
} Arena;

// Returns zeroed memory, aligned for any type.
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
// Copies `size` bytes and adds a NUL.
char *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_string(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
void arena_free(Arena *arena);
__attribute__((noreturn)) void arena_run_out(const Arena *arena);

#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline uint64_t round_up(uint64_t value, uint64_t step) { return (value + step - 1) / step * step; }

// A growing array in an arena. Zero is the empty list.
#define LIST(type)                \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

void *arena_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size);

// `item` is evaluated first, since computing it may itself add to the list.
#define LIST_ADD(arena, list, item)                                                                        \
    do {                                                                                                   \
        __typeof__(*(list).items) added_ = (item);                                                         \
        (list).items = (__typeof__((list).items))arena_grow(arena, (void *)(list).items, (list).count,     \
                                                            &(list).capacity, sizeof(__typeof__(added_))); \
        (list).items[(list).count++] = added_;                                                             \
    } while (0)

// Visits a pointer to each item. The list must not grow meanwhile.
#define LIST_EACH(name, list) \
    for (__typeof__(*(list).items) *name = (list).items; name && name < (list).items + (list).count; name++)

typedef LIST(const char *) StringList;

#endif
