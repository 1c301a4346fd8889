#include "compiler/front/translator.h"

#include <string.h>

static const struct {
    enum CXTypeKind clang;
    TypeKind kind;
} scalars[] = {
    {CXType_Void, TYPE_VOID},      {CXType_Bool, TYPE_BOOL},         {CXType_Char_S, TYPE_CHAR},
    {CXType_Char_U, TYPE_CHAR},    {CXType_SChar, TYPE_SCHAR},       {CXType_UChar, TYPE_UCHAR},
    {CXType_Short, TYPE_SHORT},    {CXType_UShort, TYPE_USHORT},     {CXType_Int, TYPE_INT},
    {CXType_UInt, TYPE_UINT},      {CXType_Long, TYPE_LONG},         {CXType_ULong, TYPE_ULONG},
    {CXType_LongLong, TYPE_LLONG}, {CXType_ULongLong, TYPE_ULLONG},  {CXType_Float, TYPE_FLOAT},
    {CXType_Double, TYPE_DOUBLE},  {CXType_LongDouble, TYPE_DOUBLE}, {CXType_WChar, TYPE_INT},
    {CXType_Char16, TYPE_USHORT},  {CXType_Char32, TYPE_UINT},
};

unsigned qualifiers_of(CXType type) {
    unsigned qualifiers = 0;
    for (type = clang_getCanonicalType(type); type.kind != CXType_Invalid; type = clang_getArrayElementType(type))
        qualifiers |= (clang_isConstQualifiedType(type) ? QUALIFIER_CONST : 0u) |
                      (clang_isVolatileQualifiedType(type) ? QUALIFIER_VOLATILE : 0u);
    return qualifiers;
}

static enum CXChildVisitResult find_member(CXCursor cursor, CXCursor parent, CXClientData found) {
    (void)parent;
    if (!clang_isDeclaration(cursor.kind) && cursor.kind != CXCursor_CXXBaseSpecifier) return CXChildVisit_Continue;
    *(bool *)found = true;
    return CXChildVisit_Break;
}

// An instantiated class shows no members, so those of its template stand for them.
static CXCursor pattern_of(CXCursor declaration) {
    bool shows_members = false;
    clang_visitChildren(declaration, find_member, &shows_members);
    CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
    if (shows_members || clang_Cursor_isNull(pattern)) return declaration;
    CXCursor definition = clang_getCursorDefinition(pattern);
    return pattern_of(clang_Cursor_isNull(definition) ? pattern : definition);
}

static const Type *opaque_type(Translator *t, CXType type) {
    if (type.kind != CXType_Record) return NULL;
    CXCursor declaration = clang_getTypeDeclaration(type);
    const char *name = find_mark(t, pattern_of(declaration), "kjit.opaque.", NULL);
    for (OpaqueId id = 0; name && id < OPAQUE_COUNT; id++)
        if (strcmp(name, opaques[id].name) == 0)
            return type_opaque(t->module, id,
                               id == OPAQUE_TILE ? clang_Cursor_getTemplateArgumentUnsignedValue(declaration, 0) : 0);
    return NULL;
}

bool is_reference(Translator *t, CXType type) {
    type = clang_getCanonicalType(type);
    return (type.kind == CXType_LValueReference || type.kind == CXType_RValueReference) &&
           !opaque_type(t, clang_getPointeeType(type));
}

Record *record_of(const Translator *t, const Type *type) { return map_get(&t->records, KEY_OF(type)); }

Record *element_record(const Translator *t, const Type *type) {
    while (type->kind == TYPE_ARRAY) type = type->target;
    return record_of(t, type);
}

CXCursor field_default(Translator *t, CXCursor field) {
    CursorList children = children_of(t, field);
    bool may_have = children.count && clang_isExpression(children.items[children.count - 1].kind);
    return may_have && has_written_initializer(t, field) ? children.items[children.count - 1] : clang_getNullCursor();
}

static void inspect_members(Translator *t, Record *record, CXCursor user) {
    const char *name = record->type->name;
    CursorList members = children_of(t, pattern_of(record->declaration));
    LIST_EACH (member, members) {
        bool is_written = !clang_CXXMethod_isDefaulted(*member) && !clang_CXXMethod_isDeleted(*member);
        const char *refusal = NULL;
        if (member->kind == CXCursor_CXXBaseSpecifier)
            refusal = "inheritance is";
        else if (clang_CXXMethod_isVirtual(*member))
            refusal = "virtual functions are";
        else if (member->kind == CXCursor_Destructor && is_written && !has_empty_body(t, *member))
            refusal = "destructors that do work are";
        if (refusal) {
            REPORT_ERROR(t->compilation, position_at(t, *member), "%s not supported", refusal);
            report(t->compilation, KJIT_SEVERITY_NOTE, position_at(t, user), "'%s' is used here", name);
            compilation_stop(t->compilation, KJIT_ERROR_COMPILE);
        }
        if (!is_written) continue;
        record->has_constructors |=
            member->kind == CXCursor_Constructor || clang_getTemplateCursorKind(*member) == CXCursor_Constructor;
        record->has_default_constructor |= clang_CXXConstructor_isDefaultConstructor(*member) != 0;
        record->has_copy_constructor |=
            clang_CXXConstructor_isCopyConstructor(*member) || clang_CXXConstructor_isMoveConstructor(*member);
        record->has_assignment |=
            clang_CXXMethod_isCopyAssignmentOperator(*member) || clang_CXXMethod_isMoveAssignmentOperator(*member);
    }
    record->has_defaults = record->has_default_constructor;
}

