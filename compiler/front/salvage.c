// Lets the kernels of a whole .cu file compile when its host code does not. Whatever has an error is blanked out, a
// function's body or else the declaration, and the source is parsed again until no error is left. So clang's guesses
// after an error never reach the IR, and a kernel that needed what was blanked out fails in its turn.
#include "compiler/front/text.h"
#include "compiler/front/unit.h"

#include <string.h>

enum { MOST_ERRORS_KEPT = 5, MOST_CAUSES = 3 };

typedef struct {
    CXFile file;
    unsigned begin, end;
} Span;

static Span point_of(CXSourceLocation location) {
    Span span;
    clang_getExpansionLocation(location, &span.file, NULL, NULL, &span.begin);
    span.end = span.begin;
    return span;
}

static Span span_of(CXCursor cursor) {
    CXSourceRange range = clang_getCursorExtent(cursor);
    Span begin = point_of(clang_getRangeStart(range)), end = point_of(clang_getRangeEnd(range));
    return (Span){begin.file, begin.begin, begin.file == end.file && end.begin > begin.begin ? end.begin : begin.begin};
}

static Bytes text_of(const Unit *unit, CXFile file) {
    Bytes text = {0};
    text.data = clang_getFileContents(unit->clang, file, &text.size);
    // The questions that follow the source are not its own.
    if (file == clang_getFile(unit->clang, unit->main_path)) text.size = unit->compilation->request->source.text.size;
    return text;
}

static char *editable(Unit *unit, CXFile file) {
    Arena *arena = unit->compilation->arena;
    const char *path = take_string(arena, clang_getFileName(file));
    LIST_EACH (known, unit->blanked)
        if (clang_getFile(unit->clang, known->Filename) == file) return (char *)known->Contents;
    Bytes text = text_of(unit, file);
    char *copy = arena_copy(arena, text.data, text.size);
    if (file != clang_getFile(unit->clang, unit->main_path))
        unit->host_text = arena_printf(arena, "%s\n%s", unit->host_text, copy);
    LIST_ADD(arena, unit->blanked, ((struct CXUnsavedFile){path, copy, text.size}));
    return copy;
}

// The search for what holds one point: the innermost function outside functions, the outermost declaration, and failing
// those the gap between the declarations on either side.
typedef struct {
    Span point, gap, declaration, body;
    CXCursor owner, function;
    const char *text;
} Search;

static bool is_function(CXCursor cursor) {
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_FunctionTemplate ||
           (cursor.kind >= CXCursor_CXXMethod && cursor.kind <= CXCursor_ConversionFunction &&
            cursor.kind != CXCursor_Namespace && cursor.kind != CXCursor_LinkageSpec);
}

// Where the contents of a namespace or an extern "C" begin.
static unsigned inside_braces(const char *text, Span scope) {
    unsigned opening = scope.begin + (unsigned)strcspn(text + scope.begin, "{(;");
    return text[opening] == '{' ? opening + 1 : scope.begin;
}

static enum CXChildVisitResult search_scope(CXCursor cursor, CXCursor parent, CXClientData data) {
    Search *search = data;
    Span span = span_of(cursor), point = search->point;
    if (span.file != point.file || clang_isPreprocessing(cursor.kind)) return CXChildVisit_Continue;
    bool holds = span.begin <= point.begin && point.begin <= span.end;
    if (cursor.kind == CXCursor_CompoundStmt && holds && span.begin < span.end)
        search->body = span, search->function = parent;
    if (!clang_isDeclaration(cursor.kind)) return CXChildVisit_Continue;
    bool is_outermost = parent.kind == CXCursor_TranslationUnit || parent.kind == CXCursor_Namespace ||
                        parent.kind == CXCursor_LinkageSpec;
    if (!is_outermost) return holds ? CXChildVisit_Recurse : CXChildVisit_Continue;
    bool is_scope = cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec;
    unsigned inside = is_scope ? inside_braces(search->text, span) : span.begin;
    bool ends_cleanly = span.end && (search->text[span.end - 1] == '}' || search->text[span.end] == ';');
    // Of a function whose head is faulty, clang shows the locals as if they stood outside it.
    if (span.end < point.begin && span.end > search->gap.begin && ends_cleanly &&
        braces_balance(search->text, search->gap.begin, span.end))
        search->gap.begin = span.end;
    if (!holds) return CXChildVisit_Continue;
    if (is_scope)
        search->gap.begin = inside <= point.begin ? inside : span.begin;
    else if (!search->declaration.file || span.begin < search->declaration.begin || span.end > search->declaration.end)
        search->declaration = span, search->owner = cursor;
    return CXChildVisit_Recurse;
}

