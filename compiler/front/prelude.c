// Writes the headers that clang reads from memory: the stand-ins, and the declarations that derive from the table.
#include "compiler/front/unit.h"
#include "grammar/headers.h"
#include "grammar/macros.h"

#include <stdio.h>
#include <string.h>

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

// Takes the next identifier off the text, or returns an empty one at its end.
static Bytes next_identifier(Bytes *text) {
    const char *at = text->data, *end = at + text->size;
    while (at < end && !is_identifier_char(*at)) at++;
    Bytes word = {at, 0};
    while (at < end && is_identifier_char(*at)) at++, word.size++;
    *text = (Bytes){at, (size_t)(end - at)};
    return word;
}

#define PAIR_WORDS "half2 bfloat162 __low __high"
#define COALESCED_WORDS "coalesced_ labeled_partition binary_partition"

// These stand-ins are slow to parse, so each is served empty unless the source holds one of its words.
static const struct {
    const char *name, *words;
} optional_headers[] = {
    {"kjit/tiles.h", "_partition coalesced_ thread_block_tile this_thread( thread_group cooperative_groups/reduce "
                     "cooperative_groups/scan"},
    {"kjit/groups/any_group.h", "thread_group tiled_partition( group_size( ::thread_rank("},
    {"kjit/groups/block_barrier.h", "barrier_ arrival_token"},
    {"kjit/groups/grid_clusters.h", "cluster"},
    {"kjit/groups/left_out.h", "cluster block_tile_memory invoke_one _update"},
    {"kjit/tiles/struct_shuffles.h",
     "struct class union half bfloat Complex int2 int3 int4 float2 float3 float4 double2"},
    {"kjit/tiles/match_all.h", "match_all"},
    {"kjit/tiles/coalesced.h", COALESCED_WORDS},
    {"kjit/tiles/thread_group.h", "thread_group tiled_partition("},
    {"kjit/tiles/scans.h", "clusive_scan " COALESCED_WORDS},
    {"kjit/narrow/half_too.h", "half HALF FP16"},
    {"kjit/narrow/atomics.h", "atomicAdd"},
    {"kjit/narrow/comparisons.h", "__his __hb __heq __hne __hl __hg"},
    {"kjit/narrow/pairs.h", PAIR_WORDS},
    {"kjit/narrow/pair_operators.h", PAIR_WORDS},
    {"kjit/narrow/rounding.h",
     "_rz _ru _rd short2 short_rn int2 int_rn ll2 ll_rn float2half_rn float2bfloat16_rn __double2"},
    {"kjit/narrow/hints.h", "__ld __st"},
    {"kjit/narrow/shuffles.h", "__shfl"},
    {"kjit/narrow/unmasked.h", "__shfl( __shfl_up( __shfl_down( __shfl_xor("},
    {"kjit/narrow/limits.h", "__habs __hmax __hmin __hcmadd d_rn b_rn l_rn d2_rn b2_rn l2_rn _sat _relu"},
    {"kjit/narrow/maths.h",
     "hsqrt hrsqrt hrcp hrint hexp hlog hsin hcos htanh hceil hfloor htrunc h2s h2r h2e h2l h2c h2t h2f"},
    {"kjit/array.h", "kjit::array array<"},
    {"kjit/pipeline.h", "make_pipeline thread_scope"},
    {"kjit/mma_bfloat.h", "bfloat16"},
};

static const char *words_for(const char *header) {
    for (size_t i = 0; i < COUNT_OF(optional_headers); i++)
        if (strcmp(optional_headers[i].name, header) == 0) return optional_headers[i].words;
    return NULL;
}

static bool holds_any(Arena *arena, Bytes text, const char *words) {
    for (const char *at = words; *at; at += strspn(at, " ")) {
        const char *word = arena_copy(arena, at, strcspn(at, " "));
        if (bytes_contain(text, word)) return true;
        at += strlen(word);
    }
    return false;
}

static const Map *declarable_names(void) {
    static Arena arena;
    static Map names;
    if (names.count) return &names;

    for (size_t i = 0; i < BUILTIN_COUNT; i++) map_put(&arena, &names, bytes_of(builtins[i].name), &names);
    for (size_t i = 0; i < COUNT_OF(vector_families) * COUNT_OF(vector_shapes); i++) {
        const char *maker = arena_printf(&arena, "make_%s%s", vector_families[i / COUNT_OF(vector_shapes)].name,
                                         vector_shapes[i % COUNT_OF(vector_shapes)].suffix);
        map_put(&arena, &names, bytes_of(maker), &names);
        map_put(&arena, &names, bytes_of(maker + strlen("make_")), &names);
    }
    return &names;
}

