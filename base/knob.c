#include "base/knob.h"

#include <string.h>

const char *knob_apply(Arena *arena, const char *knob, const char *value, const char *kernel, StringList *defines) {
    const char *name = kernel;
    for (const char *at = strpbrk(name, "<("); at && (at = strstr(at + 1, knob));) {
        if (is_identifier_char(at[-1]) || is_identifier_char(at[strlen(knob)])) continue;
        size_t before = (size_t)(at - name);
        name = arena_printf(arena, "%.*s%s%s", (int)before, name, value, at + strlen(knob));
        at = name + before + strlen(value) - 1;
    }
    if (name == kernel) LIST_ADD(arena, *defines, arena_printf(arena, "%s=%s", knob, value));
    return name;
}
