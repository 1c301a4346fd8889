// String literals. Their bytes come from clang's spelling, since evaluating one cuts it at the first NUL.
#include "compiler/front/translator.h"

#include <string.h>

static char unescape(const char **at) {
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    const char *letter = strchr(letters, **at);
    if (**at < '0' || **at > '7') {
        char c = *(*at)++;
        return letter ? meanings[letter - letters] : c;
    }
    unsigned value = 0;
    for (int digits = 0; digits < 3 && **at >= '0' && **at <= '7'; digits++)
        value = value * 8 + (unsigned)(*(*at)++ - '0');
    return (char)value;
}

Node *translate_string(Translator *t, CXCursor literal) {
    const Type *element = cursor_type(t, literal)->target;
    if (!element || element->size != 1) REFUSE_AT(t, literal, "wide strings are not supported");
    const char *spelled = spelling_of(t, literal);
    char *bytes = arena_alloc(t->arena, strlen(spelled) + 1);
    size_t size = 0;
    for (const char *at = spelled + strcspn(spelled, "\""); *at;) {
        char c = *at++;
        if (c == '\\' && *at)
            bytes[size++] = unescape(&at);
        else if (c != '"')
            bytes[size++] = c;
    }
    Node *node = node_leaf(t->module, NODE_STRING, type_array(t->module, type_scalar(t->module, TYPE_CHAR), size + 1),
                           position_at(t, literal));
    node->text = (Bytes){bytes, size};
    return node;
}
