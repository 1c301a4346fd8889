#include "grammar/builtins.h"

#include <string.h>

const Builtin builtins[BUILTIN_COUNT] = {
#define BUILTIN(id, spelling, ...) {.name = spelling, .signatures = __VA_ARGS__},
#include "grammar/builtins/all.def"
#undef BUILTIN
};

const ScopeInfo scopes[SCOPE_COUNT] = {
    [SCOPE_GLOBAL] = {"global", "", false},
    [SCOPE_VARIABLE] = {"variable", "", false},
    [SCOPE_CLANG] = {"clang", "", false},
    [SCOPE_CG] = {"cg", "cg::", false},
    [SCOPE_BLOCK] = {"thread_block", "thread_block::", true},
    [SCOPE_GRID] = {"grid_group", "grid_group::", true},
    [SCOPE_TILE] = {"thread_block_tile", "thread_block_tile::", true},
    [SCOPE_COALESCED] = {"coalesced_group", "coalesced_group::", true},
};

const Opaque opaques[OPAQUE_COUNT] = {
    [OPAQUE_BLOCK] = {"thread_block", "kjit_block", "cg::thread_block"},
    [OPAQUE_GRID] = {"grid_group", "kjit_grid", "cg::grid_group"},
    [OPAQUE_TILE] = {"thread_block_tile", "kjit_tile", "cg::thread_block_tile"},
    [OPAQUE_COALESCED] = {"coalesced_group", "kjit_coalesced", "cg::coalesced_group"},
};

// Takes the next item off a separated list.
static Bytes next_item(const char **list, const char *separator) {
    Bytes item = {*list, strcspn(*list, separator)};
    *list += item.size;
    *list += strspn(*list, separator);
    *list += strspn(*list, " ");
    return item;
}

static void write_declaration(const Builtin *builtin, Bytes signature, Bytes type, Buffer *text) {
    bool named = false;
    for (size_t i = 0; i < signature.size; i++) {
        const char *at = signature.data + i;
        if (*at == '(' && !named) {
            buffer_printf(text, "%s%s", i && at[-1] != '*' && at[-1] != '&' ? " " : "", builtin->name);
            named = true;
        }
        bool is_t = type.size && *at == 'T' && !(i && is_identifier_char(at[-1])) && !is_identifier_char(at[1]);
        buffer_add(text, is_t ? type.data : at, is_t ? type.size : 1);
    }
    if (!named) buffer_printf(text, " %s", builtin->name);
}

void builtin_declarations(const Builtin *builtin, void (*visit)(void *data, const char *declaration), void *data) {
    Buffer text = {0};
    for (const char *signatures = builtin->signatures; *signatures;) {
        Bytes signature = next_item(&signatures, ";");
        const char *types = builtin->types && memchr(signature.data, 'T', signature.size) ? builtin->types : "";
        do {
            buffer_truncate(&text, 0);
            write_declaration(builtin, signature, next_item(&types, ","), &text);
            visit(data, buffer_string(&text));
        } while (*types);
    }
    buffer_free(&text);
}