static bool is_inside_declaration(Unit *unit, CXSourceLocation location) {
    Search search = {.point = point_of(location)};
    if (!search.point.file) return false;
    search.text = text_of(unit, search.point.file).data;
    clang_visitChildren(clang_getTranslationUnitCursor(unit->clang), search_scope, &search);
    return search.declaration.file;
}

typedef struct {
    Unit *unit;
    CXFile file;
    CXSourceLocation include;
    bool is_found;
} Fragment;

static void note_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    Fragment *fragment = data;
    for (unsigned i = 0; i < depth && file == fragment->file; i++)
        if (is_inside_declaration(fragment->unit, stack[i])) fragment->include = stack[i], fragment->is_found = true;
}

// A file that is included inside a function or a table is a part of that, and cannot lose a piece unnoticed.
static Fragment fragment_at(Unit *unit, CXSourceLocation location) {
    Fragment fragment = {.unit = unit, .file = point_of(location).file};
    const Fragment *known = map_get(&unit->fragments, KEY_OF(fragment.file));
    if (known) return *known;
    if (fragment.file) clang_getInclusions(unit->clang, note_inclusion, &fragment);
    Arena *arena = unit->compilation->arena;
    map_put(arena, &unit->fragments, KEY_OF(fragment.file), arena_copy(arena, &fragment, sizeof fragment));
    return fragment;
}

static void blank_directive(Unit *unit, Span point) {
    char *text = editable(unit, point.file);
    while (point.begin && text[point.begin] != '#') point.begin--;
    blank(text, point.begin, end_of_directive(text, point.begin), false);
}

static enum CXChildVisitResult find_kernel_mark(CXCursor cursor, CXCursor parent, CXClientData found) {
    (void)parent;
    if (cursor.kind != CXCursor_AnnotateAttr) return CXChildVisit_Continue;
    CXString name = clang_getCursorSpelling(cursor);
    *(bool *)found |= strcmp(clang_getCString(name), "kjit.global") == 0;
    clang_disposeString(name);
    return CXChildVisit_Continue;
}

// An error inside a template is the fault of whoever asked for the instance.
static CXSourceLocation culprit_of(Unit *unit, CXDiagnostic diagnostic) {
    CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); i++) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        if (ends_with(take_string(unit->compilation->arena, clang_getDiagnosticSpelling(note)), "requested here"))
            location = clang_getDiagnosticLocation(note);
    }
    return location;
}

static const char *rendered(Unit *unit, CXDiagnostic diagnostic) {
    Compilation *compilation = unit->compilation;
    report_diagnostic(unit, diagnostic);
    const char *text = arena_string(compilation->arena, buffer_string(&compilation->diagnostics));
    buffer_truncate(&compilation->diagnostics, 0);
    compilation->error_count = 0;
    return text;
}

typedef struct {
    Span span, include; // the second is of a fragment that had the error
    unsigned errors;
    uint32_t casualty;
} Removal;

typedef LIST(Removal) RemovalList;

