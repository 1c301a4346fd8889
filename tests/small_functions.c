#include "tests/small_functions.h"

#include "tests/toolkit.h"

#include <ctype.h>

// The text before the first of `ends`, on one line.
static const char *text_until(const char *at, const char *ends) {
    Buffer text = {0};
    for (const char *end = at + strcspn(at, ends); at < end; at++)
        if (!isspace(*at) || (text.size && !isspace(at[1]))) buffer_add(&text, isspace(*at) ? " " : at, 1);
    return buffer_keep(&text, &test_arena).data;
}

DeclarationList small_functions(int width) {
    DeclarationList functions = {0};
    const char *at = toolkit_header(TEXT("cuda_fp%d.h", width));
    const char *mark = TEXT("\n__CUDA_HOSTDEVICE_FP%d_DECL__", width);
    while ((at = strstr(at, mark))) {
        at += strlen(mark);
        LIST_ADD(&test_arena, functions, declaration_of(text_until(at, ";")));
    }
    ck_assert_uint_ge(functions.count, 10);
    return functions;
}

// Every constructor that takes a value is explicit, and so is every conversion.
static void add_members(DeclarationList *members, const char *type, const char *body, int width) {
    const char *mark = TEXT("__CUDA_HOSTDEVICE_FP%d__", width);
    for (const char *at = body; (at = strstr(at, "explicit"));) {
        at = strstr(at, mark) + strlen(mark);
        const char *head = text_until(at, "{");
        if (starts_with(head, "operator")) {
            const char *result = text_until(head + strlen("operator"), "(");
            Declaration conversion = declaration_of(TEXT("%s cast(%s from)", result, type));
            conversion.name = TEXT("cast<%s>", result);
            LIST_ADD(&test_arena, *members, conversion);
        } else {
            LIST_ADD(&test_arena, *members, declaration_of(TEXT("%s %s", type, head)));
        }
    }
}

DeclarationList small_members(int width) {
    DeclarationList members = {0};
    const char *at = toolkit_header(TEXT("cuda_fp%d.hpp", width));
    while ((at = strstr(at, "\nstruct __CUDA_ALIGN__("))) {
        at = strchr(at, ')') + 1;
        const char *body = TEXT("%.*s", (int)(strstr(at, "\n};") - at), at);
        add_members(&members, text_until(at + 1, " {"), body, width);
    }
    ck_assert_uint_ge(members.count, 40);
    return members;
}
