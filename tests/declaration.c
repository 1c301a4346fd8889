#include "tests/declaration.h"

static const char *trimmed(const char *start, const char *end) {
    start += strspn(start, " ");
    while (end > start && end[-1] == ' ') end--;
    return TEXT("%.*s", (int)(end - start), start);
}

static const char *start_of_name(const char *text) {
    const char *keyword = strstr(text, "operator"), *name = text + strlen(text);
    while (name > text && is_identifier_char(name[-1])) name--;
    return keyword ? keyword : name;
}

Declaration declaration_of(const char *text) {
    Declaration made = {.text = TEXT("%s", text)};
    const char *at = starts_with(text, "template") ? strchr(text, '>') + 1 : text;
    made.template_head = trimmed(text, at);
    made.is_static = starts_with(at, "static ");
    if (made.is_static) at += strlen("static ");

    const char *open = at + strcspn(at, "("), *head = trimmed(at, open);
    made.name = start_of_name(head);
    made.result = trimmed(head, made.name);
    made.is_function = *open;
    made.is_variadic = strstr(open, "...");
    for (at = open; (*at == '(' || *at == ',') && at[1] != ')'; at += 1 + strcspn(at + 1, ",)")) {
        const char *end = at + 1 + strcspn(at + 1, ",=)"), *whole = trimmed(at + 1, end), *name = start_of_name(whole);
        if (*name) LIST_ADD(&test_arena, made.parameters, ((Parameter){trimmed(whole, name), name, *end == '='}));
    }
    return made;
}