typedef struct {
    Arena *arena;
    CursorList *fields;
} FieldCollector;

static enum CXVisitorResult collect_field(CXCursor field, CXClientData data) {
    FieldCollector *collector = data;
    LIST_ADD(collector->arena, *collector->fields, field);
    return CXVisit_Continue;
}

static void add_field(Translator *t, Record *record, CXCursor cursor) {
    CXType declared = clang_getCursorType(cursor);
    Field field = {.name = spelling_of(t, cursor),
                   .type = translate_type(t, declared, cursor),
                   .bit_offset = (uint64_t)clang_Cursor_getOffsetOfField(cursor),
                   .qualifiers = qualifiers_of(declared) & QUALIFIER_VOLATILE,
                   .is_bit_field = clang_Cursor_isBitField(cursor)};
    if (strchr(field.name, '(')) field.name = "";
    if (field.is_bit_field) field.bit_width = (unsigned)clang_getFieldDeclBitWidth(cursor);
    if (field.bit_width > 8 * field.type->size)
        REFUSE_AT(t, cursor, "a bit-field that is wider than its type is not supported");
    if (field.type->kind == TYPE_ARRAY && !field.type->count)
        REFUSE_AT(t, cursor, "flexible and zero-length array members are not supported");
    if (field.type->kind == TYPE_OPAQUE)
        REFUSE_AT(t, cursor, "a group cannot be a member of a struct; pass it as an argument");
    LIST_ADD(t->arena, record->type->fields, field);

    const Record *inner = element_record(t, field.type);
    record->members_have_defaults |= (inner && inner->has_defaults) || !clang_Cursor_isNull(field_default(t, cursor));
    record->has_defaults |= record->members_have_defaults;
    record->copies_by_member |= inner && (inner->has_copy_constructor || inner->copies_by_member);
    record->assigns_by_member |= inner && (inner->has_assignment || inner->assigns_by_member);
}

static const Type *record_type(Translator *t, CXType type, CXCursor user) {
    CXCursor declaration = clang_getTypeDeclaration(type);
    Record *record = cursor_get(&t->declarations, declaration);
    if (record) return record->type;
    const char *name = type_name_of(t, clang_getCursorType(declaration));
    if (strstr(name, "(lambda at")) REFUSE_AT(t, user, "lambdas are not supported");
    const Type *opaque = opaque_type(t, type);
    if (opaque) return opaque;
    note_use(t, declaration);
    const char *refusal = find_mark(t, declaration, "kjit.refused.", NULL);
    if (refusal) REFUSE_AT(t, user, "%s", refusal);

    record = ARENA_NEW(t->arena, Record);
    Type *made = type_new_record(
        t->module,
        strstr(name, "(unnamed") || strstr(name, "(anonymous s") || strstr(name, "(anonymous u") ? "unnamed" : name);
    *record = (Record){.type = made, .declaration = declaration};
    cursor_put(t, &t->declarations, declaration, record);
    map_put(t->arena, &t->records, KEY_OF(made), record);
    made->is_union = declaration.kind == CXCursor_UnionDecl;
    if (clang_Type_getSizeOf(type) < 0) return made;
    made->size = (uint64_t)clang_Type_getSizeOf(type);
    made->alignment = (uint64_t)clang_Type_getAlignOf(type);
    made->is_native = has_mark(t, declaration, "kjit.native");
    inspect_members(t, record, user);
    clang_Type_visitFields(type, collect_field, &(FieldCollector){t->arena, &record->fields});
    descend(t, user);
    LIST_EACH (field, record->fields) add_field(t, record, *field);
    t->depth--;
    return made;
}

const Type *translate_type(Translator *t, CXType type, CXCursor user) {
    type = clang_getCanonicalType(type);
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        if (scalars[i].clang == type.kind) return type_scalar(t->module, scalars[i].kind);
    switch (type.kind) {
    case CXType_Enum: return translate_type(t, clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)), user);
    case CXType_NullPtr: return type_pointer(t->module, type_scalar(t->module, TYPE_VOID), 0);
    case CXType_Pointer:
    case CXType_LValueReference:
    case CXType_RValueReference: {
        CXType pointee = clang_getPointeeType(type);
        const Type *target = translate_type(t, pointee, user);
        return target->kind == TYPE_OPAQUE && type.kind != CXType_Pointer
                   ? target
                   : type_pointer(t->module, target, qualifiers_of(pointee));
    }
    case CXType_ConstantArray:
    case CXType_IncompleteArray: {
        uint64_t count = type.kind == CXType_ConstantArray ? (uint64_t)clang_getArraySize(type) : 0;
        return type_array(t->module, translate_type(t, clang_getArrayElementType(type), user), count);
    }
    case CXType_Record: return record_type(t, type, user);
    case CXType_FunctionProto:
    case CXType_FunctionNoProto: REFUSE_AT(t, user, "function pointers are not supported");
    case CXType_MemberPointer: REFUSE_AT(t, user, "pointers to members are not supported");
    case CXType_VariableArray:
        REFUSE_AT(t, user, "variable-length arrays are not supported; give the array a constant size");
    default: REFUSE_AT(t, user, "the type '%s' is not supported", type_name_of(t, type));
    }
}

const Type *cursor_type(Translator *t, CXCursor cursor) {
    return translate_type(t, clang_getCursorType(cursor), cursor);
}
