// One source as clang parsed it.
#ifndef COMPILER_FRONT_UNIT_H
#define COMPILER_FRONT_UNIT_H

#include "compiler/compilation.h"

#include <clang-c/Index.h>

// Folders that exist only for clang: kjit's headers, and the sources and headers given as strings.
#define LIBRARY_FOLDER "/<kjit>/"
#define MEMORY_FOLDER "/<memory>/"
// The namespace of the code that kjit appends to the source in order to ask clang something.
#define QUESTIONS "__kjit_questions"

typedef LIST(struct CXUnsavedFile) UnsavedList;

// The builtins and vector types to declare. Declaring all of them would cost more than the rest of the compile.
typedef struct {
    Map mentioned;
    bool everything;
} Vocabulary;

// A declaration appended to the source, named q<index>. `failure` is reported if clang rejects it; with none, it is
// withdrawn.
typedef struct {
    const char *text, *failure;
    const char *file;
    unsigned line, column;
    bool is_withdrawn;
} Question;

// A declaration, or a function's body, that was blanked out because it does not compile.
typedef struct {
    const char *name; // "" if clang could not tell
    const char *file;
    unsigned line;
    bool is_kernel, is_template, is_whole;
    const char *diagnostics;
} Casualty;

typedef struct {
    Compilation *compilation;
    CXTranslationUnit clang;
    const char *main_path;
    StringList include_dirs;
    Vocabulary vocabulary;
    LIST(Question) questions;
    bool had_errors; // in any parse
    Map file_numbers, fragments;
    UnsavedList blanked;   // the files in which something was blanked out, as they now are
    const char *host_text; // the source and those files, as they were
    LIST(Casualty) casualties;
    StringList missing_includes;
    Buffer early_warnings; // from parses that were thrown away
    Map unusable_variables;
} Unit;

// parse.c. Parses, or parses again with the questions added since. Stops the compile on an error.
void unit_parse(Unit *unit);
void unit_release(void *unit);
Position unit_position(Unit *unit, CXSourceLocation location);
const char *take_string(Arena *arena, CXString string);

// prelude.c. Returns whether the text names a builtin that was not yet in the vocabulary.
bool vocabulary_learn(Vocabulary *vocabulary, Arena *arena, Bytes text);
void prelude_files(const Unit *unit, UnsavedList *files);

// diagnostics.c
bool is_error(CXDiagnostic diagnostic);
bool unit_has_errors(const Unit *unit);
void unit_report_diagnostics(Unit *unit);
void report_diagnostic(Unit *unit, CXDiagnostic diagnostic);
Question *question_at(const Unit *unit, Position position);

// salvage.c. Blanks out what stops the source from compiling, and returns whether there was anything that it could.
bool unit_salvage(Unit *unit);
// Adds the errors of the casualties with this name, and of those that they lacked in turn. Returns whether any has it.
bool unit_report_casualty(Unit *unit, const char *name);

// missing.c
bool is_missing_include(Unit *unit, CXDiagnostic diagnostic);
// Refuses a conditional that a missing header might have decided.
void unit_check_conditionals(Unit *unit);

// dependencies.c
void unit_record_dependencies(Unit *unit);

#endif
