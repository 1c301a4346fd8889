// Small conveniences over libclang's cursors.
#include "compiler/front/translator.h"

#include <string.h>

// Each level of the source may become several of the IR.
enum { MAX_SOURCE_DEPTH = MAX_TREE_DEPTH / 2 };

static const struct {
    enum CXCursorKind kind;
    const char *what;
} left_out[] = {
    {CXCursor_LambdaExpr, "lambdas are"},
    {CXCursor_CXXNewExpr, "'new' is"},
    {CXCursor_CXXDeleteExpr, "'delete' is"},
    {CXCursor_CXXThrowExpr, "exceptions ('throw') are"},
    {CXCursor_CXXTryStmt, "exceptions ('try') are"},
    {CXCursor_CXXTypeidExpr, "'typeid' is"},
    {CXCursor_CXXDynamicCastExpr, "'dynamic_cast' is"},
    {CXCursor_CXXForRangeStmt, "range-based 'for' is"},
    {CXCursor_StmtExpr, "statement expressions are"},
    {CXCursor_GenericSelectionExpr, "'_Generic' is"},
    {CXCursor_AddrLabelExpr, "the address of a label is"},
    {CXCursor_IndirectGotoStmt, "computed 'goto' is"},
    {CXCursor_ImaginaryLiteral, "complex numbers are"},

    {CXCursor_UnexposedDecl, "structured bindings are"},
};

Position position_at(Translator *t, CXCursor cursor) { return unit_position(t->unit, clang_getCursorLocation(cursor)); }

void refuse_construct(Translator *t, CXCursor cursor) {
    for (size_t i = 0; i < COUNT_OF(left_out); i++)
        if (left_out[i].kind == cursor.kind) REFUSE_AT(t, cursor, "%s not supported", left_out[i].what);
    REFUSE_AT(t, cursor, "this construct (clang's %s) is not supported",
              take_string(t->arena, clang_getCursorKindSpelling(cursor.kind)));
}

typedef struct {
    Arena *arena;
    CursorList list;
} Collector;

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Collector *collector = data;
    LIST_ADD(collector->arena, collector->list, cursor);
    return CXChildVisit_Continue;
}

CursorList children_of(Translator *t, CXCursor cursor) {
    Collector collector = {.arena = t->arena};
    clang_visitChildren(cursor, collect, &collector);
    return collector.list;
}

CXCursor last_child(Translator *t, CXCursor cursor) {
    CursorList children = children_of(t, cursor);
    if (!children.count) refuse_construct(t, cursor);
    return children.items[children.count - 1];
}

const char *spelling_of(Translator *t, CXCursor cursor) {
    return take_string(t->arena, clang_getCursorSpelling(cursor));
}

const char *type_name_of(Translator *t, CXType type) { return take_string(t->arena, clang_getTypeSpelling(type)); }

const char *find_mark(Translator *t, CXCursor declaration, const char *prefix, CXCursor *mark) {
    // A template's attributes belong to what it declares, and show only among its children.
    bool is_template = declaration.kind == CXCursor_FunctionTemplate || declaration.kind == CXCursor_ClassTemplate;
    if (!is_template && !clang_Cursor_hasAttrs(declaration)) return NULL;
    CursorList children = children_of(t, declaration);
    LIST_EACH (child, children) {
        if (child->kind != CXCursor_AnnotateAttr) continue;
        const char *name = spelling_of(t, *child);
        if (!starts_with(name, prefix)) continue;
        if (mark) *mark = *child;
        return name + strlen(prefix);
    }
    return NULL;
}

bool has_mark(Translator *t, CXCursor declaration, const char *name) { return find_mark(t, declaration, name, NULL); }

Node *evaluate(Translator *t, CXCursor expression, const Type *type) {
    if (!type_is_number(type)) return NULL;
    CXEvalResult result = clang_Cursor_Evaluate(expression);
    if (!result) return NULL;
    Position position = position_at(t, expression);
    CXEvalResultKind kind = clang_EvalResult_getKind(result);
    Node *literal = NULL;
    if (kind == CXEval_Float && type_is_real(type))
        literal = build_real(t->module, type, clang_EvalResult_getAsDouble(result), position);
    if (kind == CXEval_Int && type_is_integer(type)) {
        uint64_t value = clang_EvalResult_isUnsignedInt(result) ? clang_EvalResult_getAsUnsigned(result)
                                                                : (uint64_t)clang_EvalResult_getAsLongLong(result);
        literal = build_integer(t->module, type, value, position);
    }
    clang_EvalResult_dispose(result);
    return literal;
}

uint64_t evaluate_integer(Translator *t, CXCursor expression, const char *what) {
    const Type *type = cursor_type(t, expression);
    Node *literal = type_is_integer(type) ? evaluate(t, expression, type) : NULL;
    if (!literal) REFUSE_AT(t, expression, "%s must be an integer constant", what);
    return literal->integer;
}

typedef struct Entry {
    CXCursor cursor;
    void *value;
    const struct Entry *next;
} Entry;

static CXCursor identity_of(CXCursor cursor) {
    return clang_isDeclaration(cursor.kind) ? clang_getCanonicalCursor(cursor) : cursor;
}

// Statement cursors for one node differ in their parent, depending on how they were reached.
static bool is_same(CXCursor a, CXCursor b) {
    if (clang_isDeclaration(a.kind)) return clang_equalCursors(a, b);
    return a.kind == b.kind && clang_equalRanges(clang_getCursorExtent(a), clang_getCursorExtent(b));
}

void *cursor_get(const Map *map, CXCursor cursor) {
    cursor = identity_of(cursor);
    unsigned hash = clang_hashCursor(cursor);
    for (const Entry *entry = map_get(map, KEY_OF(hash)); entry; entry = entry->next)
        if (is_same(entry->cursor, cursor)) return entry->value;
    return NULL;
}

void cursor_put(Translator *t, Map *map, CXCursor cursor, void *value) {
    cursor = identity_of(cursor);
    unsigned hash = clang_hashCursor(cursor);
    Entry *entry = ARENA_NEW(t->arena, Entry);
    *entry = (Entry){cursor, value, map_get(map, KEY_OF(hash))};
    map_put(t->arena, map, KEY_OF(hash), entry);
}

Trait trait_of(const Translator *t, const void *object) {
    const Trait *trait = map_get(&t->traits, KEY_OF(object));
    return trait ? *trait : 0;
}

void set_trait(Translator *t, const void *object, Trait trait) {
    map_put(t->arena, &t->traits, KEY_OF(object), arena_copy(t->arena, &trait, sizeof trait));
}

void descend(Translator *t, CXCursor cursor) {
    if (++t->depth > MAX_SOURCE_DEPTH)
        REFUSE_AT(t, cursor, "the code nests deeper than the limit of %d levels; split it into smaller statements",
                  MAX_SOURCE_DEPTH);
}

void note_use(Translator *t, CXCursor declaration) {
    if (t->unit->casualties.count) map_put(t->arena, &t->used_names, bytes_of(spelling_of(t, declaration)), t);
}