static Span span_to_remove(Unit *unit, Search *search, Casualty *casualty) {
    Bytes text = text_of(unit, search->point.file);
    search->text = text.data;
    search->gap = (Span){search->point.file, 0, (unsigned)text.size};
    clang_visitChildren(clang_getTranslationUnitCursor(unit->clang), search_scope, search);
    bool is_body = search->body.file && is_function(search->function) &&
                   search->function.kind != CXCursor_Constructor && text.data[search->body.begin] == '{';
    casualty->is_whole = !is_body;
    if (!search->declaration.file) {
        Span span = search->point;
        find_declaration(text, search->gap.begin, search->point.begin, &span.begin, &span.end);
        return span;
    }
    CXCursor named = is_body ? search->function : search->owner;
    casualty->name = take_string(unit->compilation->arena, clang_getCursorSpelling(named));
    clang_visitChildren(named, find_kernel_mark, &casualty->is_kernel);
    if (is_body) return search->body;
    // clang may have given up before its end, or left out what leads it, such as a template's head or extern "C".
    Span whole = search->declaration;
    find_declaration(text, search->gap.begin < whole.begin ? search->gap.begin : whole.begin, search->point.begin,
                     &whole.begin, &whole.end);
    if (whole.begin < search->declaration.begin) search->declaration.begin = whole.begin;
    if (whole.end > search->declaration.end) search->declaration.end = whole.end;
    return search->declaration;
}

// Returns false for an error that no blanking may hide.
static bool plan_removal(Unit *unit, CXDiagnostic diagnostic, RemovalList *removals) {
    Arena *arena = unit->compilation->arena;
    CXSourceLocation location = culprit_of(unit, diagnostic);
    Search search = {.point = point_of(location)};
    const char *path = search.point.file ? take_string(arena, clang_getFileName(search.point.file)) : LIBRARY_FOLDER;
    const char *category = take_string(arena, clang_getDiagnosticCategoryText(diagnostic));
    Question *question = question_at(unit, unit_position(unit, location));
    // A guess that names no instance is dropped, but an error inside the instance is the kernel's own.
    if (question && !question->failure && clang_equalLocations(location, clang_getDiagnosticLocation(diagnostic)))
        return question->is_withdrawn = true;
    // clang reads no further than this one.
    if (starts_with(take_string(arena, clang_getDiagnosticSpelling(diagnostic)), "bracket nesting")) return false;
    if (starts_with(path, LIBRARY_FOLDER) || question || starts_with(category, "Lexical") ||
        starts_with(category, "User-Defined"))
        return false;
    Fragment fragment = fragment_at(unit, location);
    if (fragment.is_found) search.point = point_of(fragment.include);
    LIST_EACH (removal, *removals) {
        if (removal->span.file != search.point.file || search.point.begin < removal->span.begin ||
            search.point.begin >= removal->span.end)
            continue;
        Casualty *casualty = &unit->casualties.items[removal->casualty];
        if (removal->errors++ < MOST_ERRORS_KEPT)
            casualty->diagnostics = arena_printf(arena, "%s%s", casualty->diagnostics, rendered(unit, diagnostic));
        return true;
    }
    Position position = unit_position(unit, location);
    Casualty casualty = {.name = "",
                         .file = unit->compilation->module->files.items[position.file].name,
                         .line = position.line,
                         .diagnostics = rendered(unit, diagnostic)};
    Span span = span_to_remove(unit, &search, &casualty);
    if (search.owner.kind == CXCursor_StaticAssert && strstr(casualty.diagnostics, "static assertion failed"))
        return false;
    casualty.is_kernel |=
        bytes_contain((Bytes){text_of(unit, span.file).data + span.begin, span.end - span.begin}, "__global__");
    casualty.is_template = search.owner.kind == CXCursor_FunctionTemplate ||
                           starts_with(text_of(unit, span.file).data + span.begin, "template");
    LIST_ADD(arena, *removals,
             ((Removal){span, fragment.is_found ? search.point : (Span){0}, 1, unit->casualties.count}));
    LIST_ADD(arena, unit->casualties, casualty);
    return true;
}

