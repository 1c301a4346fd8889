// Gives everything a name that NVRTC accepts, that is unique, and that hides no builtin. Kernels and variables keep
// their own where they can, since hosts look them up.
#include "compiler/emit/emitter.h"

#include <string.h>

// What NVRTC or nvcc declares, beyond the table of builtins.
static const char *const predeclared[] = {
    "main",        "cg",        "cooperative_groups",
    "nv",          "nvcuda",    "std",
    "assert",      "offsetof",  "NULL",
    "size_t",      "ptrdiff_t", "clock_t",
    "malloc",      "free",      "alloca",
    "vprintf",     "any",       "all",
    "ballot",      "fdivide",   "saturate",
    "mulhi",       "mul24",     "umul24",
    "mul64hi",     "trap",      "brkpt",
    "syncthreads", "half",      "half2",
    "dim3",        "linux",     "unix",
};

static bool is_vector_name(const char *name) {
    static const char *const families[] = {"char", "short", "int", "longlong", "long", "float", "double"};
    name += starts_with(name, "make_") ? strlen("make_") : 0;
    name += *name == 'u';
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (starts_with(name, families[i]) && name[strlen(families[i])] >= '1' && name[strlen(families[i])] <= '4' &&
            !name[strlen(families[i]) + 1])
            return true;
    return false;
}

static bool is_reserved(const char *name) {
    static Arena arena;
    static Map reserved;
    if (!reserved.count) {
        for (size_t i = 0; i < COUNT_OF(predeclared); i++)
            map_put(&arena, &reserved, bytes_of(predeclared[i]), &reserved);
        for (size_t i = 0; i < BUILTIN_COUNT; i++)
            if (builtins[i].scope < SCOPE_CG) map_put(&arena, &reserved, bytes_of(builtins[i].name), &reserved);
    }
    return map_get(&reserved, bytes_of(name)) || is_vector_name(name) || strcmp(name, "cuda") == 0;
}

// Each run of other characters becomes one underscore.
static const char *identifier_from(Emitter *e, const char *name) {
    char *text = arena_alloc(e->arena, strlen(name) + 1);
    size_t size = 0;
    for (const char *at = name; *at; at++) {
        if (!is_identifier_char(*at)) continue;
        if (size && !is_identifier_char(at[-1])) text[size++] = '_';
        text[size++] = *at;
    }
    bool needs_prefix = !size || text[0] <= '9' || starts_with(text, "__") || starts_with(text, "kjit_");
    return needs_prefix ? arena_printf(e->arena, "user_%s", text) : text;
}

static const char *claim(Emitter *e, Map *scope, const char *wish) {
    const char *stem = identifier_from(e, wish), *name = stem;
    // Each name remembers the last number tried after it, so that a thousand loops over `i` cost a thousand tries.
    uint32_t *number = map_get(scope, bytes_of(stem));
    if (!number) number = ARENA_NEW(e->arena, uint32_t);
    while (is_reserved(name) || map_get(&e->module_names, bytes_of(name)) || map_get(scope, bytes_of(name)))
        name = arena_printf(e->arena, "%s_%u", stem, ++*number + 1);
    map_put(e->arena, scope, bytes_of(stem), number);
    if (name != stem) map_put(e->arena, scope, bytes_of(name), ARENA_NEW(e->arena, uint32_t));
    return name;
}

void name_module(Emitter *e) {
    const Module *module = e->module;
    Map *scope = &e->module_names;
    e->type_names = ARENA_ARRAY(e->arena, const char *, module->types.count);
    e->variable_names = ARENA_ARRAY(e->arena, const char *, module->variables.count);
    e->function_names = ARENA_ARRAY(e->arena, const char *, module->functions.count);
    LIST_EACH (function, module->functions)
        if ((*function)->is_kernel) e->function_names[(*function)->id] = claim(e, scope, (*function)->name);
    LIST_EACH (variable, module->variables)
        if ((*variable)->space != SPACE_LOCAL) e->variable_names[(*variable)->id] = claim(e, scope, (*variable)->name);
    // The suffixes keep these clear of whatever NVIDIA's headers declare.
    LIST_EACH (function, module->functions)
        if (!(*function)->is_kernel)
            e->function_names[(*function)->id] = claim(e, scope, arena_printf(e->arena, "%s fn", (*function)->name));
    LIST_EACH (type, module->types) {
        if ((*type)->kind != TYPE_RECORD) continue;
        const char *name = is_dim3(*type) ? "uint3" : (*type)->name;
        e->type_names[(*type)->id] =
            (*type)->is_native ? name : claim(e, scope, arena_printf(e->arena, "%s type", name));
    }
}

const char *name_local(Emitter *e, const Variable *variable) {
    return e->variable_names[variable->id] = claim(e, &e->local_names, variable->name);
}

const char *field_name(Emitter *e, const Type *record, uint32_t index) {
    const char *name = record->fields.items[index].name;
    bool hides_type = ends_with(name, "_type") && map_get(&e->module_names, bytes_of(name));
    bool is_usable = record->is_native || (!hides_type && strcmp(identifier_from(e, name), name) == 0);
    return is_usable ? name : arena_printf(e->arena, "kjit_member_%u", index);
}

static const char *leaf_name(void *data, const Type *type) {
    Emitter *e = data;
    return type->kind == TYPE_OPAQUE ? opaque_spelling(e, type) : e->type_names[type->id];
}

const char *declare(Emitter *e, const Type *type, unsigned qualifiers, const char *name) {
    return type_declare(e->arena, type, qualifiers, name, leaf_name, e);
}
