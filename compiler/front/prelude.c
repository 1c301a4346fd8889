#include "compiler/front/prelude.h"

#include "grammar/headers.h"
#include "grammar/known_headers.h"
#include "grammar/macros.h"

#include <string.h>

#define MARK(...) "__attribute__((annotate(" __VA_ARGS__ ")))"

static const struct {
    const char *name, *element;
    unsigned size;
} vector_families[] = {
    {"char", "signed char", 1},
    {"uchar", "unsigned char", 1},
    {"short", "short", 2},
    {"ushort", "unsigned short", 2},
    {"int", "int", 4},
    {"uint", "unsigned", 4},
    {"long", "long", 8},
    {"ulong", "unsigned long", 8},
    {"longlong", "long long", 8},
    {"ulonglong", "unsigned long long", 8},
    {"float", "float", 4},
    {"double", "double", 8},
};

// The shapes after the first four exist only for 8-byte elements.
static const struct {
    const char *suffix;
    unsigned count, alignment;
} vector_shapes[] = {{"1", 1, 0}, {"2", 2, 0}, {"3", 3, 0}, {"4", 4, 0}, {"4_16a", 4, 16}, {"4_32a", 4, 32}};

// They are the same for every compile.
static struct {
    Arena arena;
    Map texts; // by name
    StringList names;
} generated;

static const char *take_text(Arena *arena, Buffer *text) { return buffer_keep(text, arena).data; }

static void add_generated(const char *name, const char *text) {
    const char *earlier = map_get(&generated.texts, bytes_of(name));
    if (earlier)
        text = arena_printf(&generated.arena, "%s%s", earlier, text);
    else
        LIST_ADD(&generated.arena, generated.names, name);
    map_put(&generated.arena, &generated.texts, bytes_of(name), (void *)text);
}

static void generate_vector(size_t family, size_t shape) {
    Arena *arena = &generated.arena;
    const char *element = vector_families[family].element;
    const char *name = arena_printf(arena, "%s%s", vector_families[family].name, vector_shapes[shape].suffix);
    unsigned size = vector_families[family].size;
    unsigned count = vector_shapes[shape].count, stated = vector_shapes[shape].alignment;
    unsigned natural = count % 2 ? size : count * size < 16 ? count * size : 16;
    const char *fields = arena_copy(arena, "x, y, z, w", 3 * count - 2);
    // The prelude has this one, for dim3.
    if (strcmp(name, "uint3") != 0)
        add_generated(name, arena_printf(arena, "struct %s __attribute__((aligned(%u))) %s { %s %s; };\n",
                                         stated ? "" : MARK("\"kjit.native\""), stated ? stated : natural, name,
                                         element, fields));
    Buffer maker = {0};
    buffer_printf(&maker, MARK("\"kjit.aggregate\"") " constexpr %s make_%s(", name, name);
    for (unsigned i = 0; i < count; i++) buffer_printf(&maker, "%s%s %c", i ? ", " : "", element, "xyzw"[i]);
    buffer_printf(&maker, ") { return {%s}; }\n", fields);
    add_generated(arena_printf(arena, "make_%s", name), take_text(arena, &maker));
}

typedef struct {
    Buffer *out;
    const Builtin *builtin;
} Declarer;

static void write_declaration(void *data, const char *declaration) {
    const Declarer *declarer = data;
    const char *rest = starts_with(declaration, "template") ? strchr(declaration, '>') + 1 : declaration;
    Bytes head = {declaration, (size_t)(rest - declaration)};
    bool has_constant = bytes_contain(head, " N,") || bytes_contain(head, " N>");
    buffer_printf(declarer->out, "%.*s " MARK("\"kjit.builtin.%d\"%s") " %s%s;\n", (int)head.size, head.data,
                  (int)(declarer->builtin - builtins), has_constant ? ", N" : "",
                  declarer->builtin->scope == SCOPE_VARIABLE ? "extern const " : "", rest);
}