static void skip_include(Unit *unit, CXDiagnostic diagnostic) {
    Compilation *compilation = unit->compilation;
    Span point = point_of(clang_getDiagnosticLocation(diagnostic));
    const char *message = take_string(compilation->arena, clang_getDiagnosticSpelling(diagnostic));
    const char *name = arena_copy(compilation->arena, message, (size_t)(strstr(message, " file not found") - message));
    CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
    if (!compilation->request->allows_missing_includes &&
        (is_inside_declaration(unit, location) || fragment_at(unit, location).is_found))
        REFUSE(compilation, unit_position(unit, location),
               "%s was not found, and is a part of a function or another declaration; give its folder with -I, or pass "
               "--allow-missing-includes",
               name);
    report(compilation, KJIT_SEVERITY_WARNING, unit_position(unit, location), "%s was not found%s, and is skipped",
           name, compilation->request->sees_no_files ? ", since includes of files are turned off" : "");
    buffer_text(&unit->early_warnings, buffer_string(&compilation->diagnostics));
    buffer_truncate(&compilation->diagnostics, 0);
    LIST_ADD(compilation->arena, unit->missing_includes, name);
    blank_directive(unit, point);
}

// Missing includes go first, by themselves, since clang reads on less carefully after one.
static bool skip_missing_includes(Unit *unit) {
    uint32_t before = unit->missing_includes.count;
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit->clang); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->clang, i);
        if (is_missing_include(unit, diagnostic)) skip_include(unit, diagnostic);
        clang_disposeDiagnostic(diagnostic);
    }
    if (unit->missing_includes.count != before) unit_check_conditionals(unit);
    return unit->missing_includes.count != before;
}

static uint32_t withdrawn_count(const Unit *unit) {
    uint32_t count = 0;
    LIST_EACH (question, unit->questions) count += question->is_withdrawn;
    return count;
}

bool unit_salvage(Unit *unit) {
    if (skip_missing_includes(unit)) return true;
    RemovalList removals = {0};
    bool changed = false;
    uint32_t withdrawn = withdrawn_count(unit);
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit->clang); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->clang, i);
        if (is_error(diagnostic) && !plan_removal(unit, diagnostic, &removals)) report_diagnostic(unit, diagnostic);
        clang_disposeDiagnostic(diagnostic);
        if (unit->compilation->error_count) compilation_stop(unit->compilation, KJIT_ERROR_COMPILE);
    }
    for (uint32_t i = 0; i < removals.count; i++) {
        Span span = removals.items[i].span;
        char *text = editable(unit, span.file);
        bool is_body = !unit->casualties.items[removals.items[i].casualty].is_whole && text[span.begin] == '{';
        changed |= blank(text, span.begin, span.end, true);
        if (is_body) text[span.begin] = ';';
        if (removals.items[i].include.file) blank_directive(unit, removals.items[i].include);
    }
    return changed || withdrawn_count(unit) > withdrawn;
}

static bool report_chain(Unit *unit, const char *name, uint32_t before, int depth) {
    Buffer *out = &unit->compilation->diagnostics;
    bool found = false;
    for (uint32_t i = 0; i < before; i++) {
        const Casualty *casualty = &unit->casualties.items[i];
        if (strcmp(casualty->name, name) != 0 || (!name[0] && !casualty->is_kernel)) continue;
        found = true;
        // Causes come first, as they would have from one parse.
        for (uint32_t earlier = 0; earlier < i && depth < MOST_CAUSES; earlier++) {
            const char *other = unit->casualties.items[earlier].name;
            if (other[0] && strcmp(other, name) != 0 &&
                strstr(casualty->diagnostics, arena_printf(unit->compilation->arena, "'%s'", other)))
                report_chain(unit, other, i, depth + 1);
        }
        if (!strstr(buffer_string(out), casualty->diagnostics)) buffer_text(out, casualty->diagnostics);
    }
    return found;
}

bool unit_report_casualty(Unit *unit, const char *name) {
    if (!report_chain(unit, name, unit->casualties.count, 0)) return false;
    LIST_EACH (missing, unit->missing_includes)
        report(unit->compilation, KJIT_SEVERITY_NOTE, NOWHERE,
               "a likely cause is that %s was not found; give its folder with -I", *missing);
    return true;
}
