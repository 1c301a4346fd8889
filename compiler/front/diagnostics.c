// Passes on clang's diagnostics, in kjit's words where clang's would not help.
#include "base/nearest.h"
#include "compiler/front/unit.h"

#include <string.h>

enum { MOST_NOTES = 6, MOST_ERRORS = 20 };

// A hint applies where the message holds `message` and the offending line holds `line`.
static const struct {
    const char *message, *line, *hint;
} hints[] = {
    {"<U+201C>", "", "it is a curly quote; type a straight \" instead"},
    {"<U+201D>", "", "it is a curly quote; type a straight \" instead"},
    {"<U+2018>", "", "it is a curly quote; type a straight ' instead"},
    {"<U+2019>", "", "it is a curly quote; type a straight ' instead"},
    {"<U+2013>", "", "it is a dash; type a plain - instead"},
    {"<U+2212>", "", "it is a minus sign; type a plain - instead"},
    {"no matching function for call to 'wait_prior'", "",
     "the step N of cg::wait_prior<N>(group) must be a compile-time constant that is not negative"},
    {"not a constant expression", "aligned_size_t",
     "the alignment N of cuda::aligned_size_t<N> must be a compile-time constant"},
    {"no matching function for call to 'memcpy_async'", "",
     "cg::memcpy_async takes (group, destination, source, bytes) or (group, destination, count, source, count)"},
    {"function-like macro '__kjit_has_", "", "KJIT_HAS names an unknown feature; `kjit doctor` lists them"},
    {"of type 'void *'", "", "unlike C, CUDA needs a cast from 'void *'"},
    {"from 'void *'", "", "unlike C, CUDA needs a cast from 'void *'"},
    {"no matching function for call to 'atomic", "",
     "an atomic takes a pointer to a type that CUDA offers it for, then values of that type"},
    {"expected expression", "<<<", "kernels cannot launch kernels: <<< >>> is not supported"},
    {"use of undeclared identifier 'std'", "", "the C++ standard library is not supported"},
    {"in namespace 'std'", "", "of the C++ standard library, only <cmath> and <cstdint> are supported"},
    {"with exceptions disabled", "", "exceptions are not supported"},
    {"'cudaTextureObject_t'", "", "textures are not supported"},
    {"identifier 'tex", "", "textures are not supported"},
    {"named 'texture'", "", "textures are not supported"},
    {"'CUtexObject'", "", "textures are not supported"},
    {"'cudaReadMode", "", "textures are not supported"},
    {"'cudaSurfaceObject_t'", "", "surfaces are not supported"},
    {"'CUsurfObject'", "", "surfaces are not supported"},
    {"'cudaStream_t'", "", "kernels cannot call the CUDA runtime or launch kernels"},
    {"'cudaGraphConditionalHandle'", "", "kernels cannot call the CUDA runtime"},
    {"identifier 'cudaMalloc'", "", "kernels cannot call the CUDA runtime"},
    {"'curand", "", "cuRAND is not supported; <kjit/device.h> has a Philox generator"},
    {"'operator new'", "", "new is not supported"},
    {"named 'experimental'", "", "nvcuda::experimental is not supported; use cuda::pipeline"},
    {"named 'barrier'", "", "cuda::barrier is not supported; use a group's sync"},
    {"'pipeline_shared_state'", "", "only a cuda::pipeline of thread scope is supported"},
    {"identifier 'malloc'", "", "allocating memory in a kernel is not supported; pass an array in"},
};

static bool says(CXDiagnostic diagnostic, const char *part) {
    CXString message = clang_getDiagnosticSpelling(diagnostic);
    bool found = strstr(clang_getCString(message), part);
    clang_disposeString(message);
    return found;
}

// clang dislikes what PTX writes with a percent sign, such as %laneid, but keeps the statement whole.
static bool is_about_ptx(CXDiagnostic diagnostic) { return says(diagnostic, "invalid % escape in inline assembly"); }

// libclang loses such an initialiser, so this warning counts as an error.
bool is_error(CXDiagnostic diagnostic) {
    return says(diagnostic, "initialization statements") ||
           (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error && !is_about_ptx(diagnostic));
}

bool unit_has_errors(const Unit *unit) {
    bool found = false;
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit->clang) && !found; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->clang, i);
        found = is_error(diagnostic);
        clang_disposeDiagnostic(diagnostic);
    }
    return found;
}

static bool in_library(const Unit *unit, Position position) {
    return position.line && unit->compilation->module->files.items[position.file].is_library;
}

static Position position_of(Unit *unit, CXDiagnostic diagnostic) {
    return unit_position(unit, clang_getDiagnosticLocation(diagnostic));
}

