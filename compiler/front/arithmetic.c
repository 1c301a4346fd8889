// libclang hides the operand of `#pragma unroll` and of the `aligned` attribute, and prints constants in it by name.
#include "compiler/front/translator.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Translator *t;
    const char *at;
    bool failed;
} Scanner;

typedef struct {
    Translator *t;
    const char *name;
    CursorList found;
} Search;

static enum CXChildVisitResult find_constant(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Search *search = data;
    if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_EnumConstantDecl) {
        if (strcmp(spelling_of(search->t, cursor), search->name) == 0)
            LIST_ADD(search->t->arena, search->found, cursor);
        return CXChildVisit_Continue;
    }
    bool is_scope = cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_EnumDecl ||
                    cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
                    cursor.kind == CXCursor_LinkageSpec;
    return is_scope ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

// A name outside the function must be unique, since this knows nothing of scopes.
static int64_t named_constant(Scanner *scanner, const char *name) {
    Translator *t = scanner->t;
    const Node *value = map_get(&t->frame.constants, bytes_of(name));
    Search search = {.t = t, .name = name};
    if (!value) clang_visitChildren(clang_getTranslationUnitCursor(t->unit->clang), find_constant, &search);
    if (search.found.count == 1) {
        CXCursor found = search.found.items[0];
        if (found.kind == CXCursor_EnumConstantDecl) return clang_getEnumConstantDeclValue(found);
        if (type_is_integer(cursor_type(t, found))) value = evaluate(t, found, cursor_type(t, found));
    }
    scanner->failed |= !value || value->kind != NODE_INTEGER;
    return scanner->failed ? 0 : (int64_t)value->integer;
}

static bool accept(Scanner *scanner, const char *token) {
    scanner->at += strspn(scanner->at, " ");
    if (!starts_with(scanner->at, token)) return false;
    scanner->at += strlen(token);
    return true;
}

static int64_t read_binary(Scanner *scanner, int least_precedence);

static int64_t read_operand(Scanner *scanner) {
    if (accept(scanner, "(")) {
        int64_t value = read_binary(scanner, 0);
        scanner->failed |= !accept(scanner, ")");
        return value;
    }
    const char *word;
    do {
        word = scanner->at;
        while (is_identifier_char(*scanner->at)) scanner->at++;
    } while (accept(scanner, "::"));
    if (*word >= '0' && *word <= '9') return strtoll(word, NULL, 10);
    return named_constant(scanner, arena_copy(scanner->t->arena, word, strcspn(word, " )")));
}

static int64_t apply(Scanner *scanner, Operator op, int64_t left, int64_t right) {
    bool divides = op == OP_DIVIDE || op == OP_REMAINDER, shifts = operator_info[op].group == GROUP_SHIFT;
    scanner->failed |=
        left < 0 || right < 0 || left > INT32_MAX || right > (shifts ? 31 : INT32_MAX) || (divides && !right);
    if (scanner->failed) return 0;
    switch (op) {
    case OP_MULTIPLY: return left * right;
    case OP_DIVIDE: return right ? left / right : 0;
    case OP_REMAINDER: return right ? left % right : 0;
    case OP_ADD: return left + right;
    case OP_SUBTRACT: return left - right;
    case OP_SHIFT_LEFT: return left << right;
    default: return left >> right;
    }
}

static int64_t read_binary(Scanner *scanner, int least_precedence) {
    int64_t value = read_operand(scanner);
    for (Operator op = OP_MULTIPLY; op <= OP_SHIFT_RIGHT && !scanner->failed;) {
        const OperatorInfo *info = &operator_info[op];
        if (info->precedence < least_precedence || !accept(scanner, info->spelling)) {
            op++;
            continue;
        }
        value = apply(scanner, op, value, read_binary(scanner, info->precedence + 1));
        op = OP_MULTIPLY;
    }
    return value;
}

bool evaluate_text(Translator *t, const char *text, uint64_t *value) {
    Scanner scanner = {t, text + strspn(text, " "), false};
    int64_t result = read_operand(&scanner);
    *value = (uint64_t)result;
    return !scanner.failed && result >= 0;
}
