// Recovers what libclang's cursors leave out, from clang's own printing of a declaration: which parts a `for` has,
// what a loop's pragma says, and the text of an `asm`. The nth statement of a kind in the text is the nth in the tree.
#include "compiler/front/translator.h"

#include <string.h>

const char *print_declaration(Translator *t, CXCursor declaration, bool with_initializer) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, !with_initializer);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_AnonymousTagLocations, 0);
    CXString text = clang_getCursorPrettyPrinted(declaration, policy);
    clang_PrintingPolicy_dispose(policy);
    return take_string(t->arena, text);
}

bool has_written_initializer(Translator *t, CXCursor declaration) {
    return strcmp(print_declaration(t, declaration, true), print_declaration(t, declaration, false)) != 0;
}

const char *printed_step(const char *at) {
    if (is_identifier_char(*at)) {
        while (is_identifier_char(*at)) at++;
        return at;
    }
    if (*at != '"' && *at != '\'') return at + 1;
    char quote = *at++;
    for (; *at && *at != quote; at++) at += *at == '\\' && at[1];
    return *at ? at + 1 : at;
}

static Printed read_for_head(const char *at) {
    Printed head = {0};
    for (int depth = 0, part = 0; *at && part < 3; at = printed_step(at)) {
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        if (depth < 0) break;
        if (*at == ';' && !depth)
            part++;
        else if (*at != ' ')
            head.has_part[part] = true;
    }
    return head;
}

typedef LIST(Printed) PrintedList;

typedef struct {
    Translator *t;
    PrintedList heads, pragmas, assemblies;
    CursorList loops, wrappers, statements;
} Pairing;

static void read_text(Pairing *pairing, const char *at) {
    Arena *arena = pairing->t->arena;
    while (*at) {
        if (starts_with(at, "for (")) LIST_ADD(arena, pairing->heads, read_for_head(at + strlen("for (")));
        if (starts_with(at, "asm ")) LIST_ADD(arena, pairing->assemblies, ((Printed){.assembly = at + strlen("asm ")}));
        if (!starts_with(at, "#pragma ")) {
            at = printed_step(at);
            continue;
        }
        // Several pragmas on one loop share one wrapper.
        Printed hint = {.pragma = ""};
        while (starts_with(at, "#pragma ")) {
            at += strlen("#pragma ");
            size_t length = strcspn(at, "\n");
            if (bytes_contain((Bytes){at, length}, "unroll")) hint.pragma = arena_copy(arena, at, length);
            at += length + strspn(at + length, " \n");
        }
        LIST_ADD(arena, pairing->pragmas, hint);
    }
}

static enum CXChildVisitResult find_statements(CXCursor cursor, CXCursor parent, CXClientData data) {
    Pairing *pairing = data;
    bool is_for = cursor.kind == CXCursor_ForStmt || cursor.kind == CXCursor_CXXForRangeStmt;
    if (is_for) LIST_ADD(pairing->t->arena, pairing->loops, cursor);
    if ((is_for || cursor.kind == CXCursor_WhileStmt || cursor.kind == CXCursor_DoStmt) &&
        parent.kind == CXCursor_UnexposedStmt)
        LIST_ADD(pairing->t->arena, pairing->wrappers, parent);
    if (cursor.kind == CXCursor_GCCAsmStmt) LIST_ADD(pairing->t->arena, pairing->statements, cursor);
    return CXChildVisit_Recurse;
}

static void pair(Translator *t, CursorList statements, PrintedList facts) {
    for (uint32_t i = 0; i < facts.count && facts.count == statements.count; i++)
        cursor_put(t, &t->frame.printed, statements.items[i], &facts.items[i]);
}

const Printed *printed_facts(Translator *t, CXCursor statement) {
    Frame *frame = &t->frame;
    if (!frame->was_printed) {
        frame->was_printed = true;
        Pairing pairing = {.t = t};
        read_text(&pairing, print_declaration(t, frame->definition, true));
        clang_visitChildren(frame->definition, find_statements, &pairing);
        pair(t, pairing.loops, pairing.heads);
        pair(t, pairing.wrappers, pairing.pragmas);
        pair(t, pairing.statements, pairing.assemblies);
    }
    return cursor_get(&frame->printed, statement);
}
