// __int128 is a struct of two words, and its operators are functions of grammar/headers/kjit/int128.h. So it means the
// same on both devices, and nothing after the front end need know of it.
#include "compiler/front/translate/translator.h"

namespace front {
namespace {

// Those that depend on the sign take one more argument, which says whether there is one.
const struct {
    Operator op;
    const char *function;
    bool takes_sign, is_negated;
} operations[] = {
    {OP_MULTIPLY, "multiply", false, false},
    {OP_DIVIDE, "divide", true, false},
    {OP_REMAINDER, "remainder", true, false},
    {OP_ADD, "add", false, false},
    {OP_SUBTRACT, "subtract", false, false},
    {OP_SHIFT_LEFT, "shift_left", false, false},
    {OP_SHIFT_RIGHT, "shift_right", true, false},
    {OP_LESS, "less", true, false},
    {OP_GREATER, "greater", true, false},
    {OP_LESS_EQUAL, "greater", true, true},
    {OP_GREATER_EQUAL, "less", true, true},
    {OP_EQUAL, "equal", false, false},
    {OP_NOT_EQUAL, "equal", false, true},
    {OP_BIT_AND, "and", false, false},
    {OP_BIT_XOR, "xor", false, false},
    {OP_BIT_OR, "or", false, false},
};

} // namespace

bool Translator::is_wide(QualType type) {
    if (const auto *enumeration = type->getAs<clang::EnumType>()) type = enumeration->getDecl()->getIntegerType();
    return !type.isNull() && (type->isSpecificBuiltinType(clang::BuiltinType::Int128) ||
                              type->isSpecificBuiltinType(clang::BuiltinType::UInt128));
}

const Type *Translator::wide_type(SourceLocation user) {
    auto found = ast.getTranslationUnitDecl()->lookup(&ast.Idents.get("__kjit_int128"));
    if (found.empty()) refuse(user, "a 128-bit integer is supported only where it is spelled __int128");
    return record_type(cast<clang::RecordDecl>(found.front()), user);
}

Node *Translator::wide_call(const llvm::Twine &name, std::initializer_list<Node *> arguments, SourceLocation user) {
    auto found = ast.getTranslationUnitDecl()->lookup(&ast.Idents.get(("__kjit_int128_" + name).str()));
    Function *function = function_for(cast<FunctionDecl>(found.front()), user);
    Node *call = node_leaf(module, NODE_CALL, function->result, at(user));
    call->function = function;
    for (auto [index, each] : llvm::enumerate(arguments))
        if (each) node_append(module, call, build_convert(module, each, function->parameters.items[index]->type));
    return call;
}

Node *Translator::wide_constant(const llvm::APSInt &value, SourceLocation user) {
    llvm::APInt bits = value.extOrTrunc(128);
    return make(NODE_AGGREGATE, wide_type(user), at(user),
                {number(TYPE_ULLONG, bits.extractBitsAsZExtValue(64, 0), at(user)),
                 number(TYPE_ULLONG, bits.extractBitsAsZExtValue(64, 64), at(user))});
}

Node *Translator::wide_convert(Node *operand, QualType from, QualType to, SourceLocation user) {
    if (is_wide(from) && is_wide(to)) return operand;
    wide_type(user);
    QualType integer = is_wide(from) ? from : from->isRealFloatingType() ? to : from;
    Node *is_signed = number(TYPE_BOOL, integer->isSignedIntegerOrEnumerationType(), at(user));
    if (is_wide(to) && from->isRealFloatingType()) return wide_call("from_double", {operand}, user);
    if (is_wide(to)) return wide_call("from_word", {operand, is_signed}, user);
    const Type *type = type_of(to, user);
    if (type_is_real(type))
        return wide_call(type->kind == TYPE_FLOAT ? "to_float" : "to_double", {operand, is_signed}, user);
    if (type->kind == TYPE_BOOL) return wide_call("to_bool", {operand}, user);
    return build_convert(module, build_member(module, operand, 0), type);
}

Node *Translator::wide_arithmetic(Operator op, Node *left, Node *right, QualType type, SourceLocation user) {
    const auto *row = llvm::find_if(operations, [&](const auto &each) { return each.op == op; });
    Node *is_signed = row->takes_sign ? number(TYPE_BOOL, type->isSignedIntegerOrEnumerationType(), at(user)) : nullptr;
    Node *result = wide_call(row->function, {left, right, is_signed}, user);
    return row->is_negated ? build_unary(module, OP_NOT, result) : result;
}

// Either the target or the type in which it is computed has 128 bits.
Node *Translator::wide_update(Operator op, const Expr *target, Node *operand, QualType computed, bool gives_old_value) {
    SourceLocation location = target->getExprLoc();
    Node *effects = nullptr;
    operand = remember(operand, effects);
    Node *changed = pin(place(target), effects), *old = remember(copy(changed), effects);
    Node *result =
        arithmetic(op, convert_scalar(old, target->getType(), computed, location), operand, computed, location);
    Node *assignment = build_assign(module, changed, convert_scalar(result, computed, target->getType(), location));
    return then(effects, gives_old_value ? then(assignment, copy(old)) : assignment);
}

} // namespace front
