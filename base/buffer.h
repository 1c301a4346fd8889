// Growing text or bytes, and a reader for what was packed into them. Both remember failure, so that callers check
// once at the end.
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/arena.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *data;
    size_t size;
} Bytes;

// Zero is the empty buffer. The data always ends in a NUL that `size` does not count.
typedef struct {
    char *data;
    size_t size, capacity;
    bool failed;
} Buffer;

// Makes room for `size` more bytes and returns where they go, or NULL when out of memory.
char *buffer_extend(Buffer *buffer, size_t size);
void buffer_add(Buffer *buffer, const void *bytes, size_t size);
void buffer_text(Buffer *buffer, const char *text);
void buffer_printf(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));
// Adds a C string literal that holds exactly these bytes.
void buffer_quote(Buffer *buffer, Bytes text);
void buffer_truncate(Buffer *buffer, size_t size);
const char *buffer_string(const Buffer *buffer);
Bytes buffer_bytes(const Buffer *buffer);
void buffer_free(Buffer *buffer);
// Moves the data, with its NUL, into the arena, and frees the buffer. If the buffer ran out of memory, so does the
// arena.
Bytes buffer_keep(Buffer *buffer, Arena *arena);

Bytes bytes_of(const char *text);
bool bytes_contain(Bytes bytes, const char *text);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
bool is_identifier_char(char c);
// The text after its UTF-8 byte order mark, if it has one.
const char *without_byte_order_mark(const char *text);

void pack_number(Buffer *buffer, uint64_t number);
void pack_bytes(Buffer *buffer, Bytes bytes);
// NULL is packed as "".
void pack_string(Buffer *buffer, const char *text);

void pack_strings(Buffer *bytes, StringList list);

// After a failure every read gives zero or "". What is read points into the packed bytes, and ends in a NUL.
typedef struct {
    const char *at, *end;
    bool failed;
} Reader;

Reader reader_of(Bytes bytes);
uint64_t unpack_number(Reader *reader);
// Fails unless the number is less than `limit`.
uint32_t unpack_below(Reader *reader, uint64_t limit);
// The length of a list, refused if the bytes that are left could not hold it.
uint32_t unpack_count(Reader *reader);
Bytes unpack_bytes(Reader *reader);
const char *unpack_string(Reader *reader);
StringList unpack_strings(Reader *in, Arena *arena);

#endif
