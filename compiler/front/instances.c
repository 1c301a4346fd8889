// Host code is blanked out before clang could instantiate anything from it, so the instances are read from the text.
// A wrong guess is harmless: clang then refuses the name, and it is dropped.
#include "compiler/front/instances.h"

#include "compiler/front/text.h"

#include <string.h>

enum { MOST_LEVELS = 2 };

// Splits the list that opens at `at`, and returns its end, or NULL where it is no list of template arguments.
static const char *read_list(Arena *arena, const char *at, StringList *items) {
    int depth = 0;
    if (at[0] != '<' || at[1] == '<') return NULL;
    for (const char *begin = ++at; *at && !strchr(";{}\"#", *at); at++) {
        if (!depth && (*at == ',' || *at == '>')) {
            char *item = arena_copy(arena, begin, (size_t)(at - begin));
            for (char *c = item; (c = strpbrk(c, "\r\n"));) *c = ' ';
            LIST_ADD(arena, *items, item + strspn(item, " \t"));
            if (*at == '>') return at + 1;
            begin = at + 1;
        }
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
    }
    return NULL;
}

static const char *find_word(const char *text, const char *from, const char *word) {
    for (const char *at = from; (at = strstr(at, word)); at++)
        if ((at == text || !is_identifier_char(at[-1])) && !is_identifier_char(at[strlen(word)])) return at;
    return NULL;
}

static const char *last_word(Arena *arena, const char *begin, const char *end) {
    while (end > begin && !is_identifier_char(end[-1])) end--;
    const char *start = end;
    while (start > begin && is_identifier_char(start[-1])) start--;
    return arena_copy(arena, start, (size_t)(end - start));
}

// The function or class template that holds `use`, and the names of its parameters. NULL if there is none.
static const char *enclosing_template(Arena *arena, Bytes text, const char *use, StringList *parameters) {
    const char *head = NULL;
    for (const char *at = text.data; (at = find_word(text.data, at, "template")) && at < use; at++) head = at;
    if (!head) return NULL;
    unsigned offset = (unsigned)(head - text.data), begin, end;
    find_declaration(text, offset, offset, &begin, &end);
    head += strlen("template");
    const char *rest = read_list(arena, head + strspn(head, " \t"), parameters);
    if (!rest || text.data + end < use) return NULL;
    LIST_EACH (parameter, *parameters) *parameter = last_word(arena, *parameter, *parameter + strcspn(*parameter, "="));
    return last_word(arena, rest, rest + strcspn(rest, "<({"));
}

static const char *substituted(Arena *arena, const char *text, StringList names, StringList values) {
    const char *result = "";
    for (size_t size; *text; text += size) {
        for (size = 1; is_identifier_char(text[0]) && is_identifier_char(text[size]);) size++;
        const char *word = arena_copy(arena, text, size);
        uint32_t i = 0;
        while (i < names.count && strcmp(names.items[i], word) != 0) i++;
        result = arena_printf(arena, "%s%s", result, i < names.count && i < values.count ? values.items[i] : word);
    }
    return result;
}

static StringList argument_lists(Arena *arena, Bytes text, const char *name, int levels) {
    StringList lists = {0};
    for (const char *at = text.data; name[0] && (at = find_word(text.data, at, name)); at++) {
        StringList arguments = {0}, parameters = {0};
        if (!read_list(arena, at + strlen(name), &arguments)) continue;
        const char *list = "", *owner = enclosing_template(arena, text, at, &parameters);
        LIST_EACH (argument, arguments) list = arena_printf(arena, "%s%s%s", list, list[0] ? ", " : "<", *argument);
        list = arena_printf(arena, "%s>", list);
        bool is_dependent = false;
        LIST_EACH (parameter, parameters) is_dependent |= owner && **parameter && find_word(list, list, *parameter);
        if (!is_dependent) LIST_ADD(arena, lists, list);
        if (!is_dependent || !levels) continue;
        StringList outer = argument_lists(arena, text, owner, levels - 1);
        LIST_EACH (each, outer) {
            StringList values = {0};
            read_list(arena, *each, &values);
            LIST_ADD(arena, lists, substituted(arena, list, parameters, values));
        }
    }
    return lists;
}

StringList spelled_instances(Arena *arena, Bytes text, const char *name) {
    return argument_lists(arena, text, name, MOST_LEVELS);
}