static void write_promoting_overload(Buffer *out, const Builtin *builtin) {
    static const char *const forms[][4] = {
        {"class A", "A a", "(double)a", "__is_arithmetic(A)"},
        {"class A, class B", "A a, B b", "(double)a, (double)b", "__is_arithmetic(A) && __is_arithmetic(B)"},
        {"class A, class B, class C", "A a, B b, C c", "(double)a, (double)b, (double)c",
         "__is_arithmetic(A) && __is_arithmetic(B) && __is_arithmetic(C)"},
    };
    size_t commas = 0;
    for (const char *at = builtin->signatures; *at; at++) commas += *at == ',';
    const char *const *form = forms[commas < COUNT_OF(forms) ? commas : COUNT_OF(forms) - 1];
    buffer_printf(out,
                  "template <%s, class = typename __kjit_if<%s, int>::type> inline auto %s(%s) { return %s(%s); }\n",
                  form[0], form[3], builtin->name, form[1], builtin->name, form[2]);
}

static void write_builtin(Buffer *out, const Builtin *builtin) {
    builtin_declarations(builtin, write_declaration, &(Declarer){out, builtin});
    if (builtin->promotes) write_promoting_overload(out, builtin);
}

static const char *stand_in(const char *name) {
    for (const EmbeddedFile *header = stand_in_headers; header->name; header++)
        if (strcmp(header->name, name) == 0) return header->text;
    return NULL;
}

static void generate(void) {
    if (generated.names.count) return;
    for (size_t family = 0; family < COUNT_OF(vector_families); family++)
        for (size_t shape = 0; shape < COUNT_OF(vector_shapes); shape++)
            if (!vector_shapes[shape].alignment || vector_families[family].size == 8) generate_vector(family, shape);
    for (const Builtin *builtin = builtins; builtin < builtins + BUILTIN_COUNT; builtin++) {
        if (builtin->scope != SCOPE_GLOBAL && builtin->scope != SCOPE_VARIABLE) continue;
        Buffer text = {0};
        write_builtin(&text, builtin);
        add_generated(builtin->name, take_text(&generated.arena, &text));
    }
    add_generated("__kjit_int128", stand_in("kjit/int128.h"));
    static const char *const spellings[] = {"__int128", "__int128_t", "__uint128_t"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) add_generated(spellings[i], "struct __kjit_int128;\n");
}

const char *generated_declarations(const char *name) {
    generate();
    return map_get(&generated.texts, bytes_of(name));
}

void each_generated_name(void (*visit)(void *data, const char *name), void *data) {
    generate();
    LIST_EACH (name, generated.names) visit(data, *name);
}

static void write_start(const Compilation *compilation, Buffer *out) {
    if (compilation->request->goal == GOAL_INTERPRET) buffer_text(out, "#define __KJIT_CPU__ 1\n");
    macros_write(compilation->target, compilation->arch, request_precision(compilation->request), out);
    if (compilation->request->debug) buffer_text(out, "#define __CUDACC_DEBUG__ 1\n");
    buffer_text(out, "#include \"prelude.h\"\n#include \"defines.h\"\n#include \"implied.h\"\n");
}

// They come after the prelude, so that -D N=4 or -D T=float cannot change it.
static void write_defines(const Request *request, Buffer *out) {
    LIST_EACH (define, request->defines) {
        int name = (int)strcspn(*define, "=("), head = (int)strcspn(*define, "=");
        buffer_printf(out, "#undef %.*s\n#define %.*s %s\n", name, *define, head, *define,
                      (*define)[head] ? *define + head + 1 : "1");
    }
    LIST_EACH (name, request->undefines) buffer_printf(out, "#undef %s\n", *name);
}

// std::min and std::max mean something else.
static bool is_standard_maths(const Builtin *builtin) {
    return (builtin >= &builtins[BUILTIN_fabs] && builtin < &builtins[BUILTIN___sinf]) ||
           (builtin >= &builtins[BUILTIN_abs] && builtin <= &builtins[BUILTIN_llabs]);
}

// Whether a 16-bit argument, taken as a float, would give the result another type.
static bool gives_its_own_type(const Builtin *builtin) {
    return builtin->types && strchr(builtin->types, ',') && builtin->signatures[0] == 'T';
}

// Returns whether there is such a scope.
static bool write_scope(const char *name, Buffer *out) {
    bool is_maths = strcmp(name, "maths") == 0, is_narrow_maths = strcmp(name, "narrow_maths") == 0;
    for (const Builtin *builtin = builtins; builtin < builtins + BUILTIN_COUNT; builtin++) {
        if (is_maths && is_standard_maths(builtin)) buffer_printf(out, "using ::%s;\n", builtin->name);
        if (is_narrow_maths && is_standard_maths(builtin) && gives_its_own_type(builtin))
            buffer_printf(out, "__NOT_NARROW(%s)\n", builtin->name);
        if (builtin->scope >= SCOPE_CG && strcmp(name, scopes[builtin->scope].name) == 0) write_builtin(out, builtin);
    }
    return out->size;
}

