// Types, with clang's layout.
#include "compiler/front/translate/translator.h"

namespace front {
namespace {

using clang::BuiltinType;

const struct {
    BuiltinType::Kind clang;
    TypeKind kind;
} scalars[] = {
    {BuiltinType::Void, TYPE_VOID},      {BuiltinType::Bool, TYPE_BOOL},         {BuiltinType::Char_S, TYPE_CHAR},
    {BuiltinType::Char_U, TYPE_CHAR},    {BuiltinType::SChar, TYPE_SCHAR},       {BuiltinType::UChar, TYPE_UCHAR},
    {BuiltinType::Short, TYPE_SHORT},    {BuiltinType::UShort, TYPE_USHORT},     {BuiltinType::Int, TYPE_INT},
    {BuiltinType::UInt, TYPE_UINT},      {BuiltinType::Long, TYPE_LONG},         {BuiltinType::ULong, TYPE_ULONG},
    {BuiltinType::LongLong, TYPE_LLONG}, {BuiltinType::ULongLong, TYPE_ULLONG},  {BuiltinType::Float, TYPE_FLOAT},
    {BuiltinType::Double, TYPE_DOUBLE},  {BuiltinType::LongDouble, TYPE_DOUBLE}, {BuiltinType::WChar_S, TYPE_INT},
    {BuiltinType::WChar_U, TYPE_UINT},   {BuiltinType::Char8, TYPE_UCHAR},       {BuiltinType::Char16, TYPE_USHORT},
    {BuiltinType::Char32, TYPE_UINT},
};

bool is_closure(const clang::RecordDecl *record) { return record->isLambda(); }

uint64_t end_of(const Field &field) {
    return field.bit_offset + (field.is_bit_field ? field.bit_width : 8 * field.type->size);
}

} // namespace

unsigned Translator::qualifiers_of(QualType type) const {
    type = ast.getBaseElementType(type);
    return (type.isConstQualified() ? QUALIFIER_CONST : 0) | (type.isVolatileQualified() ? QUALIFIER_VOLATILE : 0);
}

bool Translator::names_function(QualType type) {
    type = type.getNonReferenceType();
    return type->isFunctionType() || type->isFunctionPointerType() || type->isMemberFunctionPointerType();
}

bool Translator::stays_in_place(QualType type) const {
    const CXXRecordDecl *record = type->getAsCXXRecordDecl();
    return record && record->hasDefinition() && !group_type(type) && !record->canPassInRegisters();
}

// A group never changes, so a reference to one is as good as a copy. Returns NULL for any other type.
const Type *Translator::group_type(QualType type) const {
    const CXXRecordDecl *record = type.getNonReferenceType()->getAsCXXRecordDecl();
    if (!record || !record->getIdentifier()) return nullptr;
    const auto *instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
    const clang::Decl *marked = instance ? instance->getSpecializedTemplate()->getMostRecentDecl()->getTemplatedDecl()
                                         : record->getMostRecentDecl();
    const auto *mark = find_mark(marked, "kjit.opaque.");
    if (!mark) return nullptr;
    uint64_t threads = instance ? instance->getTemplateArgs()[0].getAsIntegral().getZExtValue() : 0;
    // A tile of several warps is a class like any other.
    if (threads > 32) return nullptr;
    for (int id = 0; id < OPAQUE_COUNT; id++)
        if (mark->getAnnotation().drop_front(strlen("kjit.opaque.")) == opaques[id].name)
            return type_opaque(module, OpaqueId(id), threads);
    return nullptr;
}

// A lambda holds a pointer to each group that it captures, even by copy.
const Type *Translator::field_type(const FieldDecl *field) {
    const Type *group = group_type(field->getType());
    if (!group) return type_of(field->getType(), field->getLocation());
    if (!field->getType()->isReferenceType() && !is_closure(field->getParent()))
        refuse(field->getLocation(), "a group cannot be a member of a struct; pass it as an argument");
    return type_pointer(module, group, QUALIFIER_CONST);
}

void Translator::add_field(Record &record, const FieldDecl *declaration, uint64_t offset) {
    SourceLocation location = declaration->getLocation();
    Type *type = record.type;
    Field field = {};
    field.type = field_type(declaration);
    field.bit_offset = offset;
    field.qualifiers = qualifiers_of(declaration->getType()) & QUALIFIER_VOLATILE;
    field.is_bit_field = declaration->isBitField();
    field.bit_width = field.is_bit_field ? declaration->getBitWidthValue(ast) : 0;
    if (field.is_bit_field && !type_is_integer(field.type))
        refuse(location, "a bit-field of __int128 is not supported");
    if (field.bit_width > 8 * field.type->size)
        refuse(location, "a bit-field that is wider than its type is not supported");
    if (field.type->kind == TYPE_ARRAY && !field.type->count)
        refuse(location, "flexible and zero-length array members are not supported");

    std::string name = declaration->getNameAsString();
    auto is_taken = [&] {
        return std::any_of(type->fields.items, type->fields.items + type->fields.count,
                           [&](const Field &other) { return name == other.name; });
    };
    // A class may hide a member of its base.
    while (record.has_bases && !name.empty() && is_taken()) name += "_";
    field.name = keep(name);

    uint64_t end = type->fields.count && !type->is_union ? end_of(type->fields.items[type->fields.count - 1]) : 0;
    if (is_closure(declaration->getParent()) && record.holds_group) {
        field.bit_offset = round_up(end, 8 * field.type->alignment);
        type->alignment = std::max(type->alignment, field.type->alignment);
        type->size = round_up(end_of(field) / 8, type->alignment);
    } else if (field.bit_offset < end || end_of(field) > 8 * type->size) {
        refuse(location,
               "a member that shares its storage with another, or that is a lambda with a copy of a group, is "
               "not supported");
    }
    record.fields[{declaration, offset}] = type->fields.count;
    LIST_ADD(module->arena, type->fields, field);
}

void Translator::add_fields(Record &record, const clang::RecordDecl *declaration, uint64_t offset,
                            SourceLocation user) {
    Descent descent(*this, user);
    check_sound(declaration, user);
    const clang::ASTRecordLayout &layout = ast.getASTRecordLayout(declaration);
    const auto *whole = cast<CXXRecordDecl>(declaration);
    for (const CXXMethodDecl *method : whole->methods())
        if (method->isVirtual()) throw Refusal{method->getLocation(), "virtual functions are not supported", {}, user};
    for (const clang::CXXBaseSpecifier &base : whole->bases()) {
        if (base.isVirtual()) throw Refusal{base.getBeginLoc(), "virtual bases are not supported", {}, user};
        if (group_type(base.getType())) throw Refusal{base.getBeginLoc(), "a group cannot be a base", {}, user};
        const CXXRecordDecl *part = base.getType()->getAsCXXRecordDecl();
        add_fields(record, part, offset + ast.toBits(layout.getBaseClassOffset(part)), user);
    }
    for (const FieldDecl *field : declaration->fields())
        if (!field->isZeroSize(ast) || field->isBitField())
            add_field(record, field, offset + layout.getFieldOffset(field->getFieldIndex()));
}

const Type *Translator::record_type(const clang::RecordDecl *declaration, SourceLocation user) {
    const clang::RecordDecl *definition = declaration->getDefinition();
    Record &record = records[definition ? definition : cast<clang::RecordDecl>(declaration->getFirstDecl())];
    if (record.type) return record.type;
    check_sound(definition ? definition : declaration, user);
    bool is_named = declaration->getIdentifier() || declaration->getTypedefNameForAnonDecl();
    std::string name = is_named                  ? spelling(ast.getRecordType(declaration))
                       : is_closure(declaration) ? "lambda"
                                                 : "unnamed";
    Type *type = record.type = type_new_record(module, keep(name));
    type->is_union = declaration->isUnion();
    if (!definition) return type;
    const clang::ASTRecordLayout &layout = ast.getASTRecordLayout(definition);
    type->size = layout.getSize().getQuantity();
    type->alignment = layout.getAlignment().getQuantity();
    type->is_native = find_mark(definition, "kjit.native");
    record.has_bases = cast<CXXRecordDecl>(definition)->getNumBases();
    record.holds_group = llvm::any_of(definition->fields(), [&](const FieldDecl *field) {
        return !field->getType()->isReferenceType() && group_type(field->getType());
    });
    add_fields(record, definition, 0, user);
    return type;
}

const Type *Translator::type_of(QualType type, SourceLocation user) {
    type = type.getCanonicalType();
    if (const auto *builtin = dyn_cast<BuiltinType>(type)) {
        for (const auto &row : scalars)
            if (row.clang == builtin->getKind()) return scalar(row.kind);
        if (builtin->isNullPtrType()) return type_pointer(module, scalar(TYPE_VOID), 0);
        if (is_wide(type)) return wide_type(user);
    }
    if (const Type *group = group_type(type)) return group;
    if (const auto *record = dyn_cast<clang::RecordType>(type)) return record_type(record->getDecl(), user);
    if (const auto *enumeration = dyn_cast<clang::EnumType>(type)) {
        check_sound(enumeration->getDecl(), user);
        return type_of(enumeration->getDecl()->getIntegerType(), user);
    }
    if (type->isPointerType() || type->isReferenceType()) {
        QualType target = type->getPointeeType();
        return type_pointer(module, type_of(target, user), qualifiers_of(target));
    }
    if (type->isConstantArrayType() || type->isIncompleteArrayType()) {
        const auto *sized = ast.getAsConstantArrayType(type);
        const Type *element = type_of(ast.getAsArrayType(type)->getElementType(), user);
        return type_array(module, element, sized ? sized->getSize().getZExtValue() : 0);
    }
    if (type->isFunctionType())
        refuse(user, "function pointers are not supported, unless the function is known when the kernel is compiled");
    if (type->isMemberPointerType()) refuse(user, "pointers to members are not supported, unless they are constants");
    if (type->isVariableArrayType())
        refuse(user, "variable-length arrays are not supported; give the array a constant size");
    refuse(user, "the type '" + spelling(type) + "' is not supported");
}

// C cannot assign an array, but it can assign a struct that holds one.
const Type *Translator::array_wrapper(const Type *array, bool is_packed) {
    const Type *&known = array_wrappers[{array, is_packed}];
    if (known) return known;
    Type *wrapper = type_new_record(module, "array");
    wrapper->size = array->size;
    wrapper->alignment = is_packed ? 1 : array->alignment;
    Field field = {};
    field.name = "elements";
    field.type = array;
    LIST_ADD(module->arena, wrapper->fields, field);
    return known = wrapper;
}

int64_t Translator::base_offset(const CXXRecordDecl *derived, const CXXRecordDecl *base) const {
    return ast.getASTRecordLayout(derived).getBaseClassOffset(base).getQuantity();
}

int64_t Translator::base_offset(const clang::CastExpr *cast, QualType derived) const {
    const CXXRecordDecl *record =
        (derived->isPointerType() ? derived->getPointeeType() : derived)->getAsCXXRecordDecl();
    int64_t offset = 0;
    for (const clang::CXXBaseSpecifier *step : cast->path()) {
        if (step->isVirtual()) refuse(cast->getExprLoc(), "virtual bases are not supported");
        const CXXRecordDecl *base = step->getType()->getAsCXXRecordDecl();
        offset += base_offset(record, base);
        record = base;
    }
    return offset;
}

Node *Translator::field_of(Node *object, const clang::RecordDecl *record, const FieldDecl *field, int64_t base) {
    uint64_t offset = 8 * base + ast.getFieldOffset(field);
    const auto &fields = records[record->getDefinition()].fields;
    auto index = fields.find({field, offset});
    if (index != fields.end()) return build_member(module, object, index->second);
    // An empty member with [[no_unique_address]] has no storage.
    return reinterpret(object, field_type(field), place_qualifiers(object), int64_t(offset / 8));
}

} // namespace front
