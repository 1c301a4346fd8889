// String literals. Their bytes come from clang's spelling, since evaluating one cuts it at the first NUL.
#include "compiler/front/translator.h"

#include <string.h>

static char unescape(const char **at) {
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    const char *letter = strchr(letters, **at);
    if (**at < '0' || **at > '7') {
        char c = *(*at)++;
        if (!letter) return c;
        return meanings[letter - letters];
    }
    unsigned value = 0;
    for (int digits = 0; digits < 3 && **at >= '0' && **at <= '7'; digits++)
        value = value * 8 + (unsigned)(*(*at)++ - '0');
    return (char)value;
}

Node *string_from_spelling(Translator *t, Bytes spelled, Position position) {
    char *bytes = arena_alloc(t->arena, spelled.size + 1);
    size_t size = 0;
    for (const char *at = spelled.data + strcspn(spelled.data, "\""); at < spelled.data + spelled.size;) {
        char c = *at++;
        if (c == '\\' && *at)
            bytes[size++] = unescape(&at);
        else if (c != '"')
            bytes[size++] = c;
    }
    return build_string(t->module, (Bytes){bytes, size}, position);
}

Node *translate_string(Translator *t, CXCursor literal) {
    const Type *element = cursor_type(t, literal)->target;
    if (!element || element->size != 1) REFUSE_AT(t, literal, "wide strings are not supported");
    return string_from_spelling(t, bytes_of(spelling_of(t, literal)), position_at(t, literal));
}