static const char *message_of(const Unit *unit, CXDiagnostic diagnostic) {
    return take_string(unit->compilation->arena, clang_getDiagnosticSpelling(diagnostic));
}

static const char *with_hint(const Unit *unit, const char *message, Position position) {
    if (strstr(message, "initialization statements"))
        return "an initialiser in the head of an 'if' or 'switch' is not supported; put it on the line before";
    Bytes line = position.line ? source_line(unit->compilation, position) : bytes_of("");
    Bytes file = position.line ? unit->compilation->file_texts.items[position.file].text : line;
    if (memchr(file.data, '\0', file.size < 4 ? file.size : 4))
        return arena_printf(unit->compilation->arena, "%s: the file holds NUL bytes, as UTF-16 does; save it as UTF-8",
                            message);
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (strstr(message, hints[i].message) && (!hints[i].line[0] || bytes_contain(line, hints[i].line)))
            return arena_printf(unit->compilation->arena, "%s: %s", message, hints[i].hint);
    // clang suggests no name that starts with two underscores.
    if (!starts_with(message, "use of undeclared identifier '__") || strchr(message, ';')) return message;
    const char *name = strchr(message, '\'') + 1;
    Nearest nearest = {.typed = arena_copy(unit->compilation->arena, name, strcspn(name, "'"))};
    for (size_t i = 0; i < BUILTIN_COUNT; i++) nearest_consider(&nearest, builtins[i].name);
    return arena_printf(unit->compilation->arena, "%s%s", message, nearest_hint(&nearest));
}

Question *question_at(const Unit *unit, Position position) {
    if (!position.line || position.file || !unit->questions.count) return NULL;
    Bytes text = unit->compilation->file_texts.items[0].text;
    const char *line = source_line(unit->compilation, position).data;
    if (line <= text.data + unit->compilation->request->source.text.size) return NULL;
    uint32_t after = 0;
    for (; line < text.data + text.size; line++) after += *line == '\n';
    return after < unit->questions.count ? &unit->questions.items[unit->questions.count - 1 - after] : NULL;
}

void report_diagnostic(Unit *unit, CXDiagnostic diagnostic) {
    const char *message = message_of(unit, diagnostic);
    Compilation *compilation = unit->compilation;
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    unsigned note_count = clang_getNumDiagnosticsInSet(notes);
    // A mistake that shows inside one of kjit's headers is reported where the user's code led there.
    Position position = position_of(unit, diagnostic);
    for (unsigned i = 0; i < note_count && in_library(unit, position); i++) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        if (!starts_with(message_of(unit, note), "in file included")) position = position_of(unit, note);
    }
    if (in_library(unit, position)) position = NOWHERE;

    const Question *question = question_at(unit, position);
    if (question) {
        if (!is_error(diagnostic)) return;
        CXFile file = question->file ? clang_getFile(unit->clang, question->file) : NULL;
        position = file ? unit_position(unit, clang_getLocation(unit->clang, file, question->line, question->column))
                        : NOWHERE;
        message =
            arena_printf(compilation->arena, "%s: %s", question->failure ? question->failure : question->text, message);
    }
    compilation->error_count += is_error(diagnostic);
    report(compilation, is_error(diagnostic) ? KJIT_SEVERITY_ERROR : KJIT_SEVERITY_WARNING, position, "%s",
           with_hint(unit, message, position));
    for (unsigned i = 0; i < note_count && i < MOST_NOTES; i++) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        Position at = position_of(unit, note);
        const char *text = message_of(unit, note);
        if (!at.line || question_at(unit, at) || starts_with(text, "in file included")) continue;
        // The user cannot give clang a flag.
        if (starts_with(text, "use -f")) continue;
        if (!in_library(unit, at))
            report(compilation, KJIT_SEVERITY_NOTE, at, "%s", text);
        else if (strstr(text, "not viable"))
            report(compilation, KJIT_SEVERITY_NOTE, NOWHERE, "%s", text);
    }
}

void unit_report_diagnostics(Unit *unit) {
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit->clang) && unit->compilation->error_count < MOST_ERRORS;
         i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->clang, i);
        const char *option = take_string(unit->compilation->arena, clang_getDiagnosticOption(diagnostic, NULL));
        if (strcmp(option, "-Wdate-time") == 0)
            unit->compilation->is_uncacheable = true;

        else if (is_error(diagnostic) || (strcmp(option, "-Wpre-c++17-compat") != 0 && !is_about_ptx(diagnostic)))
            report_diagnostic(unit, diagnostic);
        clang_disposeDiagnostic(diagnostic);
    }
}
