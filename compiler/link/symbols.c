// Finds the definition that a name stands for, and explains one that is missing or doubled.
#include "compiler/link/linker.h"

enum { MOST_ERRORS = 20, MOST_CANDIDATES = 6 };

static void add_refusal(Linker *linker, Bytes refusal) {
    buffer_add(&linker->compilation->packed_diagnostics, refusal.data, refusal.size);
}

void pass_on_refusal(Linker *linker, Bytes refusal, const char *name, Position user) {
    add_refusal(linker, refusal);
    if (name && user.line && !linker->module->files.items[user.file].is_library)
        STOP_WITH_NOTE(linker, user, "'%s' is used here", name);
    compilation_stop(linker->compilation, KJIT_ERROR_COMPILE);
}

static bool conflict(const Symbol *a, const Symbol *b) {
    if (a->binding == BINDING_WEAK || b->binding == BINDING_WEAK) return false;
    return a->binding == BINDING_STRONG || b->binding == BINDING_STRONG;
}

static void report_doubled(Linker *linker, const Definition *first, const Definition *second) {
    Position here = position_of_symbol(second->input, second->symbol);
    Position there = position_of_symbol(first->input, first->symbol);
    const SourceFile *files = linker->module->files.items;
    bool is_in_header = here.line == there.line && strcmp(files[here.file].name, files[there.file].name) == 0;
    REPORT_ERROR(linker->compilation, here, "'%s' is defined in both %s and %s; %s", second->symbol->name,
                 first->input->name, second->input->name,
                 is_in_header ? "a definition in a header must be inline or static"
                              : "keep one definition, or make them static");
    report(linker->compilation, KJIT_SEVERITY_NOTE, there, "the other definition is here");
}

// Host code may well be doubled, as `main` is among programs, so that counts only where a kernel reaches it.
static void add_definition(Linker *linker, Input *input, const Symbol *symbol) {
    Definition *added = ARENA_NEW(linker->arena, Definition);
    *added = (Definition){input, symbol, NULL};
    Definition *last = NULL, *rival = NULL;
    for (Definition *each = map_get(&linker->definitions, bytes_of(symbol->mangled)); each; each = each->next) {
        if (!rival && each->symbol->is_for_device && conflict(each->symbol, symbol)) rival = each;
        last = each;
    }
    if (rival && symbol->is_for_device && linker->compilation->error_count < MOST_ERRORS)
        report_doubled(linker, rival, added);
    if (last)
        last->next = added;
    else
        map_put(linker->arena, &linker->definitions, bytes_of(symbol->mangled), added);
}

void gather_definitions(Linker *linker) {
    LIST_EACH (input, linker->inputs)
        LIST_EACH (symbol, input->object.symbols)
            if (symbol->mangled[0] && symbol->binding != BINDING_UNDEFINED) add_definition(linker, input, symbol);
    if (linker->compilation->error_count) compilation_stop(linker->compilation, KJIT_ERROR_COMPILE);
}

// Says why a definition of the same name does not serve.
static void note_candidate(Linker *linker, const Symbol *wanted, const Input *input, const Symbol *other) {
    const char *reason = "only one of the two is extern \"C\"";
    if (other->binding == BINDING_LOCAL && other->kind == SYMBOL_VARIABLE && starts_with(other->type, "const "))
        reason = "it is private to that source, as a const variable is unless it is declared extern there";
    else if (other->binding == BINDING_LOCAL)
        reason = "it is private to that source, being static or in an anonymous namespace";
    else if (other->refusal.size && !other->mangled[0])
        reason = "it does not compile";
    else if (strcmp(other->type, wanted->type) != 0)
        reason = arena_printf(linker->arena, "its type is '%s'", other->type);
    else if (other->binding == BINDING_INLINE)
        reason = "it is inline, so each source that uses it must include it";
    report(linker->compilation, KJIT_SEVERITY_NOTE, position_of_symbol(input, other), "%s defines a '%s' here, but %s",
           input->name, other->name, reason);
    if (!other->mangled[0]) add_refusal(linker, other->refusal);
}

static _Noreturn void refuse_missing(Linker *linker, const Input *input, const Symbol *symbol, Position user) {
    Position declared = position_of_symbol(input, symbol);
    bool is_users = user.line && !linker->module->files.items[user.file].is_library;
    REPORT_ERROR(linker->compilation, is_users ? user : declared, "'%s' is used, but none of the sources defines it",
                 symbol->name);
    report(linker->compilation, KJIT_SEVERITY_NOTE, declared, "it is declared here, as '%s'", symbol->type);
    unsigned candidates = 0;
    LIST_EACH (other_input, linker->inputs) {
        LIST_EACH (other, other_input->object.symbols) {
            if (other->kind == SYMBOL_RECORD || other->binding == BINDING_UNDEFINED) continue;
            if (strcmp(other->name, symbol->name) == 0 && candidates++ < MOST_CANDIDATES)
                note_candidate(linker, symbol, other_input, other);
        }
    }
    compilation_stop(linker->compilation, KJIT_ERROR_COMPILE);
}

const Definition *resolve(Linker *linker, const Input *input, const Symbol *symbol, Position user) {
    const Definition *chosen = map_get(&linker->definitions, bytes_of(symbol->mangled));
    if (!chosen) refuse_missing(linker, input, symbol, user);
    for (const Definition *each = chosen->next; each; each = each->next) {
        if (conflict(chosen->symbol, each->symbol)) {
            report_doubled(linker, chosen, each);
            compilation_stop(linker->compilation, KJIT_ERROR_COMPILE);
        }
        if (chosen->symbol->binding == BINDING_WEAK && each->symbol->binding != BINDING_WEAK) chosen = each;
    }
    // Each source that has a body for it uses its own, and is told itself if that is refused.
    bool has_own = symbol->kind == SYMBOL_FUNCTION && symbol->binding == BINDING_INLINE;
    if (chosen->symbol->refusal.size && !has_own)
        pass_on_refusal(linker, chosen->symbol->refusal, chosen->input == input ? NULL : symbol->name, user);
    return chosen;
}
