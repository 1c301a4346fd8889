// Every declaration in the table, called once: NVRTC must have each, with the result type that the table gives it.
#include "grammar/builtins.h"
#include "runtime/device/cpu/meaning.h"
#include "tests/harness.h"

#include <string.h>

static void add_call(void *data, const char *declaration) {
    Buffer *source = data;
    const char *open = strchr(declaration, '(');
    if (!open || starts_with(declaration, "template") || strstr(declaration, "...")) return;
    const char *name = open;
    while (is_identifier_char(name[-1])) name--;
    const char *result = TEXT("%.*s", (int)(name - declaration), declaration),
               *call = TEXT("%.*s(", (int)(open - name), name);
    for (const char *at = open + 1; *at != ')' && *at; at += strspn(at, ", ")) {
        const char *end = at + strcspn(at, ",=)"), *type_end = end - (*end == '=');
        while (is_identifier_char(type_end[-1])) type_end--;
        call = TEXT("%s%s*(%.*s *)next(p)", call, at == open + 1 ? "" : ", ", (int)(type_end - at), at);
        at = end + strcspn(end, ",)");
    }
    if (strcmp(result, "void ") == 0)
        buffer_printf(source, "    if (*next(p)) %s);\n", call);
    else
        buffer_printf(source, "    static_assert(sizeof(%s)) == sizeof(%s), \"\");\n    *(%s *)next(p) = %s);\n", call,
                      result, result, call);
}

TEST(nvrtc_has_every_builtin) {
    enum { ROWS_A_KERNEL = 40 };
    const kjit_compiler_info *compiler;
    OK(kjit_context_compiler(&compiler, device_context()));
    Target target = {compiler->nvrtc_version, 90};
    Buffer source = {0};
    buffer_text(&source, "static __device__ char *next(char *&p) { return p += 16; }\n__global__ void k0(char *p) {\n");
    for (int id = 0; id < BUILTIN_COUNT; id++) {
        if (id % ROWS_A_KERNEL == 0) buffer_printf(&source, "}\n__global__ void k%d(char *p) {\n", id + 1);
        if (builtins[id].scope == SCOPE_GLOBAL && feature_available(&features[builtins[id].feature], target))
            builtin_declarations(&builtins[id], add_call, &source);
    }
    buffer_text(&source, "}\n");
    HAS(source.data, "__vsetltu4(");
    HAS(compile_text(source.data, KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90")), "atom.sys.cas.b16");
    buffer_free(&source);
}

TEST(the_reference_page_is_current) {
    ck_assert_msg(shell("%s/reference | cmp - docs/builtins.md", build_dir).status == 0, "run `make reference`");
}

TEST(every_builtin_has_a_cpu_meaning_or_is_marked) {
    for (BuiltinId id = 0; id < BUILTIN_COUNT; id++)
        ck_assert_msg(!meaning_of(id) == builtins[id].is_gpu_only, "%s", builtins[id].name);
}