static void write_includes(const char *names, Buffer *out) {
    for (; *names; names += strspn(names, " ")) {
        int length = (int)strcspn(names, " ");
        buffer_printf(out, "#include \"" LIBRARY_FOLDER "%.*s\"\n", length, names);
        names += length;
    }
}

const char *library_file(Compilation *compilation, const char *name) {
    const char *text = stand_in(name);
    const KnownHeader *known = known_header(name);
    if (text && !known) return text;
    Buffer out = {0};
    if (strcmp(name, "kjit/start.h") == 0) {
        write_start(compilation, &out);
    } else if (strcmp(name, "kjit/defines.h") == 0) {
        write_defines(compilation->request, &out);
    } else if (known && known->parts) {
        write_includes(known->parts, &out);
        buffer_text(&out, text ? text : "");
    } else if (!starts_with(name, "kjit/scope/") || !write_scope(name + strlen("kjit/scope/"), &out)) {
        return NULL;
    }
    return take_text(compilation->arena, &out);
}

// Lexing all of these would take several times as long as the rest of a small compile. A source gets each if it has
// one of the `names`, and one of the `others`.
static const struct {
    const char *header, *names, *others;
} unasked_headers[] = {
    {"kjit/host/runtime.h", "cuda[A-Z]*", NULL},
    {"kjit/dependent_launch.h", "cudaGridDependencySynchronize cudaTriggerProgrammaticLaunchCompletion", NULL},
    {"kjit/textures.h", "@(tex|surf)@([123]D|Cubemap)* cuda@(Texture|Surface|BoundaryMode|ReadMode)*", NULL},
    {"kjit/classify.h", "__finite?(f) __isinf?(f) __isnan?(f) __signbit?(f)", NULL},
    {"kjit/std/std.h", "std", NULL},
    {"kjit/std/cuda_std.h", "std", "cuda"},
    {"kjit/thread_scope.h", "thread_scope*", NULL},
    {"kjit/atomic/classes.h", "atomic atomic_* memory_order*", "cuda"},
    {"kjit/atomic/builtins.h", "__nv_atomic_* __NV_ATOMIC_* __NV_THREAD_SCOPE_*", NULL},
};

static const struct {
    const char *result;
    bool is_standard;
    const char *names, *reason;
} host_functions[] = {
#define HOST(...) {__VA_ARGS__},
#include "grammar/host_functions.def"
#undef HOST
};

static bool has_any(StringList names, const char *patterns) {
    LIST_EACH (name, names)
        if (name_matches(*name, patterns)) return true;
    return false;
}

// With no parameters to get wrong, it takes any call, and loses to any overload of the program's.
void write_host_function(const char *name, Buffer *out) {
    for (size_t i = 0; i < COUNT_OF(host_functions); i++) {
        if (!name_matches(name, host_functions[i].names)) continue;
        buffer_printf(out, "__KJIT_REFUSED(\"'%s' is refused: %s\") %s %s(...);\n", name, host_functions[i].reason,
                      host_functions[i].result, name);
        if (host_functions[i].is_standard) buffer_printf(out, "namespace std { using ::%s; }\n", name);
    }
}

void write_unasked_includes(const StringList *names, Buffer *out) {
    write_includes("kjit/host/types.h kjit/std/initializer_list.h", out);
    for (size_t i = 0; i < COUNT_OF(unasked_headers); i++) {
        const char *others = unasked_headers[i].others;
        if (!names || (has_any(*names, unasked_headers[i].names) && (!others || has_any(*names, others))))
            write_includes(unasked_headers[i].header, out);
    }
}

const char *unasked_declarations(Arena *arena, StringList names) {
    Buffer out = {0};
    write_unasked_includes(&names, &out);
    LIST_EACH (name, names)
        if (**name >= 'a') write_host_function(*name, &out);
    return take_text(arena, &out);
}

bool may_steer_library(const char *macro) {
    return macro[0] == '_' || starts_with(macro, "KJIT_") || starts_with(macro, "CUDA_") ||
           strcmp(macro, "NDEBUG") == 0;
}