static bool is_wanted(const Vocabulary *vocabulary, const char *name) {
    return vocabulary->everything || map_get(&vocabulary->mentioned, bytes_of(name));
}

// A stand-in that the text names will be included, and what that one uses must be declared too.
static void learn_words(Vocabulary *vocabulary, Arena *arena, Bytes text, bool is_users) {
    const Map *declarable = declarable_names();
    for (Bytes rest = text, word; (word = next_identifier(&rest)).size;)
        if (map_get(declarable, word)) map_put(arena, &vocabulary->mentioned, word, vocabulary);
    for (const EmbeddedFile *header = stand_in_headers; header->name; header++) {
        const char *words = words_for(header->name);
        bool is_needed = words ? is_users && holds_any(arena, text, words) : bytes_contain(text, header->name);
        if (!is_needed || map_get(&vocabulary->mentioned, bytes_of(header->name))) continue;
        map_put(arena, &vocabulary->mentioned, bytes_of(header->name), vocabulary);
        learn_words(vocabulary, arena, bytes_of(header->text), false);
    }
}

bool vocabulary_learn(Vocabulary *vocabulary, Arena *arena, Bytes text) {
    if (vocabulary->everything) return false;
    // A pasted name is nowhere in the text.
    if (bytes_contain(text, "##")) return vocabulary->everything = true;
    uint32_t before = vocabulary->mentioned.count;
    learn_words(vocabulary, arena, text, true);
    return vocabulary->mentioned.count != before;
}

static void write_vector(Buffer *out, const char *name, const char *element, unsigned count, unsigned alignment,
                         bool is_native) {
    int fields = 3 * (int)count - 2;
    buffer_printf(out, "struct %s __attribute__((aligned(%u))) %s { %s %.*s; };\n",
                  is_native ? "__KJIT_MARK(\"kjit.native\")" : "", alignment, name, element, fields, "x, y, z, w");
}

