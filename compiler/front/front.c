// Finds the kernels and drives their translation.
#include "compiler/front/front.h"

#include "base/nearest.h"
#include "compiler/front/instances.h"
#include "compiler/front/translator.h"

#include <string.h>

typedef struct {
    const char *name; // with its namespaces
    CXCursor cursor;
} Found;

typedef struct {
    LIST(Found) kernels, templates, variables;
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
        if (child->kind == CXCursor_VarDecl && clang_isCursorDefinition(*child) &&
            (has_mark(t, *child, "kjit.device") || has_mark(t, *child, "kjit.constant")))
            LIST_ADD(t->arena, survey->variables,
                     ((Found){arena_printf(t->arena, "%s%s", prefix, spelling_of(t, *child)), *child}));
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

static CXCursor instance_in(Translator *t, CXCursor answer) {
    CXCursor reference = clang_Cursor_getVarDeclInitializer(answer);
    while (reference.kind != CXCursor_DeclRefExpr) reference = last_child(t, reference);
    return clang_getCursorReferenced(reference);
}

static void add_instance(Translator *t, const char *name) {
    const char *failure = arena_printf(t->arena, "cannot make the kernel '%s'", name);
    if (strpbrk(name, ";{}\r\n\"#"))
        REFUSE(t->compilation, NOWHERE, "%s: that is not a name with template arguments", failure);
    const char *stem = arena_copy(t->arena, name, strcspn(name, "<")),
               *last_part = strrchr(stem, ':') ? strrchr(stem, ':') + 1 : stem;
    LIST_EACH (casualty, t->unit->casualties)
        if (casualty->is_kernel && strcmp(casualty->name, last_part) == 0 && unit_report_casualty(t->unit, last_part))
            compilation_stop(t->compilation, KJIT_ERROR_COMPILE);
    CXCursor instance =
        instance_in(t, ask_clang(t, "auto", arena_printf(t->arena, " = &%s;", name), failure, clang_getNullCursor()));
    if (!has_mark(t, instance, "kjit.global")) REFUSE_AT(t, instance, "%s: it is not declared __global__", failure);
    require_function(t, instance, NOWHERE)->name = name;
}

static _Noreturn void refuse_name(Translator *t, const Survey *survey, const char *name) {
    Nearest nearest = {.typed = name};
    const char *known = "", *last_part = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
    if (unit_report_casualty(t->unit, last_part) || unit_report_casualty(t->unit, ""))
        compilation_stop(t->compilation, KJIT_ERROR_COMPILE);
    LIST_EACH (found, survey->templates)
        if (strcmp(found->name, name) == 0)
            REFUSE_AT(t, found->cursor, "the kernel '%s' is a template; give its arguments, as in '%s<float, 4>'", name,
                      name);
    LIST_EACH (found, survey->kernels) {
        nearest_consider(&nearest, found->name);
        known = arena_printf(t->arena, "%s%s%s", known, known[0] ? ", " : "", found->name);
    }
    report(t->compilation, KJIT_SEVERITY_ERROR, NOWHERE, "there is no kernel named '%s' (it has: %s)%s", name,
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

// With no kernel named, a template gives the instances that the source spells out, as in `k<float, 4><<<1, 1>>>()`.
// One whose arguments mean nothing outside its host function is left out.
static void add_spelled_instances(Translator *t, const char *qualified) {
    const char *name = strrchr(qualified, ':') ? strrchr(qualified, ':') + 1 : qualified;
    StringList lists = spelled_instances(t->arena, bytes_of(t->unit->host_text), name);
    LIST_EACH (list, lists) {
        const char *instance = arena_printf(t->arena, "%s%s", qualified, *list);
        CXCursor answer =
            ask_clang(t, "auto", arena_printf(t->arena, " = &%s;", instance), NULL, clang_getNullCursor());
        if (answer.kind == CXCursor_VarDecl) require_function(t, instance_in(t, answer), NOWHERE)->name = instance;
    }
}

static void add_all_kernels(Translator *t, const Survey *survey) {
    // A module may hold only templates, since its kernels are named later.
    const Request *request = t->compilation->request;
    bool is_module = request->goal >= GOAL_LOAD, wants_instances = !is_module || request->spelled_instances;
    LIST_EACH (casualty, t->unit->casualties) {
        bool is_wanted =
            casualty->is_kernel &&
            (!casualty->is_template ||
             (wants_instances && spelled_instances(t->arena, bytes_of(t->unit->host_text), casualty->name).count));
        if (is_wanted && unit_report_casualty(t->unit, casualty->name))
            compilation_stop(t->compilation, KJIT_ERROR_COMPILE);
    }
    LIST_EACH (found, survey->kernels) add_kernel(t, survey, *found);
    LIST_EACH (found, survey->templates)
        if (wants_instances) add_spelled_instances(t, found->name);
    if (t->pending.count || (is_module && survey->templates.count)) return;
    LIST_EACH (casualty, t->unit->casualties)
        if (casualty->is_kernel && unit_report_casualty(t->unit, casualty->name))
            compilation_stop(t->compilation, KJIT_ERROR_COMPILE);
    if (survey->templates.count) refuse_name(t, survey, survey->templates.items[0].name);
    if (t->unit->casualties.count) buffer_text(&t->compilation->diagnostics, t->unit->casualties.items[0].diagnostics);
    REFUSE(t->compilation, NOWHERE, "there is no kernel: no function is declared __global__");
}

// One that cannot be translated is struck off, and the translation starts again.
static void add_if_usable(Translator *t, const Found *variable) {
    Compilation *compilation = t->compilation;
    jmp_buf outer;
    memcpy(outer, compilation->stop, sizeof outer);
    map_put(t->arena, &t->unit->unusable_variables, bytes_of(variable->name), t);
    if (setjmp(compilation->stop)) {
        compilation->error_count = 0;
        compilation->status = KJIT_OK;
        longjmp(t->ask_clang, 1);
    }
    declare_static(t, variable->cursor, variable->cursor);
    map_put(t->arena, &t->unit->unusable_variables, bytes_of(variable->name), NULL);
    memcpy(compilation->stop, outer, sizeof outer);
}

// The host may look up a variable that no kernel uses yet.
static void add_unreached_variables(Translator *t, const Survey *survey) {
    LIST_EACH (found, survey->variables)
        if (!cursor_get(&t->declarations, found->cursor) &&
            !map_get(&t->unit->unusable_variables, bytes_of(found->name)))
            add_if_usable(t, found);
}

// With a declaration gone, its name may have quietly found another.
static void check_casualties(Translator *t) {
    LIST_EACH (casualty, t->unit->casualties) {
        if (!casualty->is_whole || !map_get(&t->used_names, bytes_of(casualty->name))) continue;
        unit_report_casualty(t->unit, casualty->name);
        REFUSE(t->compilation, NOWHERE, "a kernel uses the name '%s', and one declaration of it does not compile",
               casualty->name);
    }
    if (t->unit->casualties.count)
        report(t->compilation, KJIT_SEVERITY_WARNING, NOWHERE,
               "skipped %u declaration%s that no kernel uses and that kjit cannot compile, the first at %s:%u",
               t->unit->casualties.count, t->unit->casualties.count == 1 ? "" : "s", t->unit->casualties.items[0].file,
               t->unit->casualties.items[0].line);
}

static void translate_unit(Translator *t) {
    const Request *request = t->compilation->request;
    Survey survey = {0};
    survey_scope(t, clang_getTranslationUnitCursor(t->unit->clang), "", &survey);
    LIST_EACH (name, request->kernels) add_named(t, &survey, *name);
    if (!request->kernels.count) add_all_kernels(t, &survey);
    translate_pending(t);
    check_casualties(t);
    if (!request->is_instance) add_unreached_variables(t, &survey);
}

// Returns false if a new question came up, which needs another parse.
static bool try_to_translate(Unit *unit) {
    Compilation *compilation = unit->compilation;
    Translator *t = ARENA_NEW(compilation->arena, Translator);
    *t = (Translator){
        .unit = unit, .compilation = compilation, .arena = compilation->arena, .module = compilation->module};
    jmp_buf stop;
    memcpy(stop, compilation->stop, sizeof stop);
    if (setjmp(t->ask_clang)) {
        memcpy(compilation->stop, stop, sizeof stop);
        return false;
    }
    translate_unit(t);
    return true;
}

static Unit *start_unit(Compilation *compilation, bool declares_everything) {
    Unit *unit = ARENA_NEW(compilation->arena, Unit);
    unit->compilation = compilation, unit->vocabulary.everything = declares_everything;
    compilation->release = unit_release, compilation->resource = unit;
    return unit;
}

static void parse_and_translate(Unit *unit) {
    do unit_parse(unit);
    while (!try_to_translate(unit));
}

// Returns false if it failed in a way that a fuller vocabulary might mend.
static bool try_with_few_builtins(Unit *unit) {
    Compilation *compilation = unit->compilation;
    jmp_buf outer;
    memcpy(outer, compilation->stop, sizeof outer);
    if (!setjmp(compilation->stop)) parse_and_translate(unit);
    memcpy(compilation->stop, outer, sizeof outer);
    if (compilation->status == KJIT_OK) return true;
    if (!unit->had_errors || unit->vocabulary.everything) compilation_stop(compilation, compilation->status);
    return false;
}

// Errors in host code do not count until a kernel needs that code, so most whole files never pay for every builtin.
void front_translate(Compilation *compilation) {
    Unit *first = start_unit(compilation, false);
    if (try_with_few_builtins(first)) return;
    unit_release(first);
    compilation->status = KJIT_OK, compilation->error_count = 0;
    compilation->artifact.includes.count = 0;
    parse_and_translate(start_unit(compilation, true));
}
