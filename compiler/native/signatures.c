// The PTX gives each parameter's size, and a mangled name gives its type. One whose type is not known here, such as an
// enum, stays opaque.
#include "compiler/native/native.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): it is the C++ ABI's, whose header is C++
char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status);

// With the name that each has in CUDA's vectors.
static const struct {
    const char *name, *vector;
    kjit_type type;
} numbers[] = {
    {"bool", NULL, KJIT_BOOL},
    {"char", NULL, (char)-1 < 0 ? KJIT_I8 : KJIT_U8},
    {"signed char", "char", KJIT_I8},
    {"unsigned char", "uchar", KJIT_U8},
    {"short", "short", KJIT_I16},
    {"unsigned short", "ushort", KJIT_U16},
    {"int", "int", KJIT_I32},
    {"unsigned int", "uint", KJIT_U32},
    {"long", "long", KJIT_I64},
    {"unsigned long", "ulong", KJIT_U64},
    {"long long", "longlong", KJIT_I64},
    {"unsigned long long", "ulonglong", KJIT_U64},
    {"float", "float", KJIT_F32},
    {"double", "double", KJIT_F64},
    {"__half", "__half", KJIT_F16},
    {"__nv_bfloat16", "__nv_bfloat16", KJIT_BF16},
};

const char *demangled(Arena *arena, const char *symbol) {
    char *spelled = starts_with(symbol, "_Z") ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    const char *kept = arena_string(arena, spelled ? spelled : symbol);
    free(spelled);
    return kept;
}

// Where the last list in round brackets opens, or NULL. Only the end of a template's arguments may follow it.
static const char *list_start(const char *spelled) {
    const char *at = strrchr(spelled, ')');
    if (!at || at[1 + strspn(at + 1, "> ")]) return NULL;
    for (int depth = 1; depth && at > spelled;) at--, depth += (*at == ')') - (*at == '(');
    return at;
}

const char *plain_name(Arena *arena, const char *spelled) {
    static const char anonymous[] = "(anonymous namespace)::";
    if (starts_with(spelled, "void ")) spelled += strlen("void ");
    // NVRTC puts what is static in a namespace of its own.
    if (starts_with(spelled, "_INTERNAL_") && strstr(spelled, "::")) spelled = strstr(spelled, "::") + 2;
    const char *list = ends_with(spelled, ")") ? list_start(spelled) : NULL;
    char *name = arena_copy(arena, spelled, list ? (size_t)(list - spelled) : strlen(spelled));
    for (char *at; (at = strstr(name, anonymous));)
        memmove(at, at + strlen(anonymous), strlen(at + strlen(anonymous)) + 1);
    return name;
}

typedef struct {
    kjit_type type; // KJIT_UNTYPED if it is no number, nor a vector of them
    size_t lanes;
} Element;

static Element element_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const char *vector = numbers[i].vector;
        if (strcmp(name, numbers[i].name) == 0) return (Element){numbers[i].type, 1};
        if (vector && starts_with(name, vector) && fnmatch("[1-4]", name + strlen(vector), 0) == 0)
            return (Element){numbers[i].type, (size_t)(name[strlen(vector)] - '0')};
    }
    return (Element){KJIT_UNTYPED, 0};
}

static bool remove_suffix(char *text, const char *suffix) {
    bool has_it = ends_with(text, suffix);
    if (has_it) text[strlen(text) - strlen(suffix)] = '\0';
    return has_it;
}

// A struct's members are not known, so a pointer to one takes any array, as a `void *` does.
static void describe_pointer(Arena *arena, kjit_parameter_info *parameter, char *target) {
    enum { WIDEST_ALIGNMENT = 16 };
    bool is_volatile = remove_suffix(target, " volatile");
    parameter->kind = KJIT_PARAMETER_POINTER;
    parameter->target_is_const = remove_suffix(target, " const");
    Element element = ends_with(target, "*") ? (Element){KJIT_U64, 1} : element_named(target);
    size_t size = element.lanes * kjit_type_size(element.type);
    parameter->type = element.type;
    parameter->target_size = size;
    if (size)
        parameter->target_alignment = element.lanes == 3 ? size / 3 : size < WIDEST_ALIGNMENT ? size : WIDEST_ALIGNMENT;
    if (!ends_with(target, "*"))
        parameter->type_name = arena_printf(arena, "%s%s%s *", parameter->target_is_const ? "const " : "",
                                            is_volatile ? "volatile " : "", target);
}

