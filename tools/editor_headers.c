// Usage: editor_headers FOLDER. Writes the headers that the front end reads from memory as files, for clangd.
#include "base/file.h"
#include "compiler/front/prelude.h"
#include "grammar/headers.h"
#include "grammar/known_headers.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    StringList names;
    Map has;
} NameSet;

static Arena arena;
static const char *root;
static NameSet written, identifiers, macros;

static bool has(const NameSet *set, const char *name) { return map_get(&set->has, bytes_of(name)); }

static bool add(NameSet *set, const char *name) {
    if (has(set, name)) return false;
    map_put(&arena, &set->has, bytes_of(name), set);
    LIST_ADD(&arena, set->names, name);
    return true;
}

static const char *take_text(Buffer *text) { return buffer_keep(text, &arena).data; }

// Adds the names that a pattern of ksh's matches, unless they are endless, as those of cub/* are.
static void expand_pattern(const char *pattern, StringList *names) {
    int start = (int)strcspn(pattern, "@?[*");
    const char *at = pattern + start;
    if (!*at) LIST_ADD(&arena, *names, pattern);
    if (!*at || *at == '*') return;
    bool is_class = *at == '[';
    const char *end = strchr(at, is_class ? ']' : ')');
    if (*at == '?') expand_pattern(arena_printf(&arena, "%.*s%s", start, pattern, end + 1), names);
    for (at += is_class ? 1 : 2; at < end;) {
        int length = is_class ? 1 : (int)strcspn(at, "|)");
        expand_pattern(arena_printf(&arena, "%.*s%.*s%s", start, pattern, length, at, end + 1), names);
        at += length + !is_class;
    }
}

static StringList expand(const char *patterns) {
    StringList names = {0};
    for (char *rest = arena_string(&arena, patterns), *pattern; (pattern = strsep(&rest, " "));)
        expand_pattern(pattern, &names);
    return names;
}

static void note_identifiers(const char *text) {
    for (const char *at = text; *at;) {
        size_t length = 0;
        while (is_identifier_char(at[length])) length++;
        if (length && !isdigit((unsigned char)*at)) {
            const char *name = arena_copy(&arena, at, length);
            add(&identifiers, name);
            if (at - text >= 8 && starts_with(at - 8, "#define ")) add(&macros, name);
        }
        at += starts_with(at, "//") ? strcspn(at, "\n") : length ? length : 1;
    }
}

static void write_file(const char *name, const char *text) {
    const char *path = arena_printf(&arena, "%s/%s", root, name);
    int error = folder_create(arena_copy(&arena, path, (size_t)(strrchr(path, '/') - path)), 0777);
    if (!error) error = file_publish(path, bytes_of(text), 0666);
    if (!error) return;
    fprintf(stderr, "cannot write %s: %s\n", path, strerror(error));
    exit(EXIT_FAILURE);
}

static const char *replaced(const char *text, const char *old, const char *new) {
    Buffer out = {0};
    for (const char *at; (at = strstr(text, old)); text = at + strlen(old))
        buffer_printf(&out, "%.*s%s", (int)(at - text), text, new);
    buffer_text(&out, text);
    return take_text(&out);
}

// It is relative, so that the files can be moved.
static const char *root_from(const char *name) {
    Buffer path = {0};
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++) buffer_text(&path, "../");
    return take_text(&path);
}

#define INCLUDE(name) "#include \"" LIBRARY_FOLDER name "\"\n"

static void write_header(const char *name, const char *text, const char *after) {
    if (!add(&written, name)) return;
    note_identifiers(text);
    text = arena_printf(&arena, INCLUDE("kjit/editor/enter.h") "%s" INCLUDE("kjit/editor/leave.h") "%s", text, after);
    // Only kjit numbers the operands of an asm statement.
    text = replaced(text, "%@", "%0");
    write_file(name, replaced(text, LIBRARY_FOLDER, root_from(name)));
}

static void write_library_file(const char *name) {
    const char *text = library_file(&(Compilation){.arena = &arena}, name);
    const KnownHeader *known = known_header(name);
    bool is_for_host = known && (known->is_skipped || name_matches(name, "stdio.h cstdio string.h cstring"));
    if (text) write_header(name, text, is_for_host ? INCLUDE("kjit/editor/host.h") : "");
}

static void write_library(void) {
    for (const EmbeddedFile *header = stand_in_headers; header->name; header++) write_library_file(header->name);
    for (size_t i = 0; i < known_header_count; i++) {
        StringList names = expand(known_headers[i].names);
        LIST_EACH (name, names) write_library_file(*name);
    }
    for (size_t i = SCOPE_CG; i < SCOPE_COUNT; i++)
        write_library_file(arena_printf(&arena, "kjit/scope/%s", scopes[i].name));
    write_library_file("kjit/scope/maths");
    write_library_file("kjit/scope/narrow_maths");
}

static void add_declarations(void *text, const char *name) { buffer_text(text, generated_declarations(name)); }

static void write_builtins(void) {
    Buffer text = {0};
    each_generated_name(add_declarations, &text);
    write_header("kjit/editor/builtins.h", take_text(&text), "");
}

// The runtime's functions are always declared. The C library's have names that a kernel may want, such as `time`.
static void write_unasked(void) {
    static const char *const patterns[] = {
#define HOST(result, is_standard, names, reason) names,
#include "grammar/host_functions.def"
#undef HOST
    };
    Buffer of_runtime = {0}, of_libc = {0};
    buffer_text(&of_libc, "#pragma once\n");
    write_unasked_includes(NULL, &of_runtime);
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        StringList names = expand(patterns[i]);
        LIST_EACH (name, names) write_host_function(*name, starts_with(*name, "cuda") ? &of_runtime : &of_libc);
    }
    write_header("kjit/editor/unasked.h", take_text(&of_runtime), "");
    write_header("kjit/editor/libc.h", take_text(&of_libc), "");
}

static bool is_to_be_hidden(const char *name) {
    // The preprocessor takes none of these for a macro's name.
    const char *reserved = "defined and and_eq bitand bitor compl not not_eq or or_eq xor xor_eq";
    return !may_steer_library(name) && !has(&macros, name) && !name_matches(name, reserved);
}

static void note_macro(void *data, const char *name, const char *value) {
    (void)data, (void)value;
    add(&macros, arena_string(&arena, name));
}

// The front end hides a program's macros from the headers. Here the preprocessor does, for each name that they use.
static void write_hiding(void) {
    Buffer hide = {0}, show = {0};
    each_target_macro((Target){0}, "", (Precision){0}, note_macro, NULL);
    LIST_EACH (name, identifiers.names) {
        if (!is_to_be_hidden(*name)) continue;
        buffer_printf(&hide, "#pragma push_macro(\"%s\")\n#undef %s\n", *name, *name);
        buffer_printf(&show, "#pragma pop_macro(\"%s\")\n", *name);
    }
    write_file("kjit/editor/hide.h", take_text(&hide));
    write_file("kjit/editor/show.h", take_text(&show));
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("Usage: editor_headers FOLDER\n", stderr);
        return EXIT_FAILURE;
    }
    root = argv[1];
    write_library();
    write_builtins();
    write_unasked();
    write_hiding();
    return EXIT_SUCCESS;
}