static void write_vectors(const Vocabulary *vocabulary, const Vocabulary *signatures, Buffer *out) {
    for (size_t family = 0; family < COUNT_OF(vector_families); family++) {
        const char *element = vector_families[family].element;
        unsigned size = vector_families[family].size;
        for (size_t shape = 0; shape < (size == 8 ? COUNT_OF(vector_shapes) : 4); shape++) {
            char maker[32];
            snprintf(maker, sizeof maker, "make_%s%s", vector_families[family].name, vector_shapes[shape].suffix);
            const char *name = maker + strlen("make_");
            if (!is_wanted(vocabulary, name) && !is_wanted(vocabulary, maker) && !is_wanted(signatures, name)) continue;
            unsigned count = vector_shapes[shape].count, stated = vector_shapes[shape].alignment;
            unsigned natural = count % 2 ? size : count * size < 16 ? count * size : 16;
            if (strcmp(name, "uint3") != 0) write_vector(out, name, element, count, stated ? stated : natural, !stated);
            buffer_printf(out, "__KJIT_MARK(\"kjit.aggregate\") constexpr %s %s(", name, maker);
            for (unsigned i = 0; i < count; i++) buffer_printf(out, "%s%s %c", i ? ", " : "", element, "xyzw"[i]);
            buffer_printf(out, ") { return {%.*s}; }\n", 3 * (int)count - 2, "x, y, z, w");
        }
    }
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
    buffer_printf(declarer->out, "%.*s __KJIT_MARK(\"kjit.builtin.%d\"%s) %s%s;\n", (int)head.size, head.data,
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

static void write_scope(const Vocabulary *vocabulary, Scope scope, Buffer *out) {
    for (const Builtin *builtin = builtins; builtin < builtins + BUILTIN_COUNT; builtin++) {
        if (builtin->scope != scope || !is_wanted(vocabulary, builtin->name)) continue;
        builtin_declarations(builtin, write_declaration, &(Declarer){out, builtin});
        if (builtin->promotes) write_promoting_overload(out, builtin);
    }
}

static void write_target_macros(const Compilation *compilation, Buffer *out) {
    if (compilation->request->goal == GOAL_INTERPRET) buffer_text(out, "#define __KJIT_CPU__ 1\n");
    macros_write(compilation->target, compilation->arch, compilation->request->fast_math, out);
}

// They come after the prelude, so that -D N=4 or -D T=float cannot change it.
static void write_defines(const Request *request, Buffer *out) {
    LIST_EACH (define, request->defines) {
        int name = (int)strcspn(*define, "=("), head = (int)strcspn(*define, "=");
        buffer_printf(out, "#undef %.*s\n#define %.*s %s\n", name, *define, head, *define,
                      (*define)[head] ? *define + head + 1 : "1");
    }
}

static void add_file(Arena *arena, UnsavedList *files, const char *name, Bytes text) {
    LIST_ADD(arena, *files,
             ((struct CXUnsavedFile){arena_printf(arena, LIBRARY_FOLDER "%s", name), text.data, text.size}));
}

// The user's macros, such as N, must not rewrite the declarations of a header that is included after them.
static Bytes shielded(Arena *arena, Bytes text) {
    Buffer before = {0}, after = {0};
    Map seen = {0};
    for (const char *line = text.data; *line;) {
        Bytes code = {line, strcspn(line, "\n")};
        line += code.size + (line[code.size] != '\0');
        if (code.data[0] == '#' || code.data[strspn(code.data, " ")] == '/') continue;
        // An assertion's message may hold words such as "and", which cannot be macros.
        if (bytes_contain(code, "static_assert") || starts_with(code.data + strspn(code.data, " "), "\"")) continue;
        for (Bytes word; (word = next_identifier(&code)).size;) {
            if (word.data[0] <= '9' || starts_with(word.data, "__") || starts_with(word.data, "KJIT_") ||
                starts_with(word.data, "_Pragma") || map_get(&seen, word))
                continue;
            map_put(arena, &seen, word, &seen);
            int size = (int)word.size;
            buffer_printf(&before, "#pragma push_macro(\"%.*s\")\n#undef %.*s\n", size, word.data, size, word.data);
            buffer_printf(&after, "#pragma pop_macro(\"%.*s\")\n", size, word.data);
        }
    }
    const char *whole = arena_printf(arena, "%s%s%s", buffer_string(&before), text.data, buffer_string(&after));
    buffer_free(&before);
    buffer_free(&after);
    return bytes_of(whole);
}

static Bytes keep(Arena *arena, Buffer *text) {
    Bytes kept = {arena_copy(arena, text->data, text->size), text->size};
    buffer_free(text);
    return kept;
}

// They are the same for every compile. Those that the prelude includes come before any macro of the user's.
static const UnsavedList *stand_ins(void) {
    static Arena arena;
    static UnsavedList files;
    for (const EmbeddedFile *header = stand_in_headers + files.count; header->name; header++) {
        Bytes text = bytes_of(header->text);
        bool declares = bytes_contain(text, "{") && strcmp(header->name, "kjit/prelude.h") != 0;
        add_file(&arena, &files, header->name, declares ? shielded(&arena, text) : text);
    }
    return &files;
}

// std::min and std::max mean something else.
static bool is_standard_maths(const Builtin *builtin) {
    return (builtin >= &builtins[BUILTIN_fabs] && builtin < &builtins[BUILTIN___sinf]) ||
           builtin == &builtins[BUILTIN_abs];
}

void prelude_files(const Unit *unit, UnsavedList *files) {
    Arena *arena = unit->compilation->arena;
    Buffer text = {0};
    LIST_EACH (header, *stand_ins()) {
        const char *name = header->Filename + strlen(LIBRARY_FOLDER);
        if (words_for(name) && !is_wanted(&unit->vocabulary, name))
            add_file(arena, files, name, bytes_of(""));
        else
            LIST_ADD(arena, *files, *header);
    }
    for (const Builtin *builtin = builtins; builtin < builtins + BUILTIN_COUNT; builtin++)
        if (builtin->scope == SCOPE_GLOBAL && is_standard_maths(builtin) && is_wanted(&unit->vocabulary, builtin->name))
            buffer_printf(&text, "using ::%s;\n", builtin->name);
    add_file(arena, files, "kjit/scope/std", shielded(arena, keep(arena, &text)));
    for (Scope scope = SCOPE_CG; scope < SCOPE_COUNT; scope++) {
        write_scope(&unit->vocabulary, scope, &text);
        add_file(arena, files, arena_printf(arena, "kjit/scope/%s", scopes[scope].name),
                 shielded(arena, keep(arena, &text)));
    }

    write_scope(&unit->vocabulary, SCOPE_VARIABLE, &text);
    write_scope(&unit->vocabulary, SCOPE_GLOBAL, &text);
    Bytes declarations = keep(arena, &text);
    Vocabulary signatures = {0};
    vocabulary_learn(&signatures, arena, declarations);
    write_target_macros(unit->compilation, &text);
    buffer_text(&text, "#include \"prelude.h\"\n#include \"array.h\"\n");
    write_vectors(&unit->vocabulary, &signatures, &text);
    buffer_add(&text, declarations.data, declarations.size);
    write_defines(unit->compilation->request, &text);
    buffer_text(&text, "#include \"assert.h\"\n");
    add_file(arena, files, "kjit/start.h", keep(arena, &text));
}
