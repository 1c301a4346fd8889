// The table of builtins against NVRTC: every declaration of every row, and what each lowering writes for it.
#include "grammar/builtins.h"
#include "runtime/device/cpu/meaning.h"
#include "tests/declaration.h"
#include "tests/toolkit.h"

// The newest NVRTC has all the rows but those that were removed.
static const Target before_removals = {12040, 60};
enum { NEWEST_ARCH = 90 };

static const char preamble[] = SAME_TRAIT "static __device__ char *next(char *&p) { return p += 16; }\n"
                                          "struct __align__(16) Wide { long long low, high; };\n"
                                          "typedef int *D;\ntypedef const int *S;\nconstexpr unsigned N = 1;\n"
                                          "#ifndef __KJIT__\n"
                                          "template <class V> using __kjit_16_bytes = V;\n"
                                          "template <class V> using __kjit_number = V;\n"
                                          "template <class G> using __kjit_void = void;\n"
                                          "#endif\n";
static const char group_preamble[] = "#include <cooperative_groups.h>\n#include <cooperative_groups/memcpy_async.h>\n"
                                     "#include <cuda/barrier>\n#include <cuda_pipeline.h>\n"
                                     "namespace cg = cooperative_groups;\nusing namespace cg;\n";

typedef enum { ROWS_PLAIN, ROWS_OF_HEADERS, ROWS_REMOVED, ROWS_REFUSED, ROWS_TOO_NEW } Rows;

static Rows rows_of(const Builtin *builtin) {
    if (builtin->refusal) return ROWS_REFUSED;
    const Feature *feature = &features[builtin->feature];
    if (!feature_available(feature, (Target){default_nvrtc_version(), NEWEST_ARCH}))
        return feature_available(feature, before_removals) && !builtin->cg ? ROWS_REMOVED : ROWS_TOO_NEW;
    return builtin->scope >= SCOPE_CG || builtin->cg ? ROWS_OF_HEADERS : ROWS_PLAIN;
}

static const char *object_of_scope(Scope scope) {
    static const char *const objects[SCOPE_COUNT] = {
        [SCOPE_BLOCK] = "this_thread_block()",
        [SCOPE_GRID] = "this_grid()",
        [SCOPE_TILE] = "thread_block_tile<8>(tiled_partition<8>(this_thread_block()))",
        [SCOPE_COALESCED] = "coalesced_threads()"};
    return objects[scope];
}

static bool has_role(const Builtin *builtin, char role) { return builtin->roles && builtin->roles[0] == role; }

static const char *group_for(const Builtin *builtin) {
    return object_of_scope(has_role(builtin, 'w') ? SCOPE_TILE : SCOPE_BLOCK);
}

static const char *argument_for(const Builtin *builtin, Parameter parameter) {
    if (strcmp(parameter.type, "G") == 0) return group_for(builtin);
    if (strcmp(parameter.type, "coalesced_group") == 0) return object_of_scope(SCOPE_COALESCED);
    if (strcmp(parameter.name, "alignment") == 0) return "16";
    return TEXT("(%s)*(%s *)next(p)", parameter.type, parameter.type);
}

// It passes the first `count` arguments.
static const char *call_of(const Builtin *builtin, const Declaration *declared, uint32_t count) {
    const char *call = declared->name;
    if (!declared->is_function) return call;
    if (scopes[builtin->scope].is_class)
        call = declared->is_static ? TEXT("%s%s", scopes[builtin->scope].prefix, call)
                                   : TEXT("%s.%s", object_of_scope(builtin->scope), call);
    if (strstr(declared->template_head, " N") && !strstr(declared->text, "aligned_size_t")) call = TEXT("%s<N>", call);
    call = TEXT("%s(", call);
    for (uint32_t i = 0; i < count; i++)
        call = TEXT("%s%s%s", call, i ? ", " : "", argument_for(builtin, declared->parameters.items[i]));
    return TEXT("%s)", call);
}

