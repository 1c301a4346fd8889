#include "tests/toolkit.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>

const char *toolkit_path(const char *name) {
    ck_assert_msg(ptxas, "there is no CUDA toolkit");
    return TEXT("%.*s%s", (int)(strlen(ptxas) - strlen("bin/ptxas")), ptxas, name);
}

bool machine_has_nvcc(void) { return machine_has(ptxas ? "command -v c++" : "false", "nvcc and a C++ compiler"); }

const char *toolkit_header(const char *name) {
    char *text = TEXT("%s", read_text(toolkit_path(TEXT("include/%s", name))));
    for (char *at = text; (at = strchr(at, '/'));) {
        char *end = at[1] == '*' ? strstr(at + 2, "*/") + 2 : at[1] == '/' ? at + strcspn(at, "\n") : NULL;
        if (end) memset(at, ' ', (size_t)(end - at));
        at++;
    }
    return text;
}

static const kjit_compiler_info *compiler_info(void) {
    static const kjit_compiler_info *compiler;
    if (!compiler) OK(kjit_context_compiler(&compiler, device_context()));
    return compiler;
}

const char *default_nvrtc(void) { return compiler_info()->nvrtc_path; }

int default_nvrtc_version(void) { return compiler_info()->nvrtc_version; }

static const char *first_match(const char *pattern) {
    glob_t files;
    const char *path = glob(pattern, 0, NULL, &files) == 0 ? TEXT("%s", files.gl_pathv[0]) : NULL;
    globfree(&files);
    return path;
}

const char *older_nvrtc(const char *version) {
    const char *path = first_match(TEXT("build/deps/nvrtc-%s/nvidia/cuda_nvrtc/lib/libnvrtc.so*", version));
    ck_assert_msg(path, "NVRTC %s has not been fetched; run `make test`", version);
    return path;
}

static void *open_nvrtc(const char *path) {
    // NVRTC opens this by its bare name.
    const char *builtins = first_match(TEXT("%.*s/libnvrtc-builtins.so.*", (int)(strrchr(path, '/') - path), path));
    if (builtins) dlopen(builtins, RTLD_LAZY | RTLD_GLOBAL);
    void *library = dlopen(path, RTLD_LAZY);
    ck_assert_msg(library, "%s", dlerror());
    return library;
}

static const char *text_of(void *library, void *program, const char *what) {
    int (*get_size)(void *, size_t *) = dlsym(library, TEXT("nvrtcGet%sSize", what));
    int (*get)(void *, char *) = dlsym(library, TEXT("nvrtcGet%s", what));
    size_t size = 0;
    get_size(program, &size);
    char *text = arena_alloc(&test_arena, size + 1);
    get(program, text);
    return text;
}

Compiled nvrtc_compile(const char *library_path, const char *source, const char *flags) {
    void *library = open_nvrtc(library_path), *program;
    int (*create)(void **, const char *, const char *, int, void *, void *) = dlsym(library, "nvrtcCreateProgram");
    int (*compile)(void *, int, const char **) = dlsym(library, "nvrtcCompileProgram");
    int (*destroy)(void **) = dlsym(library, "nvrtcDestroyProgram");
    StringList options = {0};
    char *words = TEXT("-std=c++17 -w %s", flags);
    for (char *word; (word = strtok_r(words, " ", &words));) LIST_ADD(&test_arena, options, word);
    if (ptxas) LIST_ADD(&test_arena, options, TEXT("-I%s", toolkit_path("include")));
    if (ptxas) LIST_ADD(&test_arena, options, TEXT("-I%s", toolkit_path("include/cccl")));

    ck_assert_int_eq(create(&program, source, "probe.cu", 0, NULL, NULL), 0);
    bool compiles = compile(program, (int)options.count, options.items) == 0;
    Compiled compiled = {compiles ? text_of(library, program, "PTX") : NULL, text_of(library, program, "ProgramLog")};
    destroy(&program);
    return compiled;
}

const char *nvrtc_accepts(const char *library, const char *source, const char *flags) {
    Compiled compiled = nvrtc_compile(library, source, flags);
    ck_assert_msg(compiled.ptx, "NVRTC says: %.3000s", compiled.log);
    return compiled.ptx;
}

const char *kjit_accepts(const char *library, const char *source, const char *flags) {
    Outcome outcome = shell("KJIT_NVRTC=%s kjit %s %s", library, write_text("probe.cu", source), flags);
    SUCCEEDS(outcome);
    // A declaration that kjit cannot compile is skipped with only a warning.
    LACKS(outcome.err, "skipped");
    return outcome.out;
}

// Each is a line such as `.global .align 1 .b8 NAME[3] = {57, 48};`, which leaves out zeros at its end.
Map strings_in_ptx(const char *ptx) {
    static const char mark[] = ".global .align 1 .b8 ";
    Map strings = {0};
    for (const char *at = ptx; (at = strstr(at, mark));) {
        at += strlen(mark);
        Bytes name = {at, strcspn(at, "[")};
        char *text = arena_alloc(&test_arena, strtoul(at + name.size + 1, NULL, 10) + 1), *end = text;
        for (at += strcspn(at, "{;"); *at == '{' || *at == ',';) *end++ = (char)strtol(at + 1, (char **)&at, 10);
        map_put(&test_arena, &strings, name, text);
    }
    return strings;
}

void add_identifiers(StringList *list, Bytes text, bool (*is_wanted)(const char *name)) {
    Map seen = {0};
    LIST_EACH (name, *list) map_put(&test_arena, &seen, bytes_of(*name), list);
    char name[64];
    for (size_t at = 0, size; at < text.size; at += size + 1) {
        for (size = 0; at + size < text.size && is_identifier_char(text.data[at + size]);) size++;
        if (size < 2 || size >= sizeof name || text.data[at] <= '9') continue;
        memcpy(name, text.data + at, size);
        name[size] = '\0';
        if (!is_wanted(name) || map_get(&seen, bytes_of(name))) continue;
        map_put(&test_arena, &seen, bytes_of(name), list);
        LIST_ADD(&test_arena, *list, TEXT("%s", name));
    }
}
