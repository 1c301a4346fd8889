#include "compiler/native/native.h"

#include "base/file.h"
#include "compiler/protocol/ptx.h"

#include <string.h>

// The symbol of an instance of this spells out a kernel's type. No PTX that is given to the user has one.
#define PROBE "__kjit_type_of"
#define PROBE_DEFINITION "\ntemplate <class __F> __device__ char " PROBE ";\n"
// Where NVRTC says that a fault in an expression is.
#define EXPRESSIONS_FILE "__nv_name_map"

// A kernel that NVRTC is asked about. The job has two expressions for each: its address, and its probe.
typedef struct {
    const char *name;
    bool is_wanted; // by that name, which the caller gave
} Question;

typedef struct {
    Compilation *compilation;
    Arena *arena;
    NvrtcJob job;
    LIST(Question) questions;
    StringList texts; // the source and the user's headers
    DeclarationList declarations;
} Native;

static void add_options(Native *n) {
    const Request *request = n->compilation->request;
    StringList *options = &n->job.options;
    *options = nvrtc_options(n->compilation);
    LIST_ADD(n->arena, *options, request->standard == KJIT_STANDARD_CXX20 ? "-std=c++20" : "-std=c++17");
    // As in the language, a function with no mark is device code.
    LIST_ADD(n->arena, *options, "-default-device");
    LIST_ADD(n->arena, *options, "--device-int128");
    LIST_EACH (define, request->defines) LIST_ADD(n->arena, *options, arena_printf(n->arena, "-D%s", *define));
    LIST_EACH (name, request->undefines) LIST_ADD(n->arena, *options, arena_printf(n->arena, "-U%s", *name));
}

// An overload is picked by a cast to its type.
static const char *address_of(Arena *arena, const char *name) {
    const char *plain = plain_name(arena, name);
    if (!ends_with(name, ")")) return arena_printf(arena, "&%s", name);
    return arena_printf(arena, "static_cast<void (*)%s>(&%s)", name + strlen(plain), plain);
}

static bool run(Native *n) {
    Compilation *compilation = n->compilation;
    bool probes = compilation->request->goal == GOAL_LOAD;
    const char *source = without_byte_order_mark(compilation->request->source.text.data);
    n->job.text = probes && n->questions.count ? arena_printf(n->arena, "%s\n" PROBE_DEFINITION, source) : source;
    n->job.expressions = (StringList){0};
    LIST_EACH (question, n->questions) {
        const char *address = address_of(n->arena, question->name);
        LIST_ADD(n->arena, n->job.expressions, address);
        LIST_ADD(n->arena, n->job.expressions,
                 probes ? arena_printf(n->arena, "&" PROBE "<decltype(%s)>", address) : address);
    }
    return run_with_precompiled_header(compilation, &n->job);
}

static void ask(Native *n, const char *name, bool is_wanted) {
    LIST_ADD(n->arena, n->questions, ((Question){name, is_wanted}));
}

// kjit's own questions may be what failed, and are then left out.
static void compile_source(Native *n) {
    Compilation *compilation = n->compilation;
    LIST_EACH (name, compilation->request->kernels)
        if (strpbrk(*name, "<(")) ask(n, kernel_name_start(*name), true);
    uint32_t wanted = n->questions.count;
    LIST_EACH (kernel, n->declarations)
        if (kernel->is_plain_c && compilation->request->goal == GOAL_LOAD) ask(n, kernel->name, false);
    bool has_compiled = run(n);
    if (!has_compiled && n->questions.count > wanted && strstr(n->job.log, EXPRESSIONS_FILE)) {
        n->questions.count = wanted;
        has_compiled = run(n);
    }
    report_log(compilation, n->job.log, !has_compiled);
    if (!has_compiled) compilation_stop(compilation, KJIT_ERROR_COMPILE);
}

static const Question *question_about(const Native *n, const char *symbol) {
    for (size_t i = 0; i < n->questions.count; i++)
        if (strcmp(n->job.symbols.items[2 * i], symbol) == 0) return &n->questions.items[i];
    return NULL;
}

// A C kernel that a macro or a header defines is known only now. If it cannot be asked about, as in a namespace, its
// parameters stay opaque.
static void ask_about_the_rest(Native *n) {
    uint32_t asked = n->questions.count;
    StringList unknown = {0};
    LIST_EACH (kernel, n->compilation->artifact.kernels)
        if (!starts_with(kernel->symbol, "_Z") && kernel->parameters.count && !question_about(n, kernel->symbol))
            LIST_ADD(n->arena, unknown, kernel->symbol);
    LIST_EACH (symbol, unknown) ask(n, *symbol, false);
    if (!unknown.count || run(n)) return;
    n->questions.count = asked;
    LIST_EACH (symbol, unknown)
        if (!strstr(n->job.log, arena_printf(n->arena, "\"%s\"", *symbol))) ask(n, *symbol, false);
    if (n->questions.count > asked && !run(n)) n->questions.count = asked;
}