typedef struct Probe {
    const Builtin *builtin;
    void (*write)(struct Probe *probe, const Declaration *declared);
    Buffer source;
    unsigned count;
} Probe;

static void add_declaration(void *data, const char *text) {
    Probe *probe = data;
    Declaration declared = declaration_of(text);
    buffer_printf(&probe->source, "    if (*next(p)) { typedef %s V; ",
                  has_role(probe->builtin, '6') ? "Wide" : "short");
    if (strstr(declared.template_head, "class G"))
        buffer_printf(&probe->source, "typedef decltype(%s) G; ", group_for(probe->builtin));
    probe->write(probe, &declared);
    buffer_text(&probe->source, " }\n");
    probe->count++;
}

// Kernels in which `write` has its say on each declaration.
static const char *source_for(Rows rows, void (*write)(Probe *probe, const Declaration *declared), unsigned *count) {
    enum { ROWS_A_KERNEL = 40 };
    Probe probe = {.write = write};
    buffer_printf(&probe.source, "%s%s__global__ void k0(char *p) {\n", rows == ROWS_OF_HEADERS ? group_preamble : "",
                  preamble);
    for (int id = 0; id < BUILTIN_COUNT; id++) {
        if (id % ROWS_A_KERNEL == 0) buffer_printf(&probe.source, "}\n__global__ void k%d(char *p) {\n", id + 1);
        probe.builtin = &builtins[id];
        if (rows_of(probe.builtin) == rows) builtin_declarations(probe.builtin, add_declaration, &probe);
    }
    buffer_text(&probe.source, "}\n");
    ck_assert_uint_gt(*count = probe.count, 0);
    return buffer_keep(&probe.source, &test_arena).data;
}

// Only what these are lowered to can be checked.
static bool nvrtc_lacks(const Builtin *builtin) {
    BuiltinId id = (BuiltinId)(builtin - builtins);
    return starts_with(builtin->name, "__kjit") || id == BUILTIN___builtin_memcpy || id == BUILTIN_atomicCAS_16_block ||
           id == BUILTIN_atomicCAS_16_system;
}

// isnan and its kin give a bool in nvcc, which test_overloads.c holds kjit to, and an int in NVRTC.
static const char *nvrtcs_result(const Builtin *builtin, const Declaration *declared) {
    if (builtin->scope == SCOPE_GLOBAL && strcmp(declared->result, "bool") == 0) return "int";
    return declared->is_function ? declared->result : TEXT("const %s", declared->result);
}

static void assert_nvidias_signature(Probe *probe, const Declaration *declared) {
    const Builtin *builtin = probe->builtin;
    if (nvrtc_lacks(builtin)) return;
    const char *result = nvrtcs_result(builtin, declared), *types = "";
    for (uint32_t count = 0; count <= declared->parameters.count; count++)
        if (count == declared->parameters.count || declared->parameters.items[count].has_default)
            buffer_printf(&probe->source, "static_assert(Same<decltype(%s), %s>::value, \"%s\"); ",
                          call_of(builtin, declared, count), result, declared->text);
    // Only an overload with just these parameters has an address of this type.
    if (builtin->scope != SCOPE_GLOBAL || declared->template_head[0]) return;
    LIST_EACH (parameter, declared->parameters) types = TEXT("%s%s%s", types, types[0] ? ", " : "", parameter->type);
    buffer_printf(&probe->source, "sizeof(static_cast<%s (*)(%s%s)>(&%s));", result, types,
                  declared->is_variadic ? ", ..." : "", declared->name);
}

static void keep_result(Probe *probe, const Declaration *declared) {
    const char *call = call_of(probe->builtin, declared, declared->parameters.count);
    if (strcmp(declared->result, "void") == 0 || starts_with(declared->result, "__kjit_void"))
        buffer_printf(&probe->source, "%s;", call);
    else if (probe->builtin->scope == SCOPE_CG || strcmp(declared->result, "G") == 0)
        buffer_printf(&probe->source, "auto result%u = %s; *p = result%u.size();", probe->count, call, probe->count);
    else
        buffer_printf(&probe->source, "auto result%u = %s; *(decltype(result%u) *)p = result%u;", probe->count, call,
                      probe->count, probe->count);
}

