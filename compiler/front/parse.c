// Runs clang on the source.
#include "base/file.h"
#include "compiler/front/front.h"
#include "compiler/front/unit.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char *const fixed_arguments[] = {
    "-x",
    "c++",
    "-std=c++17",
    "--target=nvptx64-nvidia-cuda",
    "--cuda-path=/nonexistent",
    "-nostdinc",
    "-fno-builtin",
    (char)-1 < 0 ? "-fsigned-char" : "-funsigned-char",
    "-Xclang",
    "-disable-pragma-debug-crash",
    "-ferror-limit=0",
    "-fbracket-depth=1024",
    // Two warnings that only kjit reads: they reveal what the AST hides.
    "-Wpre-c++17-compat",
    "-Wdate-time",
    // What C allows, and nvcc with it.
    "-Wno-c++11-narrowing",
    "-Wno-register",
    "-Wno-reserved-user-defined-literal",
    "-Wno-c99-designator",
    "-Wno-reorder-init-list",
    "-Wno-writable-strings",
    "-Wno-duplicate-decl-specifier",
    "-Wno-vla-cxx-extension",
    "-Wno-pragma-once-outside-header",
    "-Wno-gnu-folding-constant",
    // Blanking out a body causes these, and a kernel that reaches such a function gets an error.
    "-Wno-undefined-inline",
    "-Wno-undefined-internal",
    "-include",
    (LIBRARY_FOLDER "kjit/start.h"),
    "-I",
    MEMORY_FOLDER,
    "-idirafter",
    LIBRARY_FOLDER,
};

const char *take_string(Arena *arena, CXString string) {
    const char *text = clang_getCString(string);
    const char *copy = arena_string(arena, text ? text : "");
    clang_disposeString(string);
    return copy;
}

const char *front_clang_version(Arena *arena) { return take_string(arena, clang_getClangVersion()); }

void unit_release(void *unit) {
    Unit *released = unit;
    if (released->clang) clang_disposeTranslationUnit(released->clang);
    buffer_free(&released->early_warnings);
}

static uint32_t add_source_file(Unit *unit, CXFile file) {
    Compilation *compilation = unit->compilation;
    const char *path = take_string(compilation->arena, clang_getFileName(file));
    SourceFile source = {.name = path, .is_library = starts_with(path, LIBRARY_FOLDER)};
    if (source.is_library) source.name++;
    if (starts_with(path, MEMORY_FOLDER)) source.name += strlen(MEMORY_FOLDER);
    if (strcmp(path, unit->main_path) == 0) source.name = compilation->request->source.name;
    Bytes text = {0};
    text.data = clang_getFileContents(unit->clang, file, &text.size);
    LIST_ADD(compilation->arena, compilation->file_texts, ((FileText){text.data ? text : bytes_of(""), 0}));
    LIST_ADD(compilation->arena, compilation->module->files, source);
    return compilation->module->files.count - 1;
}

Position unit_position(Unit *unit, CXSourceLocation location) {
    CXFile file;
    Position position = {0};
    clang_getFileLocation(location, &file, &position.line, &position.column, NULL);
    if (!file) return NOWHERE;
    uint32_t *number = map_get(&unit->file_numbers, KEY_OF(file));
    if (!number) {
        number = ARENA_NEW(unit->compilation->arena, uint32_t);
        *number = add_source_file(unit, file);
        map_put(unit->compilation->arena, &unit->file_numbers, KEY_OF(file), number);
    }
    position.file = *number;
    return position;
}

// Each question has a line of its own, counted back from the end, which is how an error finds its question.
static Bytes source_with_questions(const Unit *unit) {
    Bytes source = unit->compilation->request->source.text;
    LIST_EACH (file, unit->blanked)
        if (strcmp(file->Filename, unit->main_path) == 0) source = (Bytes){file->Contents, file->Length};
    if (!unit->questions.count) return source;
    Buffer text = {0};
    buffer_add(&text, source.data, source.size);
    buffer_text(&text, "\n");
    LIST_EACH (question, unit->questions)
        buffer_printf(&text, "\nnamespace " QUESTIONS " { %s }",
                      question->is_withdrawn ? "typedef int __withdrawn;" : question->text);
    return buffer_keep(&text, unit->compilation->arena);
}

// An empty file system in place of the real one stops every way of reaching a file: __has_include and #embed too.
static const char *empty_file_system(Compilation *compilation) {
    // It is described in a new pipe for each parse, since even a file in memory counts against a file size limit.
    static int description = -1;
    int ends[2] = {-1, -1};
    Bytes text = bytes_of("{'version': 0, 'fallthrough': false, 'roots': []}");
    close(description);
    int error = pipe(ends) == 0 ? file_write_descriptor(ends[1], text) : errno;
    close(ends[1]);
    description = ends[0];
    if (error)
        GIVE_UP(compilation, KJIT_ERROR_UNAVAILABLE, "cannot hide the file system from the compiler: %s",
                strerror(error));
    const char *path = arena_printf(compilation->arena, "/proc/self/fd/%d", description);
    if (!file_exists(path))
        GIVE_UP(compilation, KJIT_ERROR_UNAVAILABLE, "cannot hide the file system from the compiler without /proc");
    return path;
}

