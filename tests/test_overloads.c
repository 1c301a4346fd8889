// An overload that the table lacks would not fail to compile: another would take the call, and give another type. So
// each function of numbers is called with every mix of types, and a call that kjit takes must have nvcc's type, or
// NVRTC's where nvcc refuses it. The two differ: fmin(1.0f, 2) is a double in nvcc, as in C++, and a float in NVRTC.
#include "grammar/builtins.h"
#include "tests/declaration.h"
#include "tests/toolkit.h"

enum { MOST_ARGUMENTS = 3, ROUNDS = 2 };

static const char *const argument_types[] = {"short", "int",   "unsigned", "long", "unsigned long long",
                                             "float", "double"};
static const char *const result_types[] = {
    "bool",          "short",     "unsigned short",     "int",   "unsigned", "long",
    "unsigned long", "long long", "unsigned long long", "float", "double"};
enum { NO_MATCH = '-', FIRST_RESULT = 'a' };

static void note_arity(void *arity, const char *text) {
    Declaration declared = declaration_of(text);
    uint32_t count = 0;
    LIST_EACH (parameter, declared.parameters) count += !parameter->has_default;
    if (!strpbrk(text, "*<") && count <= MOST_ARGUMENTS) *(uint32_t *)arity = count;
}

static uint32_t arity_of(const Builtin *builtin) {
    uint32_t arity = 0;
    if (builtin->scope == SCOPE_GLOBAL && !starts_with(builtin->name, "__kjit") &&
        (strchr(builtin->signatures, ';') || (builtin->types && strchr(builtin->types, ','))) &&
        feature_available(&features[builtin->feature], (Target){default_nvrtc_version(), 90}))
        builtin_declarations(builtin, note_arity, &arity);
    return arity;
}

static unsigned mix_count(uint32_t arity) { return arity ? COUNT_OF(argument_types) * mix_count(arity - 1) : 1; }

static const char *mix(unsigned number, uint32_t arity) {
    const char *type = argument_types[number % COUNT_OF(argument_types)];
    return arity == 1 ? type : TEXT("%s, %s", type, mix(number / COUNT_OF(argument_types), arity - 1));
}

// A string with a letter for the type of each mix.
static void add_probe(Buffer *source, const char *name, uint32_t arity) {
    buffer_printf(source,
                  "template <class... A> __device__ auto try_%s(int) -> Letter<decltype(%s(A()...))>;\n"
                  "template <class... A> __device__ Letter<void> try_%s(long);\n"
                  "extern __device__ const char types_of_%s[] = {",
                  name, name, name, name);
    for (unsigned i = 0; i < mix_count(arity); i++)
        buffer_printf(source, "decltype(try_%s<%s>(0))::value,\n", name, mix(i, arity));
    buffer_text(source, "0};\n");
}

TEST_ROUNDS(mixed_arguments_give_cudas_types, NEEDS_TOOLKIT, NULL, ROUNDS) {
    if (!machine_has_cxx()) return;
    Buffer source = {0};
    buffer_printf(&source, "template <class T> struct Letter { enum { value = %d }; };\n", NO_MATCH);
    for (size_t i = 0; i < COUNT_OF(result_types); i++)
        buffer_printf(&source, "template <> struct Letter<%s> { enum { value = %zu }; };\n", result_types[i],
                      FIRST_RESULT + i);
    for (int id = test_round; id < BUILTIN_COUNT; id += ROUNDS)
        if (arity_of(&builtins[id])) add_probe(&source, builtins[id].name, arity_of(&builtins[id]));
    buffer_text(&source, "__global__ void k() {}\n");
    Map nvccs = strings_in_ptx(SUCCEEDS(shell("%s -std=c++17 -w -arch=sm_90 -ptx -o /dev/stdout %s",
                                              toolkit_path("bin/nvcc"), write_text("mixes.cu", source.data))));
    Map nvrtcs = strings_in_ptx(nvrtc_accepts(default_nvrtc(), source.data, "-arch=compute_90"));
    Map ours = strings_in_ptx(kjit_accepts(default_nvrtc(), source.data, "--arch sm_90"));
    buffer_free(&source);

    const char *differences = "";
    unsigned compared = 0;
    for (int id = test_round; id < BUILTIN_COUNT; id += ROUNDS) {
        uint32_t arity = arity_of(&builtins[id]);
        if (!arity) continue;
        Bytes key = bytes_of(TEXT("types_of_%s", builtins[id].name));
        const char *first = map_get(&nvccs, key), *second = map_get(&nvrtcs, key), *given = map_get(&ours, key);
        ck_assert_msg(first && second && given, "%s is not in the PTX", key.data);
        for (unsigned i = 0; i < mix_count(arity); i++) {
            const char *wanted = first[i] != NO_MATCH ? first : second;
            if (wanted[i] == NO_MATCH || given[i] == NO_MATCH) continue;
            compared++;
            if (wanted[i] != given[i])
                differences = TEXT("%s\n%s(%s) is %s, not %s", differences, builtins[id].name, mix(i, arity),
                                   result_types[wanted[i] - FIRST_RESULT], result_types[given[i] - FIRST_RESULT]);
        }
    }
    ck_assert_uint_gt(compared, 500);
    ck_assert_msg(!differences[0], "%.3000s", differences);
}