// kjit writes `int result7 = call;` with the table's type. This has NVRTC check that the call is of just that type.
static const char *with_exact_results(const char *emitted, unsigned count) {
    Buffer source = {0};
    buffer_text(&source, SAME_TRAIT "template <class T> struct Exactly {\n"
                                    "    template <class U> __device__ U operator=(U value) {\n"
                                    "        static_assert(Same<T, U>::value, \"the table has another type\");\n"
                                    "        return value;\n"
                                    "    }\n"
                                    "};\n");
    unsigned found = 0;
    for (const char *at; (at = strstr(emitted, " result")); emitted = at) {
        const char *name = at + 1;
        for (at = name; is_identifier_char(*at);) at++;
        buffer_add(&source, emitted, (size_t)(at - emitted));
        if (!starts_with(at, " = ")) continue;
        buffer_printf(&source, " = Exactly<decltype(%.*s)>()", (int)(at - name), name);
        found++;
    }
    buffer_text(&source, emitted);
    ck_assert_uint_gt(found, count / 2);
    return buffer_keep(&source, &test_arena).data;
}

static void check_rows(Rows rows, const char *nvrtc, int arch) {
    const char *nvrtc_flags = TEXT("-arch=compute_%d", arch);
    unsigned count;
    nvrtc_accepts(nvrtc, source_for(rows, assert_nvidias_signature, &count), nvrtc_flags);
    const char *source = source_for(rows, keep_result, &count);
    for (int is_cg = 0; is_cg <= (rows == ROWS_OF_HEADERS); is_cg++) {
        const char *flags = TEXT("--arch sm_%d --emit cuda --lower %s", arch, is_cg ? "cg" : "direct");
        nvrtc_accepts(nvrtc, with_exact_results(kjit_accepts(nvrtc, source, flags), count), nvrtc_flags);
    }
}

TEST(plain_builtins_are_as_nvrtc_declares_them) { check_rows(ROWS_PLAIN, default_nvrtc(), NEWEST_ARCH); }

TEST(so_are_those_that_cuda_has_removed) { check_rows(ROWS_REMOVED, older_nvrtc("12.4"), before_removals.arch); }

TEST_WITH(so_are_those_of_nvidias_headers, NEEDS_TOOLKIT, NULL) {
    check_rows(ROWS_OF_HEADERS, default_nvrtc(), NEWEST_ARCH);
}

TEST(no_row_is_passed_over) {
    if (!machine_has(TEXT("test %d -ge 13000", default_nvrtc_version()), "NVRTC 13")) return;
    for (const Builtin *builtin = builtins; builtin < builtins + BUILTIN_COUNT; builtin++)
        ck_assert_msg(rows_of(builtin) != ROWS_TOO_NEW, "no target that is tried has %s", builtin->name);
}

TEST(a_row_that_is_refused_says_why) {
    for (const Builtin *builtin = builtins; builtin < builtins + BUILTIN_COUNT; builtin++) {
        if (rows_of(builtin) != ROWS_REFUSED) continue;
        const char *source = TEXT("%s__global__ void k() { %s(); }", group_preamble, builtin->name);
        ck_assert(!compile_text(source, KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90", .cuda_version = 11080)));
        HAS(kjit_error_message(), TEXT("%s is not supported: %s", builtin->name, builtin->refusal));
    }
}

TEST(the_reference_page_is_current) {
    ck_assert_msg(shell("%s/reference | cmp - docs/builtins.md", build_dir).status == 0, "run `make reference`");
}

TEST(every_builtin_has_a_cpu_meaning_or_is_marked) {
    for (BuiltinId id = 0; id < BUILTIN_COUNT; id++)
        ck_assert_msg(!meaning_of(id) == builtins[id].is_gpu_only, "%s", builtins[id].name);
}
