#include "compiler/protocol/preamble.h"

#include <string.h>

static bool is_large(const char *header) {
    static const char *const libraries[] = {"cub/", "thrust/", "cuda/", "cooperative_groups", "cutlass/", "cute/"};
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (starts_with(header, libraries[i])) return true;
    return false;
}

static const char *after(const char *at, const char *word) {
    if (at) at += strspn(at, " \t");
    return at && starts_with(at, word) ? at + strlen(word) : NULL;
}

// Returns the size, and adds each directive that starts before `end`. It stops at whatever might run on into the next
// line.
static size_t scan(const char *source, size_t end, Buffer *directives) {
    size_t size = 0;
    for (const char *at = without_byte_order_mark(source);;) {
        at += strspn(at, " \t\r\n");
        const char *close = starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (close) {
            at = close + 2;
            continue;
        }
        Bytes line = {at, strcspn(at, "\n")};
        const char *header = after(after(after(at, "#"), "include"), "<");
        bool is_directive = header || after(after(at, "#"), "define");
        if (!at[line.size] || bytes_contain(line, "\\") || (!is_directive && !starts_with(at, "//"))) return size;
        if (is_directive && bytes_contain(line, "/*")) return size;
        if (is_directive && (size_t)(at - source) < end) pack_bytes(directives, line);
        at += line.size + 1;
        if (header && is_large(header)) size = (size_t)(at - source);
    }
}

size_t preamble_size(const char *source) { return scan(source, 0, NULL); }

void preamble_pack(const char *source, Buffer *bytes) { scan(source, preamble_size(source), bytes); }
