// Builtins and opaque types, written as the table says, and the helpers and headers that they draw in.
#include "base/embedded.h"
#include "compiler/emit/emitter.h"

#include <string.h>

// One file of device/ for each helper, named after it. Those for builtins whose names start with __kjit hide behind
// #ifndef __KJIT__, so that kjit can read its own output.
extern const EmbeddedFile device_helpers[];

static bool is_new_need(Emitter *e, const char *name) {
    if (map_get(&e->needed, bytes_of(name))) return false;
    map_put(e->arena, &e->needed, bytes_of(name), e);
    return true;
}

static void need_headers(Emitter *e, const char *list) {
    for (const char *at = list; at && *at; at += strspn(at, " ")) {
        const char *header = arena_copy(e->arena, at, strcspn(at, " "));
        if (is_new_need(e, header)) LIST_ADD(e->arena, e->headers, header);
        at += strlen(header);
    }
}

void need_helpers(Emitter *e, const char *text) {
    for (const char *at = text; (at = strstr(at, "kjit_")); at++) {
        int length = 0;
        while (is_identifier_char(at[length])) length++;
        const char *file = arena_printf(e->arena, "%.*s.cuh", length, at);
        if (!is_new_need(e, file)) continue;
        for (const EmbeddedFile *helper = device_helpers; helper->name; helper++) {
            if (strcmp(helper->name, file) != 0) continue;
            need_helpers(e, helper->text);
            LIST_ADD(e->arena, e->helpers, helper->text);
        }
    }
}

static bool uses_cg(const Emitter *e) { return e->compilation->request->lowering == KJIT_LOWER_CG; }

const char *opaque_spelling(Emitter *e, const Type *type) {
    const Opaque *opaque = &opaques[type->opaque];
    if (uses_cg(e))
        need_headers(e, "cooperative_groups.h");
    else
        need_helpers(e, opaque->direct);
    const char *name = uses_cg(e) ? opaque->cg : opaque->direct;
    return type->count ? arena_printf(e->arena, "%s<%u>", name, (unsigned)type->count) : name;
}

static const char *pattern_of(Emitter *e, const Builtin *builtin) {
    if (uses_cg(e) && builtin->cg) return builtin->cg;
    if (builtin->direct) return builtin->direct;
    if (builtin->scope == SCOPE_VARIABLE) return builtin->name;
    return arena_printf(e->arena, scopes[builtin->scope].is_class ? "$0.%s($+)" : "%s($*)", builtin->name);
}

static void emit_arguments(Emitter *e, const Node *call, uint32_t first) {
    for (uint32_t i = first; i < call->children.count; i++) {
        if (i > first) PUT(e, ", ");
        emit_expression(e, ARGUMENT(call, i), PRECEDENCE_ASSIGN);
    }
}

void emit_builtin(Emitter *e, const Node *call) {
    const Builtin *builtin = &builtins[call->builtin];
    const char *pattern = pattern_of(e, builtin);
    need_helpers(e, pattern);
    if (uses_cg(e) && builtin->scope >= SCOPE_CG) need_headers(e, "cooperative_groups.h");
    if (uses_cg(e)) need_headers(e, builtin->cg_headers);
    for (const char *at = pattern; *at; at++) {
        if (*at != '$') {
            buffer_add(e->out, at, 1);
            continue;
        }
        char code = *++at;
        if (code == '*' || code == '+')
            emit_arguments(e, call, code == '+');
        else if (code == 'N')
            PUT(e, "%u", call->constant);
        else if (code == 'B')
            PUT(e, "%s",
                ARGUMENT(call, 1)->type->target == ARGUMENT(call, 2)->type->target &&
                        ARGUMENT(call, 1)->type->target->size
                    ? ""
                    : "(char *)");
        else if (code == 'R')
            PUT(e, "%s", spell(e, call->type));
        else
            emit_expression(e, ARGUMENT(call, code - '0'),
                            at[1] == ',' || at[1] == ')' ? PRECEDENCE_ASSIGN : PRECEDENCE_POSTFIX);
    }
}

void emit_support(Emitter *e) {
    PUT(e, "// Written by kjit.%s\n",
        e->compilation->request->fmad == KJIT_FMAD_NVRTC
            ? ""
            : " Compile it with --fmad=false: every fused multiply-add is spelled out.");
    if (uses_cg(e)) PUT(e, "#ifndef __CUDACC_RTC__\n#include <assert.h>\n#include <stdio.h>\n#endif\n");
    LIST_EACH (header, e->headers) PUT(e, "#include <%s>\n", *header);
    if (map_get(&e->needed, bytes_of("cooperative_groups.h"))) PUT(e, "namespace cg = cooperative_groups;\n");
    LIST_EACH (helper, e->helpers) PUT(e, "\n%s", *helper);
    PUT(e, "\n");
    e->compilation->cuda_has_includes = e->headers.count;
}
