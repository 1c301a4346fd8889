// The built-in operators. clang has made the conversions of their operands explicit.
#include "compiler/front/translate/translator.h"

namespace front {
namespace {

using namespace clang;

const struct {
    BinaryOperatorKind clang;
    Operator op;
} operators[] = {
    {BO_Mul, OP_MULTIPLY}, {BO_Div, OP_DIVIDE},     {BO_Rem, OP_REMAINDER},    {BO_Add, OP_ADD},
    {BO_Sub, OP_SUBTRACT}, {BO_Shl, OP_SHIFT_LEFT}, {BO_Shr, OP_SHIFT_RIGHT},  {BO_LT, OP_LESS},
    {BO_GT, OP_GREATER},   {BO_LE, OP_LESS_EQUAL},  {BO_GE, OP_GREATER_EQUAL}, {BO_EQ, OP_EQUAL},
    {BO_NE, OP_NOT_EQUAL}, {BO_And, OP_BIT_AND},    {BO_Xor, OP_BIT_XOR},      {BO_Or, OP_BIT_OR},
    {BO_LAnd, OP_AND},     {BO_LOr, OP_OR},
};

Operator operator_of(BinaryOperatorKind kind) {
    for (const auto &row : operators)
        if (row.clang == kind) return row.op;
    return OP_NONE;
}

} // namespace

// An index or a shift's count, of which the low word is all that can matter.
Node *Translator::index_value(const Expr *expression) {
    Node *operand = value(expression);
    if (!is_wide(expression->getType())) return operand;
    return wide_convert(operand, expression->getType(), ast.LongTy, expression->getExprLoc());
}

Node *Translator::unary(const UnaryOperator *expression) {
    const Expr *operand = expression->getSubExpr();
    QualType type = operand->getType();
    SourceLocation location = expression->getExprLoc();
    Operator step = expression->isIncrementOp() ? OP_ADD : OP_SUBTRACT;
    switch (expression->getOpcode()) {
    case UO_Plus: return value(operand);
    case UO_LNot: return build_unary(module, OP_NOT, condition(operand));
    case UO_AddrOf: return bind_reference(operand, type_of(expression));
    case UO_Not:
        if (is_wide(type)) return wide_call("complement", {value(operand)}, location);
        return build_unary(module, OP_COMPLEMENT, value(operand));
    case UO_Minus: {
        Node *negated = value(operand);
        if (is_wide(type)) return wide_call("negate", {negated}, location);
        if (negated->kind == NODE_INTEGER)
            return build_integer(module, negated->type, -negated->integer, negated->position);
        if (negated->kind == NODE_REAL) return build_real(module, negated->type, -negated->real, negated->position);
        return build_unary(module, OP_NEGATE, negated);
    }
    case UO_PostInc:
    case UO_PostDec: {
        if (is_wide(type)) return wide_update(step, operand, wide_constant(llvm::APSInt::get(1), location), type, true);
        Node *target = place(operand), *node = make(NODE_POSTFIX, target->type, target->position, {target});
        node->op = step;
        return node;
    }
    default: refuse_construct(expression);
    }
}

// `type` is that of the left operand.
Node *Translator::arithmetic(Operator op, Node *left, Node *right, QualType type, SourceLocation user) {
    return is_wide(type) ? wide_arithmetic(op, left, right, type, user) : build_binary(module, op, left, right);
}

// The result is one of the constants of std::strong_ordering or std::partial_ordering.
Node *Translator::three_way(const BinaryOperator *expression) {
    const ComparisonCategoryInfo &category = ast.CompCategories.getInfoForType(expression->getType());
    SourceLocation location = expression->getExprLoc();
    Node *effects = nullptr, *left = remember(value(expression->getLHS()), effects);
    Node *right = remember(value(expression->getRHS()), effects);
    auto result = [&](const ComparisonCategoryInfo::ValueInfo *info) {
        return constant(*info->VD->getInitializingDeclaration()->evaluateValue(), expression->getType(), location);
    };
    auto holds = [&](Operator op) {
        return arithmetic(op, copy(left), copy(right), expression->getLHS()->getType(), location);
    };
    Node *rest = result(category.getGreater());
    if (category.isPartial()) rest = build_select(module, holds(OP_GREATER), rest, result(category.getUnordered()));
    rest = build_select(module, holds(OP_EQUAL), result(category.getEqualOrEquiv()), rest);
    return then(effects, build_select(module, holds(OP_LESS), result(category.getLess()), rest));
}

Node *Translator::binary(const BinaryOperator *expression) {
    const Expr *left = expression->getLHS(), *right = expression->getRHS();
    if (expression->getOpcode() == BO_Cmp) return three_way(expression);
    if (expression->isCommaOp()) {
        Node *first = discard(left);
        return then(first, value(right));
    }
    Operator op = operator_of(expression->getOpcode());
    if (!op) refuse_construct(expression);
    // A function that is named is never null.
    if (names_function(left->getType()) && expression->isEqualityOp())
        if (Node *known = evaluate(expression)) return known;
    bool moves_pointer = expression->getType()->isPointerType();
    Node *first = moves_pointer ? index_value(left) : value(left);
    Node *second = expression->isLogicalOp()                  ? conditionally([&] { return value(right); })
                   : moves_pointer || expression->isShiftOp() ? index_value(right)
                                                              : value(right);
    return moves_pointer ? build_binary(module, op, first, second)
                         : arithmetic(op, first, second, left->getType(), expression->getExprLoc());
}

Node *Translator::update(Operator op, const Expr *target, Node *operand, QualType computed) {
    if (is_wide(computed)) return wide_update(op, target, operand, computed, false);
    Node *node = build_update(module, op, place(target), operand);
    if (!computed->isArithmeticType()) return node;
    node->computed = type_promoted(module, type_of(computed, target->getExprLoc()));
    if (operator_info[op].group != GROUP_SHIFT) ASSIGNED(node) = build_convert(module, operand, node->computed);
    return node;
}

// The right side is translated first, as it is evaluated, so that its temporaries are destroyed last.
Node *Translator::change(const Expr *expression) {
    if (const auto *call = dyn_cast<CallExpr>(expression)) return trivial_assignment(call);
    if (const auto *step = dyn_cast<UnaryOperator>(expression); step && step->isPrefix()) {
        QualType type = step->getType();
        Node *one =
            is_wide(type) ? wide_constant(llvm::APSInt::get(1), step->getExprLoc()) : number(TYPE_INT, 1, at(step));
        Operator op = step->isIncrementOp() ? OP_ADD : OP_SUBTRACT;
        return is_wide(type) ? wide_update(op, step->getSubExpr(), one, type, false)
                             : build_update(module, op, place(step->getSubExpr()), one);
    }
    if (const auto *compound = dyn_cast<CompoundAssignOperator>(expression)) {
        Operator op = operator_of(BinaryOperator::getOpForCompoundAssignment(compound->getOpcode()));
        bool is_count = compound->isShiftAssignOp() || compound->getType()->isPointerType();
        Node *operand = is_count ? index_value(compound->getRHS()) : value(compound->getRHS());
        if (is_wide(compound->getType()) && !is_wide(compound->getComputationResultType()))
            return wide_update(op, compound->getLHS(), operand, compound->getComputationResultType(), false);
        return update(op, compound->getLHS(), operand, compound->getComputationResultType());
    }
    const auto *assignment = dyn_cast<BinaryOperator>(expression);
    if (!assignment || assignment->getOpcode() != BO_Assign) return nullptr;
    Node *assigned = value(assignment->getRHS());
    return build_assign(module, place(assignment->getLHS()), assigned);
}

} // namespace front
