// Finds the kernels and drives their translation.
#include "compiler/front/front.h"

#include "base/nearest.h"
#include "compiler/front/translator.h"

#include <string.h>

typedef struct {
    const char *name; // with its namespaces
    CXCursor cursor;
} Found;

typedef struct {
    LIST(Found) kernels, templates;
} Survey;

CXCursor ask_clang(Translator *t, const char *before, const char *after, const char *failure, CXCursor user) {
    Unit *unit = t->unit;
    for (uint32_t i = 0;; i++) {
        Question question = {.text = arena_printf(t->arena, "%s __q%u%s", before, i, after), .failure = failure};
        if (i < unit->questions.count && strcmp(unit->questions.items[i].text, question.text) != 0) continue;
        if (i < t->answers.count) return t->answers.items[i];
        if (i < unit->questions.count) REFUSE_AT(t, user, "%s", failure);
        CXFile file;
        clang_getFileLocation(clang_getCursorLocation(user), &file, &question.line, &question.column, NULL);
        if (file) question.file = take_string(t->arena, clang_getFileName(file));
        LIST_ADD(t->arena, unit->questions, question);
        longjmp(t->ask_clang, 1);
    }
}

static void survey_scope(Translator *t, CXCursor scope, const char *prefix, Survey *survey) {
    CursorList children = children_of(t, scope);
    LIST_EACH (child, children) {
        if (child->kind == CXCursor_LinkageSpec || child->kind == CXCursor_UnexposedDecl)
            survey_scope(t, *child, prefix, survey);
        if (child->kind == CXCursor_Namespace) {
            const char *name = clang_Cursor_isAnonymous(*child) ? "" : spelling_of(t, *child);
            if (strcmp(name, QUESTIONS) == 0)
                LIST_ADD(t->arena, t->answers, last_child(t, *child));
            else
                survey_scope(t, *child, name[0] ? arena_printf(t->arena, "%s%s::", prefix, name) : prefix, survey);
        }
        bool is_template = child->kind == CXCursor_FunctionTemplate;
        if ((child->kind != CXCursor_FunctionDecl && !is_template) || !clang_isCursorDefinition(*child) ||
            !has_mark(t, *child, "kjit.global"))
            continue;
        Found found = {arena_printf(t->arena, "%s%s", prefix, spelling_of(t, *child)), *child};
        if (is_template)
            LIST_ADD(t->arena, survey->templates, found);
        else if (clang_Cursor_isNull(clang_getSpecializedCursorTemplate(*child)))
            LIST_ADD(t->arena, survey->kernels, found);
    }
}

static void add_kernel(Translator *t, const Survey *survey, Found kernel) {
    LIST_EACH (other, survey->kernels)
        if (strcmp(other->name, kernel.name) == 0 && !clang_equalCursors(other->cursor, kernel.cursor))
            REFUSE_AT(t, other->cursor,
                      "two kernels are named '%s', but a kernel is launched by its name alone; rename one",
                      kernel.name);
    require_function(t, kernel.cursor, position_at(t, kernel.cursor))->name = kernel.name;
}

static void add_instance(Translator *t, const char *name) {
    const char *failure = arena_printf(t->arena, "cannot make the kernel '%s'", name);
    if (strpbrk(name, ";{}\r\n\"#"))
        REFUSE(t->compilation, NOWHERE, "%s: that is not a name with template arguments", failure);
    CXCursor reference = clang_Cursor_getVarDeclInitializer(
        ask_clang(t, "auto", arena_printf(t->arena, " = &%s;", name), failure, clang_getNullCursor()));
    while (reference.kind != CXCursor_DeclRefExpr) reference = last_child(t, reference);
    CXCursor instance = clang_getCursorReferenced(reference);
    if (!has_mark(t, instance, "kjit.global")) REFUSE_AT(t, instance, "%s: it is not declared __global__", failure);
    require_function(t, instance, NOWHERE)->name = name;
}

static _Noreturn void refuse_name(Translator *t, const Survey *survey, const char *name) {
    Nearest nearest = {.typed = name};
    const char *known = "";
    LIST_EACH (found, survey->templates)
        if (strcmp(found->name, name) == 0)
            REFUSE_AT(t, found->cursor, "the kernel '%s' is a template; give its arguments, as in '%s<float, 4>'", name,
                      name);
    LIST_EACH (found, survey->kernels) {
        nearest_consider(&nearest, found->name);
        known = arena_printf(t->arena, "%s%s%s", known, known[0] ? ", " : "", found->name);
    }
    report(t->compilation, "error", NOWHERE, "there is no kernel named '%s' (it has: %s)%s", name,
           known[0] ? known : "none", nearest_hint(&nearest));
    compilation_stop(t->compilation, KJIT_ERROR_NOT_FOUND);
}

static void add_named(Translator *t, const Survey *survey, const char *name) {
    if (strchr(name, '<')) {
        add_instance(t, name);
        return;
    }
    LIST_EACH (found, survey->kernels) {
        if (strcmp(found->name, name) != 0) continue;
        add_kernel(t, survey, *found);
        return;
    }
    refuse_name(t, survey, name);
}

static void translate_unit(Translator *t) {
    const Request *request = t->compilation->request;
    Survey survey = {0};
    survey_scope(t, clang_getTranslationUnitCursor(t->unit->clang), "", &survey);
    LIST_EACH (name, request->kernels) add_named(t, &survey, *name);
    if (!request->kernels.count) {
        if (!survey.kernels.count && survey.templates.count) refuse_name(t, &survey, survey.templates.items[0].name);
        if (!survey.kernels.count)
            REFUSE(t->compilation, NOWHERE, "there is no kernel: no function is declared __global__");
        LIST_EACH (found, survey.kernels) add_kernel(t, &survey, *found);
    }
    translate_pending(t);
}

// Returns false if a new question came up, which needs another parse.
static bool try_to_translate(Unit *unit) {
    Compilation *compilation = unit->compilation;
    Translator *t = ARENA_NEW(compilation->arena, Translator);
    *t = (Translator){
        .unit = unit, .compilation = compilation, .arena = compilation->arena, .module = compilation->module};
    if (setjmp(t->ask_clang)) return false;
    translate_unit(t);
    return true;
}

void front_translate(Compilation *compilation) {
    Unit *unit = ARENA_NEW(compilation->arena, Unit);
    unit->compilation = compilation;
    compilation->release = unit_release;
    compilation->resource = unit;
    do unit_parse(unit);
    while (!try_to_translate(unit));
    unit_record_dependencies(unit);
}