static void describe(Arena *arena, kjit_parameter_info *parameter, const char *type_name) {
    char *target = arena_string(arena, type_name);
    Element element = element_named(type_name);
    parameter->type_name = type_name;
    if (parameter->size == sizeof(void *) && remove_suffix(target, "*")) {
        describe_pointer(arena, parameter, target);
    } else if (element.type && element.lanes * kjit_type_size(element.type) == parameter->size) {
        parameter->kind =
            element.lanes > 1 || ends_with(type_name, "1") ? KJIT_PARAMETER_STRUCT : KJIT_PARAMETER_SCALAR;
        parameter->type = element.type;
    } else if (parameter->size == sizeof(void *) && strstr(type_name, "(*) [")) {
        parameter->kind = KJIT_PARAMETER_POINTER;
        parameter->type = KJIT_UNTYPED;
        parameter->target_is_const = strstr(type_name, " const (*)");
    }
}

const char *set_parameter_types(Arena *arena, Signature *kernel, const char *spelled) {
    StringList types = {0};
    const char *start = list_start(spelled), *list = "";
    if (!start) return "";
    int depth = 0;
    for (const char *at = ++start; *at && depth >= 0; at++) {
        depth += (strchr("(<[", *at) != NULL) - (strchr(")>]", *at) != NULL);
        if (depth >= 0 && (depth || *at != ',')) continue;
        if (at > start) LIST_ADD(arena, types, arena_copy(arena, start, (size_t)(at - start)));
        start = at + strlen(", ");
    }
    if (types.count != kernel->parameters.count) return "";
    for (uint32_t i = 0; i < types.count; i++) {
        describe(arena, &kernel->parameters.items[i], types.items[i]);
        list = arena_printf(arena, "%s%s%s", list, i ? ", " : "", kernel->parameters.items[i].type_name);
    }
    return arena_printf(arena, "(%s)", list);
}

static bool have_same_names(StringList a, StringList b) {
    for (uint32_t i = 0; i < a.count; i++)
        if (strcmp(a.items[i], b.items[i]) != 0) return false;
    return true;
}

// With no scope, arguments or parameters.
static const char *stem_of(Arena *arena, const Signature *kernel) {
    const char *name = arena_copy(arena, kernel->name, strcspn(kernel->name, "<("));
    return strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
}

// The least number of definitions that the kernels with this one's stem and count of parameters must have.
static uint32_t definitions_needed(Arena *arena, const Artifact *artifact, const Signature *kernel) {
    const char *stem = stem_of(arena, kernel);
    uint32_t plain = 0;
    bool has_template = false;
    LIST_EACH (other, artifact->kernels) {
        if (other->parameters.count != kernel->parameters.count) continue;
        size_t end = strcspn(other->name, "<("), start = end - strlen(stem);
        bool is_instance = other->name[end] == '<';
        if (end < strlen(stem) || !starts_with(other->name + start, stem) || (start && other->name[start - 1] != ':'))
            continue;
        has_template |= is_instance;
        plain += !is_instance;
    }
    return plain + has_template;
}

// A name picks the parameter that `kjit run` fills. So none is given unless all the definitions that may be meant
// agree, and no macro hides one of them.
void set_parameter_names(Arena *arena, const Artifact *artifact, Signature *kernel, DeclarationList declarations) {
    const char *name = stem_of(arena, kernel);
    const Declaration *found = NULL;
    uint32_t seen = 0;
    LIST_EACH (each, declarations) {
        if (strcmp(each->name, name) != 0 || each->parameters.count != kernel->parameters.count) continue;
        if (found && !have_same_names(found->parameters, each->parameters)) return;
        found = each, seen++;
    }
    if (!found || seen < definitions_needed(arena, artifact, kernel)) return;
    for (uint32_t i = 0; i < kernel->parameters.count; i++)
        if (found->parameters.items[i][0]) kernel->parameters.items[i].name = found->parameters.items[i];
}