static void run_clang(Unit *unit) {
    static CXIndex index;
    if (!index) index = clang_createIndex(0, 0);
    Compilation *compilation = unit->compilation;
    Arena *arena = compilation->arena;

    StringList arguments = {0};
    for (size_t i = 0; i < COUNT_OF(fixed_arguments); i++) LIST_ADD(arena, arguments, fixed_arguments[i]);
    LIST_EACH (folder, unit->include_dirs) {
        LIST_ADD(arena, arguments, "-I");
        LIST_ADD(arena, arguments, *folder);
    }
    if (compilation->request->sees_no_files) {
        LIST_ADD(arena, arguments, "-ivfsoverlay");
        LIST_ADD(arena, arguments, empty_file_system(compilation));
    }
    UnsavedList files = {0};
    Bytes source = source_with_questions(unit);
    LIST_ADD(arena, files, ((struct CXUnsavedFile){unit->main_path, source.data, source.size}));
    LIST_EACH (header, compilation->request->headers)
        LIST_ADD(arena, files,
                 ((struct CXUnsavedFile){arena_printf(arena, MEMORY_FOLDER "%s", header->name), header->text.data,
                                         header->text.size}));
    LIST_EACH (file, compilation->request->files)
        LIST_ADD(arena, files, ((struct CXUnsavedFile){file->name, file->text.data, file->text.size}));
    prelude_files(unit, &files);
    // Of two texts for one name, clang takes the later.
    LIST_EACH (file, unit->blanked)
        if (strcmp(file->Filename, unit->main_path) != 0) LIST_ADD(arena, files, *file);

    if (unit->clang) clang_disposeTranslationUnit(unit->clang);
    unit->clang = NULL;
    enum CXErrorCode error = clang_parseTranslationUnit2(
        index, unit->main_path, arguments.items, (int)arguments.count, files.items, files.count,
        CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing, &unit->clang);
    if (error)
        GIVE_UP(compilation, KJIT_ERROR_COMPILE, "%s: error: libclang could not parse it (code %d)\n",
                compilation->request->source.name, error);
}

typedef struct {
    Unit *unit;
    bool learned;
} Learner;

static void learn_from_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    (void)stack;
    Learner *learner = data;
    Arena *arena = learner->unit->compilation->arena;
    if (!depth || starts_with(take_string(arena, clang_getFileName(file)), LIBRARY_FOLDER)) return;
    Bytes text = {0};
    text.data = clang_getFileContents(learner->unit->clang, file, &text.size);
    if (text.data) learner->learned |= vocabulary_learn(&learner->unit->vocabulary, arena, text);
}

// Included files are known only after a parse. If they name more builtins, it is repeated.
static bool vocabulary_grew(Unit *unit) {
    Learner learner = {unit, false};
    clang_getInclusions(unit->clang, learn_from_file, &learner);
    return learner.learned;
}

static const char *main_path(const Compilation *compilation) {
    const Request *request = compilation->request;
    const char *name = request->source.name, *slash = strrchr(name, '/');
    if (!request->is_file) return arena_printf(compilation->arena, MEMORY_FOLDER "%s.source", slash ? slash + 1 : name);
    return name[0] == '-' || name[0] == '@' ? arena_printf(compilation->arena, "./%s", name) : name;
}

static void start_module(Unit *unit) {
    Compilation *compilation = unit->compilation;
    unit->file_numbers = unit->fragments = (Map){0};
    compilation->module = module_new(compilation->arena);
    compilation->file_texts.count = 0;
    buffer_truncate(&compilation->diagnostics, 0);
    unit_position(unit, clang_getLocation(unit->clang, clang_getFile(unit->clang, unit->main_path), 1, 1));
}

// Build systems pass the toolkit's own folder, whose headers would hide the stand-ins and need nvcc.
static StringList users_folders(Compilation *compilation) {
    StringList folders = {0};
    LIST_EACH (folder, compilation->request->include_dirs)
        if (compilation->request->sees_no_files ||
            !depend_on_presence(compilation, arena_printf(compilation->arena, "%s/cuda_runtime_api.h", *folder)) ||
            !depend_on_presence(compilation,
                                arena_printf(compilation->arena, "%s/device_launch_parameters.h", *folder)))
            LIST_ADD(compilation->arena, folders, *folder);
    return folders;
}

void unit_parse(Unit *unit) {
    Compilation *compilation = unit->compilation;
    const Request *request = compilation->request;
    Arena *arena = compilation->arena;
    unit->main_path = main_path(compilation);
    if (!unit->host_text) unit->host_text = request->source.text.data;
    unit->include_dirs = users_folders(compilation);
    vocabulary_learn(&unit->vocabulary, arena, bytes_of("__assertfail"));
    vocabulary_learn(&unit->vocabulary, arena, source_with_questions(unit));
    LIST_EACH (define, request->defines) vocabulary_learn(&unit->vocabulary, arena, bytes_of(*define));
    LIST_EACH (header, request->headers) vocabulary_learn(&unit->vocabulary, arena, header->text);
    bool has_errors;
    do {
        do run_clang(unit);
        while (vocabulary_grew(unit));
        start_module(unit);
        unit_record_dependencies(unit);
        has_errors = unit_has_errors(unit), unit->had_errors |= has_errors;
    } while (has_errors && unit_salvage(unit));

    buffer_text(&compilation->diagnostics, buffer_string(&unit->early_warnings));
    unit_report_diagnostics(unit);
    if (compilation->error_count) compilation_stop(compilation, KJIT_ERROR_COMPILE);
}
