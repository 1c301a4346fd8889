// Expressions that name a place. A group, and a builtin such as threadIdx, may come back as a plain value.
#include "compiler/front/translate/translator.h"

namespace front {

using namespace clang;

namespace {

// An element of a packed array is known to be misaligned only while it is a subscript of that array, with no
// conversion between them to add const. Gives NULL for any other pointer.
Node *packed_array_in(Node *pointer) {
    Node *inner = pointer->kind == NODE_CONVERT ? OPERAND(pointer) : pointer;
    if (inner->kind != NODE_DECAY || !place_is_misaligned(OPERAND(inner))) return nullptr;
    bool adds_only_const = (inner->type->qualifiers | QUALIFIER_CONST) == (pointer->type->qualifiers | QUALIFIER_CONST);
    return adds_only_const && inner->type->target == pointer->type->target ? inner : nullptr;
}

} // namespace

// Gives an object that has no name its storage. `temporary` says how long it lives, if not to the end of the
// expression.
Node *Translator::materialise(const Expr *expression, const MaterializeTemporaryExpr *temporary) {
    if (group_type(expression->getType())) return value(expression);
    Position position = at(expression);
    Variable *variable = new_temporary(type_of(expression), position);
    Node *effects = initialise(use(variable, position), expression);
    bool is_extended = temporary && temporary->getStorageDuration() == SD_Automatic;
    destroy_temporary_later(use(variable, position), expression->getType(), expression->getExprLoc(), is_extended,
                            effects);
    return after(effects, use(variable, position));
}

Node *Translator::bind_reference(const Expr *expression, const Type *pointer) {
    if (const auto *full = dyn_cast<ExprWithCleanups>(expression))
        return full_expression(true, [&] { return bind_reference(full->getSubExpr(), pointer); });
    Node *named = place(expression);
    if (node_is_bit_field(named)) refuse(expression->getExprLoc(), "a reference to a bit-field is not supported");
    return build_convert(module, address_of(named), pointer);
}

// A base's members are the derived class's own in the IR, so the conversion to the base is passed over.
Node *Translator::member_of(const Expr *object, bool is_pointer, const FieldDecl *field) {
    int64_t base = 0;
    while (const auto *cast = dyn_cast<ImplicitCastExpr>(object->IgnoreParens())) {
        if (cast->getCastKind() != CK_UncheckedDerivedToBase && cast->getCastKind() != CK_DerivedToBase) break;
        object = cast->getSubExpr();
        base += base_offset(cast, object->getType());
    }
    QualType type = is_pointer ? object->getType()->getPointeeType() : object->getType();
    Node *whole = is_pointer ? build_dereference(module, value(object)) : place(object);
    if (field->isMutable() && place_qualifiers(whole) & QUALIFIER_CONST)
        whole = reinterpret(whole, whole->type, place_qualifiers(whole) & QUALIFIER_VOLATILE);
    Node *part = field_of(whole, type->getAsRecordDecl(), field, base);
    return field->getType()->isReferenceType() ? build_dereference(module, part) : part;
}

Node *Translator::member(const MemberExpr *expression) {
    if (const auto *field = dyn_cast<FieldDecl>(expression->getMemberDecl()))
        return member_of(expression->getBase(), expression->isArrow(), field);
    Node *effects = discard(expression->getBase());
    return after(effects, named_place(expression->getMemberDecl(), expression->getMemberLoc()));
}

Node *Translator::member_by_pointer(const BinaryOperator *expression) {
    Expr::EvalResult pointer;
    const FieldDecl *field = nullptr;
    if (expression->getRHS()->EvaluateAsRValue(pointer, ast) && !pointer.HasSideEffects &&
        pointer.Val.isMemberPointer() && pointer.Val.getMemberPointerPath().empty())
        field = dyn_cast_or_null<FieldDecl>(pointer.Val.getMemberPointerDecl());
    if (!field) refuse(expression->getExprLoc(), "pointers to members are not supported, unless they are constants");
    return member_of(expression->getLHS(), expression->getOpcode() == BO_PtrMemI, field);
}

// The place that an assignment leaves behind, as in `(a = b)++`. Its value is still evaluated before its place.
Node *Translator::changed_place(Node *change) {
    if (change->kind == NODE_COMMA) return after(LEFT(change), changed_place(RIGHT(change)));
    if (node_is_place(change)) return change;
    Node *effects = nullptr, *target = TARGET(change);
    bool is_through_name = target->kind == NODE_DEREFERENCE && POINTER(target)->kind == NODE_VARIABLE &&
                           target->type->kind != TYPE_POINTER;
    if (target->kind != NODE_VARIABLE && !is_through_name) {
        ASSIGNED(change) = remember(ASSIGNED(change), effects);
        target = TARGET(change) = pin(target, effects);
    }
    return after(then(effects, change), copy(target));
}

Node *Translator::cast_place(const CastExpr *cast) {
    const Expr *operand = cast->getSubExpr();
    Node *named = place(operand);
    const Type *type = type_of(cast);
    unsigned wanted = qualifiers_of(cast->getType());
    switch (cast->getCastKind()) {
    case CK_NoOp: {
        // A place in the IR may be less const than it is in C++.
        unsigned has = place_qualifiers(named);
        bool fits = type == named->type && !(has & ~wanted) && !(wanted & ~has & QUALIFIER_VOLATILE);
        return fits || type->kind == TYPE_OPAQUE ? named : reinterpret(named, type, wanted);
    }
    case CK_LValueBitCast: return reinterpret(named, type, wanted);
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
        return type->kind == TYPE_OPAQUE ? named
                                         : reinterpret(named, type, wanted, base_offset(cast, operand->getType()));
    case CK_BaseToDerived:
        return type->kind == TYPE_OPAQUE ? named
                                         : reinterpret(named, type, wanted, -base_offset(cast, cast->getType()));
    default: refuse_construct(cast);
    }
}

Node *Translator::place_of_kind(const Expr *expression) {
    switch (expression->getStmtClass()) {
    case Stmt::DeclRefExprClass: return named_place(cast<DeclRefExpr>(expression)->getDecl(), expression->getExprLoc());
    case Stmt::MemberExprClass: return member(cast<MemberExpr>(expression));
    case Stmt::StringLiteralClass:
    case Stmt::PredefinedExprClass: {
        Node *text = constant_object(expression, expression->getExprLoc());
        return text->type == type_of(expression) ? text : reinterpret(text, type_of(expression), QUALIFIER_CONST);
    }
    case Stmt::ArraySubscriptExprClass: {
        const auto *subscript = cast<ArraySubscriptExpr>(expression);
        if (!subscript->getBase()->getType()->isPointerType()) type_of(subscript->getBase());
        Node *left = index_value(subscript->getLHS()), *right = index_value(subscript->getRHS());
        if (Node *array = packed_array_in(left)) return build_index(module, array, right);
        if (left->type->kind == TYPE_POINTER) return build_index(module, left, right);
        if (Node *array = has_side_effects(left) || has_side_effects(right) ? nullptr : packed_array_in(right))
            return build_index(module, array, left);
        return build_dereference(module, build_binary(module, OP_ADD, left, right));
    }
    case Stmt::UnaryOperatorClass: {
        const auto *unary = cast<UnaryOperator>(expression);
        if (unary->getOpcode() != UO_Deref) refuse_construct(unary);
        Node *pointer = value(unary->getSubExpr());
        if (Node *array = packed_array_in(pointer))
            return build_index(module, array, build_zero(module, type_scalar(module, TYPE_INT), array->position));
        return build_dereference(module, pointer);
    }
    case Stmt::BinaryOperatorClass: {
        const auto *binary = cast<BinaryOperator>(expression);
        if (binary->isPtrMemOp()) return member_by_pointer(binary);
        Node *effects = discard(binary->getLHS());
        return after(effects, place(binary->getRHS()));
    }
    case Stmt::ConditionalOperatorClass: {
        if (group_type(expression->getType())) return load(expression);
        if (expression->refersToBitField() || expression->getObjectKind() == OK_BitField)
            refuse(expression->getExprLoc(), "'?:' that chooses a bit-field as a place is not supported");
        const Type *pointer = type_pointer(module, type_of(expression), qualifiers_of(expression->getType()));
        return build_dereference(module, choose(cast<ConditionalOperator>(expression),
                                                [&](const Expr *arm) { return bind_reference(arm, pointer); }));
    }
    case Stmt::MaterializeTemporaryExprClass: {
        const auto *temporary = cast<MaterializeTemporaryExpr>(expression);
        return materialise(temporary->getSubExpr(), temporary);
    }
    case Stmt::CompoundLiteralExprClass: return materialise(cast<CompoundLiteralExpr>(expression)->getInitializer());
    case Stmt::OpaqueValueExprClass: return copy(frame->opaque_values.lookup(cast<OpaqueValueExpr>(expression)));
    case Stmt::ConstantExprClass: {
        const auto *known = cast<ConstantExpr>(expression);
        if (!known->hasAPValueResult() || !known->getAPValueResult().isLValue()) return place(known->getSubExpr());
        return build_dereference(module, constant_pointer(known->getAPValueResult(),
                                                          ast.getPointerType(known->getType()), known->getExprLoc()));
    }
    case Stmt::CXXDefaultInitExprClass: return place(cast<CXXDefaultInitExpr>(expression)->getExpr());
    case Stmt::ExprWithCleanupsClass:
        if (group_type(expression->getType()))
            return full_expression(true, [&] { return place(cast<ExprWithCleanups>(expression)->getSubExpr()); });
        return build_dereference(
            module, bind_reference(expression,
                                   type_pointer(module, type_of(expression), qualifiers_of(expression->getType()))));
    default: refuse_construct(expression);
    }
}

Node *Translator::place(const Expr *expression) {
    while (const Expr *inner = wrapped(expression)) expression = inner;
    Descent descent(*this, expression->getExprLoc());
    if (expression->isPRValue()) return materialise(expression);
    if (is_wide(expression->getType()) && expression->getType().isVolatileQualified())
        refuse(expression->getExprLoc(), "a volatile __int128 is not supported");
    if (Node *changed = change(expression)) return changed_place(changed);
    if (const auto *conversion = dyn_cast<CastExpr>(expression)) return cast_place(conversion);
    if (const auto *invocation = dyn_cast<CallExpr>(expression)) return call(invocation);
    return place_of_kind(expression);
}

} // namespace front