static void add_text(Native *n, const char *text) {
    LIST_ADD(n->arena, n->texts, text);
    find_declarations(&n->declarations, n->arena, text);
    n->compilation->is_uncacheable |= mentions_time(text);
}

static void read_users_headers(Native *n) {
    Compilation *compilation = n->compilation;
    LIST_EACH (header, compilation->request->headers) add_text(n, header->text.data);
    LIST_EACH (define, compilation->request->defines) add_text(n, *define);
    LIST_EACH (file, compilation->dependencies.list) {
        if (file->kind != DEPENDENCY_READ || file->is_installed) continue;
        Buffer text = {0};
        compilation->is_uncacheable |= file_read(file->path, SIZE_MAX, &text) != 0;
        add_text(n, buffer_keep(&text, n->arena).data);
        LIST_ADD(n->arena, compilation->artifact.includes, file->path);
    }
}

static void describe_kernels(Native *n) {
    Artifact *artifact = &n->compilation->artifact;
    const char **lists = ARENA_ARRAY(n->arena, const char *, artifact->kernels.count);
    Map first_named = {0};
    for (uint32_t i = 0; i < artifact->kernels.count; i++) {
        Signature *kernel = &artifact->kernels.items[i];
        const Question *question = question_about(n, kernel->symbol);
        const char *spelled = demangled(n->arena, kernel->symbol);
        const char *typed = question ? n->job.symbols.items[2 * (question - n->questions.items) + 1] : kernel->symbol;
        const char *name = kernel->name = plain_name(n->arena, spelled);
        lists[i] = set_parameter_types(n->arena, kernel, demangled(n->arena, typed));
        Signature *other = map_get(&first_named, bytes_of(name));
        if (!other) map_put(n->arena, &first_named, bytes_of(name), kernel);
        if (!other) continue;
        other->name = arena_printf(n->arena, "%s%s", name, lists[other - artifact->kernels.items]);
        kernel->name = arena_printf(n->arena, "%s%s", name, lists[i]);
    }
    LIST_EACH (kernel, artifact->kernels) set_parameter_names(n->arena, artifact, kernel, n->declarations);
}

static const Signature *kernel_for(const Native *n, const char *name) {
    const char *symbol = NULL;
    for (size_t i = 0; i < n->questions.count; i++)
        if (n->questions.items[i].is_wanted && strcmp(n->questions.items[i].name, name) == 0)
            symbol = n->job.symbols.items[2 * i];
    LIST_EACH (kernel, n->compilation->artifact.kernels)
        if (strcmp(symbol ? kernel->symbol : kernel->name, symbol ? symbol : name) == 0) return kernel;
    return NULL;
}

// A later instance keeps the other kernels too, since it may have to stand in for the whole module.
static void keep_wanted_kernels(Native *n) {
    const Request *request = n->compilation->request;
    Artifact *artifact = &n->compilation->artifact, kept = {0};
    if (!request->kernels.count) return;
    LIST_EACH (name, request->kernels) {
        const Signature *found = kernel_for(n, kernel_name_start(*name));
        const char *known = "";
        LIST_EACH (kernel, artifact->kernels)
            known = arena_printf(n->arena, "%s%s%s", known, known[0] ? ", " : "", kernel->name);
        if (!found)
            GIVE_UP(n->compilation, KJIT_ERROR_NOT_FOUND,
                    "there is no kernel named '%s' (the source has: %s; a template is named with its arguments)", *name,
                    known[0] ? known : "none");
        LIST_ADD(n->arena, kept.kernels, *found);
        kept.kernels.items[kept.kernels.count - 1].name = kernel_name_start(*name);
    }
    LIST_EACH (kernel, artifact->kernels)
        if (request->is_instance) LIST_ADD(n->arena, kept.kernels, *kernel);
    artifact->kernels = kept.kernels;
}

static void stop_watching(void *unused) {
    (void)unused;
    stop_watching_files();
}

void native_compile(Compilation *compilation) {
    const Request *request = compilation->request;
    Native *n = ARENA_NEW(compilation->arena, Native);
    *n = (Native){compilation, compilation->arena, .job.name = request->source.name};
    compilation->cuda_has_includes = true;
    compilation->release = stop_watching;
    add_options(n);
    add_text(n, request->source.text.data);
    watch_files(compilation, native_add_headers(compilation, &n->job));
    compile_source(n);
    const char *problem = ptx_read(&compilation->artifact, n->arena, compilation->ptx);
    if (problem) GIVE_UP(compilation, KJIT_ERROR_INTERNAL, "a bug in kjit: in NVRTC's PTX, %s", problem);
    if (request->goal == GOAL_LOAD) ask_about_the_rest(n);
    read_users_headers(n);
    confirm_files(compilation);
    describe_kernels(n);
    keep_wanted_kernels(n);
    keep_users_variables(compilation, n->texts);
    if (!compilation->artifact.kernels.count && request->goal != GOAL_LOAD)
        report(compilation, KJIT_SEVERITY_WARNING, NOWHERE,
               "the code has no kernel; name a template's instance with --kernel");
}
