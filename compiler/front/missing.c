// A missing header is skipped, since it usually serves only the host. But one of the program's own may have defined a
// macro that a later conditional tests, and the kernel would then change with no error at all.
#include "compiler/front/unit.h"

#include <string.h>

bool is_missing_include(Unit *unit, CXDiagnostic diagnostic) {
    const char *message = take_string(unit->compilation->arena, clang_getDiagnosticSpelling(diagnostic));
    return is_error(diagnostic) && message[0] == '\'' && ends_with(message, "' file not found");
}

// A file, where it was first included from, and from where on it follows the missing header.
typedef struct Reading {
    CXFile file;
    struct Reading *includer;
    unsigned included_at, doubtful_from;
} Reading;

typedef struct {
    CXFile file;
    unsigned offset;
} Place;

typedef struct {
    Unit *unit;
    Map readings, definitions;
    LIST(Reading *) in_order;
    const char *header;
} Doubt;

static Place place_of(CXSourceLocation location) {
    Place place;
    clang_getExpansionLocation(location, &place.file, NULL, NULL, &place.offset);
    return place;
}

static Reading *reading_of(Doubt *doubt, CXFile file) {
    Arena *arena = doubt->unit->compilation->arena;
    Reading *reading = map_get(&doubt->readings, KEY_OF(file));
    if (reading) return reading;
    reading = ARENA_NEW(arena, Reading);
    *reading = (Reading){.file = file, .doubtful_from = doubt->header ? 0 : UINT32_MAX};
    map_put(arena, &doubt->readings, KEY_OF(file), reading);
    LIST_ADD(arena, doubt->in_order, reading);
    return reading;
}

// Programs often put these in quotes, though they are not their own.
static bool is_toolkit_or_system(const char *name) {
    static const char *const stems[] = {"cuda.h",
                                        "cuda_runtime",
                                        "cuda_profiler_api.h",
                                        "cuda_gl_interop.h",
                                        "device_launch_parameters.h",
                                        "device_functions.h",
                                        "driver_types.h",
                                        "vector_types.h",
                                        "vector_functions.h",
                                        "curand",
                                        "cublas",
                                        "cufft",
                                        "stdlib.h",
                                        "time.h",
                                        "unistd.h"};
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (starts_with(name, stems[i])) return true;
    return false;
}

static enum CXChildVisitResult follow_directive(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Doubt *doubt = data;
    Arena *arena = doubt->unit->compilation->arena;
    if (cursor.kind != CXCursor_MacroDefinition && cursor.kind != CXCursor_InclusionDirective)
        return CXChildVisit_Continue;
    Place place = place_of(clang_getCursorLocation(cursor));
    const char *name = take_string(arena, clang_getCursorSpelling(cursor));
    if (cursor.kind == CXCursor_MacroDefinition && !map_get(&doubt->definitions, bytes_of(name)))
        map_put(arena, &doubt->definitions, bytes_of(name), arena_copy(arena, &place, sizeof place));
    if (cursor.kind == CXCursor_MacroDefinition || !place.file) return CXChildVisit_Continue;
    Reading *includer = reading_of(doubt, place.file);
    CXFile included = clang_getIncludedFile(cursor);
    const char *text = clang_getFileContents(doubt->unit->clang, place.file, NULL) + place.offset;
    if (included && !map_get(&doubt->readings, KEY_OF(included))) {
        Reading *reading = reading_of(doubt, included);
        reading->includer = includer, reading->included_at = place.offset;
    } else if (!included && !doubt->header && !is_toolkit_or_system(name) && text[strcspn(text, "<\"\n")] != '<') {
        doubt->header = name;
        for (Reading *reading = includer; reading; place.offset = reading->included_at, reading = reading->includer)
            reading->doubtful_from = place.offset;
    }
    return CXChildVisit_Continue;
}

static const char *skip_blanks(const char *at) { return at + strspn(at, " \t"); }

// `#ifndef X`, then `#define X` with no value.
static bool is_guard(const char *line_end, Bytes name) {
    const char *next = line_end + strspn(line_end, " \t\r\n");
    if (*next != '#' || !starts_with(next = skip_blanks(next + 1), "define")) return false;
    next = skip_blanks(next + strlen("define"));
    return strncmp(next, name.data, name.size) == 0 && strchr("\r\n/", *skip_blanks(next + name.size));
}

static void check_conditional(Doubt *doubt, CXFile file, const char *text, const char *at) {
    const char *end = at + strcspn(at, "\n");
    while (is_identifier_char(*at)) at++;
    for (; at < end && !starts_with(at, "//") && !starts_with(at, "/*"); at++) {
        Bytes name = {at, 0};
        while (is_identifier_char(name.data[name.size])) name.size++;
        if (!name.size) continue;
        at += name.size - 1;
        const char *word = arena_copy(doubt->unit->compilation->arena, name.data, name.size);
        // What follows KJIT_HAS is a feature, and names with a leading underscore are the compiler's.
        if (strcmp(word, "KJIT_HAS") == 0) at += strcspn(at, ")\n") - 1;
        const Place *defined = map_get(&doubt->definitions, name);
        if (word[0] <= '9' || word[0] == '_' ||
            strstr(" defined true false and or not ", arena_printf(doubt->unit->compilation->arena, " %s ", word)) ||
            is_guard(end, name))
            continue;
        if (defined && (defined->file != file || text + defined->offset < at)) continue;
        Position position = unit_position(
            doubt->unit, clang_getLocationForOffset(doubt->unit->clang, file, (unsigned)(name.data - text)));
        REFUSE(doubt->unit->compilation, position,
               "'%s' is not defined, but the missing header \"%s\" might have defined it; give its folder with -I, "
               "define the macro, or pass --allow-missing-includes",
               word, doubt->header);
    }
}

void unit_check_conditionals(Unit *unit) {
    Doubt doubt = {.unit = unit};
    if (unit->compilation->request->allows_missing_includes) return;
    clang_visitChildren(clang_getTranslationUnitCursor(unit->clang), follow_directive, &doubt);
    LIST_EACH (each, doubt.in_order) {
        const Reading *reading = *each;
        size_t size = 0;
        const char *text = clang_getFileContents(unit->clang, reading->file, &size);
        if (!text ||
            starts_with(take_string(unit->compilation->arena, clang_getFileName(reading->file)), LIBRARY_FOLDER))
            continue;
        for (size_t at = reading->doubtful_from; at < size; at += strcspn(text + at, "\n") + 1) {
            const char *mark = skip_blanks(text + at), *word = *mark == '#' ? skip_blanks(mark + 1) : "";
            if (starts_with(word, "if") || starts_with(word, "elif"))
                check_conditional(&doubt, reading->file, text, word);
        }
    }
}
