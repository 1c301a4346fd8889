// Records what a cached result depends on: each included file as clang read it, and each place where an include was
// looked for first, since a file that appears there later would win.
#include "base/file.h"
#include "compiler/front/unit.h"

#include <string.h>

// These look at files without leaving an inclusion to record.
static bool probes_files(Bytes text) {
    return bytes_contain(text, "__has_include") || bytes_contain(text, "include_next") ||
           bytes_contain(text, "__has_embed") || bytes_contain(text, "#embed") || bytes_contain(text, "# embed");
}

static bool is_virtual(const char *path) {
    return starts_with(path, LIBRARY_FOLDER) || starts_with(path, MEMORY_FOLDER);
}

static void record(Unit *unit, Dependency seen) {
    if (!is_virtual(seen.path)) dependency_record(&unit->compilation->dependencies, unit->compilation->arena, seen);
}

// clang is given such a file from memory, as the parse that last read it left it.
static bool is_blanked(const Unit *unit, CXFile file) {
    LIST_EACH (blanked, unit->blanked)
        if (clang_File_isEqual(clang_getFile(unit->clang, blanked->Filename), file)) return true;
    return false;
}

static void list_include(Compilation *compilation, const char *path) {
    LIST_EACH (known, compilation->artifact.includes)
        if (strcmp(*known, path) == 0) return;
    if (!is_virtual(path)) LIST_ADD(compilation->arena, compilation->artifact.includes, path);
}

// Records one place of the search, and returns whether the search ended there.
static bool try_place(Unit *unit, const char *path, CXFile found) {
    bool exists = is_virtual(path) ? clang_getFile(unit->clang, path) != NULL : file_exists(path);
    if (!exists || !found || !clang_File_isEqual(clang_getFile(unit->clang, path), found)) {
        // If something is there after all, it came during the parse. Calling it absent makes the next lookup miss.
        record(unit, (Dependency){.path = path, .kind = DEPENDENCY_ABSENT});
        return false;
    }
    Bytes text = {0};
    text.data = clang_getFileContents(unit->clang, found, &text.size);
    CXFileUniqueID id = {0};
    if (!text.data || clang_getFileUniqueID(found, &id) != 0 || probes_files(text))
        unit->compilation->is_uncacheable = true;
    bool is_known = map_get(&unit->compilation->dependencies.indices, bytes_of(path));
    if (text.data && !(is_known && is_blanked(unit, found)))
        record(unit, (Dependency){path, DEPENDENCY_READ, hash_bytes(text), {id.data[0], id.data[1]}});
    return true;
}

static bool uses_angle_brackets(const Unit *unit, CXCursor directive, const char *beside, CXFile found) {
    CXFile file;
    unsigned offset;
    size_t size;
    clang_getFileLocation(clang_getCursorLocation(directive), &file, NULL, NULL, &offset);
    const char *text = clang_getFileContents(unit->clang, file, &size);
    const char *opening = text + offset + strcspn(text + offset, "<\"\n");
    if (*opening == '<' || *opening == '"') return *opening == '<';
    // A macro gave the name. A neighbour that was passed over shows that it had brackets.
    return file_exists(beside) && !clang_File_isEqual(clang_getFile(unit->clang, beside), found);
}

static enum CXChildVisitResult visit_directive(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    if (cursor.kind != CXCursor_InclusionDirective) return CXChildVisit_Continue;
    Unit *unit = data;
    Arena *arena = unit->compilation->arena;
    CXFile includer, found = clang_getIncludedFile(cursor);
    clang_getFileLocation(clang_getCursorLocation(cursor), &includer, NULL, NULL, NULL);
    if (!includer) return CXChildVisit_Continue;
    if (found) list_include(unit->compilation, take_string(arena, clang_getFileName(found)));
    const char *name = take_string(arena, clang_getCursorSpelling(cursor));
    const char *includer_path = take_string(arena, clang_getFileName(includer)), *slash = strrchr(includer_path, '/');
    const char *beside =
        arena_printf(arena, "%.*s%s", slash ? (int)(slash - includer_path) + 1 : 0, includer_path, name);

    bool ended = name[0] == '/' && try_place(unit, name, found);
    // For a name in brackets that is nowhere else, clang looks here too.
    if (!ended && (!found || !uses_angle_brackets(unit, cursor, beside, found))) ended = try_place(unit, beside, found);
    if (!ended) ended = try_place(unit, arena_printf(arena, MEMORY_FOLDER "%s", name), found);
    LIST_EACH (folder, unit->include_dirs)
        if (!ended) ended = try_place(unit, arena_printf(arena, "%s/%s", *folder, name), found);
    if (!ended && found && !starts_with(take_string(arena, clang_getFileName(found)), LIBRARY_FOLDER))
        unit->compilation->is_uncacheable = true;
    return CXChildVisit_Continue;
}

// Runs after every parse, so that a file that was saved between two of them is noticed.
void unit_record_dependencies(Unit *unit) {
    Compilation *compilation = unit->compilation;
    if (compilation->request->sees_no_files) return;
    compilation->is_uncacheable |= probes_files(compilation->request->source.text);
    LIST_EACH (define, compilation->request->defines) compilation->is_uncacheable |= probes_files(bytes_of(*define));
    clang_visitChildren(clang_getTranslationUnitCursor(unit->clang), visit_directive, unit);
}
