#include "compiler/front/text.h"

#include <string.h>

// Steps over a comment, a literal or one character.
static size_t step(const char *text, size_t at) {
    if (starts_with(text + at, "//")) return at + strcspn(text + at, "\n");
    if (starts_with(text + at, "/*"))
        return strstr(text + at + 2, "*/") ? (size_t)(strstr(text + at + 2, "*/") - text) + 2 : at + 2;
    char quote = text[at];
    if (quote != '"' && quote != '\'') return at + 1;
    size_t end = at + 1;
    while (text[end] && text[end] != quote && text[end] != '\n') end += text[end] == '\\' && text[end + 1] ? 2 : 1;
    return text[end] == quote ? end + 1 : at + 1;
}

size_t end_of_directive(const char *text, size_t at) {
    while (text[at] && (text[at] != '\n' || text[at - 1] == '\\' || (text[at - 1] == '\r' && text[at - 2] == '\\')))
        at = step(text, at);
    return at;
}

bool blank(char *text, size_t begin, size_t end, bool keeps_directives) {
    bool changed = false;
    for (size_t at = begin, next; at < end; at = next) {
        bool is_directive = text[at] == '#' && keeps_directives;
        next = is_directive ? end_of_directive(text, at) : step(text, at);
        if (is_directive && !bytes_contain((Bytes){text + at, next - at}, "unroll")) continue;
        for (; at < next; at++)
            if (!strchr(" \t\r\n", text[at])) text[at] = ' ', changed = true;
    }
    return changed;
}

bool braces_balance(const char *text, size_t begin, size_t end) {
    int depth = 0;
    for (size_t at = begin; at < end; at = text[at] == '#' ? end_of_directive(text, at) : step(text, at))
        depth += (text[at] == '{') - (text[at] == '}');
    return depth == 0;
}

// A closing brace ends a declaration unless a declarator, a semicolon or more of a list follows it.
static bool ends_at_brace(const char *text, size_t begin, size_t at) {
    char next = text[at + 1 + strspn(text + at + 1, " \t\r\n")];
    size_t head = strcspn(text + begin, "{");
    bool is_function = memchr(text + begin, ')', head) && !bytes_contain((Bytes){text + begin, head}, "typedef") &&
                       !bytes_contain((Bytes){text + begin, head}, "struct __");
    return is_function && !strchr(";,{", next);
}

void find_declaration(Bytes text, unsigned from, unsigned point, unsigned *begin, unsigned *end) {
    int depth = 0;
    size_t at = from;
    bool has_begun = false;
    for (*begin = from; at < text.size;
         at = text.data[at] == '#' ? end_of_directive(text.data, at) : step(text.data, at)) {
        char c = text.data[at];
        if (!has_begun && !strchr(" \t\r\n#/", c)) has_begun = true, *begin = (unsigned)at;
        depth += (c == '(' || c == '{') - (c == ')' || c == '}');
        if (depth < 0) break;
        if (depth || (c != ';' && (c != '}' || !ends_at_brace(text.data, *begin, at)))) continue;
        has_begun = false;
        if (at < point) continue;
        at++;
        break;
    }
    *end = (unsigned)(at < text.size ? at : text.size);
}
