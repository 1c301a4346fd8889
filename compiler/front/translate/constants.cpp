// The values that clang works out while compiling, as literals and aggregates of them.
#include "compiler/front/translate/translator.h"

namespace front {
namespace {

bool is_zero(const Node *value) {
    if (!value) return true;
    if (value->kind == NODE_AGGREGATE) return !value->children.count;
    return (value->kind == NODE_INTEGER || value->kind == NODE_REAL) && !value->integer;
}

// The IR leaves out what is zero at the end.
Node *trimmed(Node *aggregate) {
    while (aggregate->children.count && is_zero(CHILD(aggregate, aggregate->children.count - 1)))
        aggregate->children.count--;
    if (aggregate->type->is_union && !aggregate->children.count) aggregate->field = 0;
    return aggregate;
}

} // namespace

Node *Translator::string(const clang::StringLiteral *literal) {
    if (literal->getCharByteWidth() != 1) refuse(literal->getBeginLoc(), "wide strings are not supported");
    StringRef bytes = literal->getBytes();
    return build_string(module, {arena_copy(module->arena, bytes.data(), bytes.size()), bytes.size()}, at(literal));
}

Node *Translator::characters(const clang::StringLiteral *literal, const Type *type) {
    Node *array = build_zero(module, type, at(literal));
    for (size_t i = 0; i < literal->getLength() && i < type->count; i++)
        node_append(module, array, build_integer(module, type->target, literal->getCodeUnit(i), array->position));
    return array;
}

Node *Translator::constant_array(const APValue &value, QualType type, SourceLocation user) {
    QualType element = ast.getAsArrayType(type)->getElementType();
    Node *array = build_zero(module, type_of(type, user), at(user));
    for (unsigned i = 0; i < value.getArrayInitializedElts(); i++)
        node_append(module, array, constant(value.getArrayInitializedElt(i), element, user));
    Node *filler = value.hasArrayFiller() ? constant(value.getArrayFiller(), element, user) : nullptr;
    while (!is_zero(filler) && array->children.count < value.getArraySize()) node_append(module, array, copy(filler));
    return trimmed(array);
}

void Translator::constant_fields(Node *aggregate, const Record &record, const APValue &value,
                                 const clang::RecordDecl *declaration, uint64_t offset, SourceLocation user) {
    if (!value.isStruct()) return;
    const auto *whole = cast<CXXRecordDecl>(declaration);
    for (auto [index, base] : llvm::enumerate(whole->bases())) {
        const CXXRecordDecl *part = base.getType()->getAsCXXRecordDecl();
        constant_fields(aggregate, record, value.getStructBase(index), part, offset + 8 * base_offset(whole, part),
                        user);
    }
    for (const FieldDecl *field : declaration->fields()) {
        auto index = record.fields.find({field, offset + ast.getFieldOffset(field)});
        if (index == record.fields.end() || field->isUnnamedBitField()) continue;
        while (aggregate->children.count < index->second) node_append(module, aggregate, nullptr);
        node_append(module, aggregate, constant(value.getStructField(field->getFieldIndex()), field->getType(), user));
    }
}

Node *Translator::constant_object(APValue::LValueBase base, SourceLocation user) {
    if (const auto *declaration = base.dyn_cast<const clang::ValueDecl *>()) {
        if (const auto *variable = dyn_cast<VarDecl>(declaration))
            return use(static_variable(variable, user), at(user));
        if (const auto *object = dyn_cast<clang::TemplateParamObjectDecl>(declaration))
            return use(unnamed_static(object, object->getValue(), object->getType(), user), at(user));
    }
    const auto *expression = base.dyn_cast<const Expr *>();
    if (const auto *name = dyn_cast_or_null<clang::PredefinedExpr>(expression)) return string(name->getFunctionName());
    if (const auto *literal = dyn_cast_or_null<clang::StringLiteral>(expression)) return string(literal);
    const auto *temporary = dyn_cast_or_null<clang::MaterializeTemporaryExpr>(expression);
    if (temporary && temporary->getStorageDuration() == clang::SD_Static && temporary->getOrCreateValue(false))
        return use(unnamed_static(temporary, *temporary->getOrCreateValue(false), temporary->getType(), user),
                   at(user));
    refuse(user, "a constant that points to such an object is not supported");
}

Node *Translator::constant_pointer(const APValue &value, QualType type, SourceLocation user) {
    const Type *pointer = type_of(type, user);
    int64_t offset = value.getLValueOffset().getQuantity();
    if (!value.getLValueBase()) return build_integer(module, pointer, offset, at(user));
    if (pointer->kind != TYPE_POINTER) refuse(user, "a constant integer that holds an address is not supported");
    Node *object = constant_object(value.getLValueBase(), user);
    return address_within(object, offset, pointer);
}

// NVRTC takes the address of a member or an element as a constant, but not one that is counted in bytes.
Node *Translator::address_within(Node *object, int64_t offset, const Type *pointer) {
    const Type *type = object->type;
    if (type->kind == TYPE_ARRAY && offset >= 0 && type->target->size) {
        auto size = int64_t(type->target->size);
        Node *first = build_decay(module, object), *index = number(TYPE_LONG, offset / size, object->position);
        if (offset % size) return address_within(build_index(module, first, index), offset % size, pointer);
        return build_convert(module, offset ? build_binary(module, OP_ADD, first, index) : first, pointer);
    }
    if (offset && offset == int64_t(type->size)) {
        Node *next =
            build_binary(module, OP_ADD, build_address(module, object), number(TYPE_LONG, 1, object->position));
        return build_convert(module, next, pointer);
    }
    for (uint32_t i = type->fields.count; offset > 0 && i--;) {
        const Field &field = type->fields.items[i];
        int64_t inside = offset - int64_t(field.bit_offset / 8);
        if (!field.is_bit_field && inside >= 0 && inside <= int64_t(field.type->size))
            return address_within(build_member(module, object, i), inside, pointer);
    }
    return displace(build_address(module, object), pointer, offset);
}

Node *Translator::constant(const APValue &value, QualType type, SourceLocation user) {
    Descent descent(*this, user);
    const Type *translated = type_of(type, user);
    switch (value.getKind()) {
    case APValue::None:
    case APValue::Indeterminate: return build_zero(module, translated, at(user));
    case APValue::Int:
        if (is_wide(type)) return wide_constant(value.getInt(), user);
        return build_integer(module, translated, value.getInt().extOrTrunc(64).getZExtValue(), at(user));
    case APValue::Float: return build_real(module, translated, value.getFloat().convertToDouble(), at(user));
    case APValue::LValue: return constant_pointer(value, type, user);
    case APValue::Array: return constant_array(value, type, user);
    case APValue::Struct: {
        Node *aggregate = build_zero(module, translated, at(user));
        const clang::RecordDecl *declaration = type->getAsRecordDecl();
        constant_fields(aggregate, records[declaration], value, declaration, 0, user);
        return trimmed(aggregate);
    }
    case APValue::Union: {
        Node *aggregate = build_zero(module, translated, at(user));
        const FieldDecl *field = value.getUnionField();
        if (!field) return aggregate;
        aggregate->field = records[field->getParent()].fields[{field, 0}];
        node_append(module, aggregate, constant(value.getUnionValue(), field->getType(), user));
        if (!trimmed(aggregate)->field || is_in_initial_value) return aggregate;
        // C++ has no braces for a later member.
        Node *effects = nullptr, *whole = remember(build_zero(module, translated, at(user)), effects);
        Node *member = build_member(module, copy(whole), aggregate->field);
        return then(then(effects, store(member, CHILD(aggregate, 0), field->getType())), whole);
    }
    default: refuse(user, "a constant of the type '" + spelling(type) + "' is not supported");
    }
}

// Returns NULL if it is not a constant.
Node *Translator::evaluate(const Expr *expression) {
    Expr::EvalResult result;
    if (expression->containsErrors() || !expression->EvaluateAsRValue(result, ast) || result.HasSideEffects ||
        result.HasUndefinedBehavior)
        return nullptr;
    return constant(result.Val, expression->getType(), expression->getExprLoc());
}

uint64_t Translator::evaluate_integer(const Expr *expression, const char *what) {
    Node *literal = evaluate(expression);
    if (!literal || literal->kind != NODE_INTEGER)
        refuse(expression->getExprLoc(), llvm::Twine(what) + " must be an integer constant");
    return literal->integer;
}

} // namespace front
