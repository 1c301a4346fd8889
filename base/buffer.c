#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *buffer_extend(Buffer *buffer, size_t size) {
    if (size > SIZE_MAX / 4) buffer->failed = true;
    if (buffer->failed) return NULL;
    size_t needed = buffer->size + size + 1;
    if (!buffer->data || needed > buffer->capacity) {
        size_t capacity = buffer->capacity * 2 + 256;
        if (capacity < needed) capacity = needed;
        char *data = realloc(buffer->data, capacity);
        if (!data) {
            buffer->failed = true;
            return NULL;
        }
        buffer->data = data;
        buffer->capacity = capacity;
    }
    char *room = buffer->data + buffer->size;
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return room;
}

void buffer_add(Buffer *buffer, const void *bytes, size_t size) {
    char *room = buffer_extend(buffer, size);
    if (room && size) memcpy(room, bytes, size);
}

void buffer_text(Buffer *buffer, const char *text) { buffer_add(buffer, text, strlen(text)); }

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    char *room = buffer_extend(buffer, size);
    if (room) vsnprintf(room, size + 1, format, arguments);
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void buffer_quote(Buffer *buffer, Bytes text) {
    buffer_text(buffer, "\"");
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        bool trigraph = c == '?' && i && text.data[i - 1] == '?';
        if (c == '"' || c == '\\' || trigraph)
            buffer_printf(buffer, "\\%c", c);
        else if (c == '\n')
            buffer_text(buffer, "\\n");
        else if (c < ' ' || c > '~')
            buffer_printf(buffer, "\\%03o", c);
        else
            buffer_add(buffer, &c, 1);
    }
    buffer_text(buffer, "\"");
}

void buffer_truncate(Buffer *buffer, size_t size) {
    if (size >= buffer->size) return;
    buffer->size = size;
    buffer->data[size] = '\0';
}

const char *buffer_string(const Buffer *buffer) { return buffer->data ? buffer->data : ""; }

Bytes buffer_bytes(const Buffer *buffer) { return (Bytes){buffer_string(buffer), buffer->size}; }

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}

Bytes buffer_keep(Buffer *buffer, Arena *arena) {
    if (buffer->failed) {
        buffer_free(buffer);
        arena_run_out(arena);
    }
    Bytes kept = {arena_copy(arena, buffer_string(buffer), buffer->size), buffer->size};
    buffer_free(buffer);
    return kept;
}

Bytes bytes_of(const char *text) { return (Bytes){text, strlen(text)}; }

bool bytes_contain(Bytes bytes, const char *text) {
    return bytes.size && memmem(bytes.data, bytes.size, text, strlen(text));
}

bool starts_with(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

bool ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

bool is_identifier_char(char c) {
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Seven bits a byte, lowest first; the top bit says that more follow.
void pack_number(Buffer *buffer, uint64_t number) {
    unsigned char bytes[10];
    size_t size = 0;
    for (; number >= 0x80; number >>= 7) bytes[size++] = (unsigned char)(number | 0x80);
    bytes[size++] = (unsigned char)number;
    buffer_add(buffer, bytes, size);
}

void pack_bytes(Buffer *buffer, Bytes bytes) {
    pack_number(buffer, bytes.size);
    buffer_add(buffer, bytes.data, bytes.size);
    buffer_add(buffer, "", 1);
}

void pack_string(Buffer *buffer, const char *text) { pack_bytes(buffer, bytes_of(text ? text : "")); }

Reader reader_of(Bytes bytes) { return (Reader){bytes.data, bytes.data + bytes.size, false}; }

uint64_t unpack_number(Reader *reader) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && reader->at < reader->end && !reader->failed; shift += 7) {
        unsigned char byte = (unsigned char)*reader->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
    reader->failed = true;
    return 0;
}

uint32_t unpack_below(Reader *reader, uint64_t limit) {
    uint64_t number = unpack_number(reader);
    if (number < limit && number <= UINT32_MAX) return (uint32_t)number;
    reader->failed = true;
    return 0;
}

uint32_t unpack_count(Reader *reader) { return unpack_below(reader, (uint64_t)(reader->end - reader->at)); }

Bytes unpack_bytes(Reader *reader) {
    uint64_t size = unpack_number(reader);
    if (reader->failed || size >= (uint64_t)(reader->end - reader->at) || reader->at[size]) {
        reader->failed = true;
        return bytes_of("");
    }
    Bytes bytes = {reader->at, size};
    reader->at += size + 1;
    return bytes;
}

const char *unpack_string(Reader *reader) { return unpack_bytes(reader).data; }

void pack_strings(Buffer *bytes, StringList list) {
    pack_number(bytes, list.count);
    LIST_EACH (text, list) pack_string(bytes, *text);
}

StringList unpack_strings(Reader *in, Arena *arena) {
    StringList list = {0};
    for (uint32_t left = unpack_count(in); left; left--) LIST_ADD(arena, list, unpack_string(in));
    return list;
}

const char *without_byte_order_mark(const char *text) {
    static const char mark[] = "\xef\xbb\xbf";
    return starts_with(text, mark) ? text + strlen(mark) : text;
}
