// Expressions whose value, or whose effects alone, are wanted.
#include "compiler/front/translate/translator.h"

namespace front {

using namespace clang;

const Expr *Translator::wrapped(const Expr *expression) {
    if (const auto *e = dyn_cast<ParenExpr>(expression)) return e->getSubExpr();
    if (const auto *e = dyn_cast<CXXDefaultArgExpr>(expression)) return e->getExpr();
    if (const auto *e = dyn_cast<SubstNonTypeTemplateParmExpr>(expression)) return e->getReplacement();
    if (const auto *e = dyn_cast<CXXRewrittenBinaryOperator>(expression)) return e->getSemanticForm();
    if (const auto *e = dyn_cast<ChooseExpr>(expression)) return e->getChosenSubExpr();
    if (const auto *e = dyn_cast<GenericSelectionExpr>(expression)) return e->getResultExpr();
    // Whoever gives the object its storage also has it destroyed.
    if (const auto *e = dyn_cast<CXXBindTemporaryExpr>(expression)) return e->getSubExpr();
    if (const auto *e = dyn_cast<CompoundLiteralExpr>(expression))
        return e->isPRValue() ? e->getInitializer() : nullptr;
    if (const auto *e = dyn_cast<InitListExpr>(expression)) {
        bool is_one_value =
            e->getNumInits() == 1 && (e->isTransparent() || e->isStringLiteralInit() || e->getType()->isScalarType());
        return is_one_value ? e->getInit(0) : nullptr;
    }
    if (const auto *e = dyn_cast<UnaryOperator>(expression))
        return e->getOpcode() == UO_Extension ? e->getSubExpr() : nullptr;
    const auto *cast = dyn_cast<CastExpr>(expression);
    if (!cast) return nullptr;
    bool is_call = cast->getCastKind() == CK_ConstructorConversion || cast->getCastKind() == CK_UserDefinedConversion;
    bool keeps_object = cast->getCastKind() == CK_NoOp && cast->isPRValue() && !cast->getType()->isScalarType();
    return is_call || keeps_object ? cast->getSubExpr() : nullptr;
}

Node *Translator::conditionally(llvm::function_ref<Node *()> translate) {
    llvm::SaveAndRestore outer(frame->conditions, frame->conditions + 1);
    return translate();
}

Node *Translator::choose(const ConditionalOperator *choice, llvm::function_ref<Node *(const Expr *)> translate) {
    Node *test = condition(choice->getCond());
    Node *chosen = conditionally([&] { return translate(choice->getTrueExpr()); });
    return build_select(module, test, chosen, conditionally([&] { return translate(choice->getFalseExpr()); }));
}

Node *Translator::condition(const Expr *expression) {
    return build_convert(module, value(expression), scalar(TYPE_BOOL));
}

Node *Translator::convert_scalar(Node *operand, QualType from, QualType to, SourceLocation user) {
    if (is_wide(from) || is_wide(to)) return wide_convert(operand, from, to, user);
    return build_convert(module, operand, type_of(to, user));
}

// The null pointer stays null.
Node *Translator::convert_class_pointer(const CastExpr *cast) {
    const Expr *operand = cast->getSubExpr();
    Node *pointer = value(operand), *effects = nullptr;
    const Type *type = type_of(cast);
    if (type->target->kind == TYPE_OPAQUE) return pointer;
    bool is_downward = cast->getCastKind() == CK_BaseToDerived;
    int64_t offset = is_downward ? -base_offset(cast, cast->getType()) : base_offset(cast, operand->getType());
    if (!offset || cast->getCastKind() == CK_UncheckedDerivedToBase || pointer->kind == NODE_ADDRESS ||
        isa<CXXThisExpr>(operand->IgnoreParenImpCasts()))
        return displace(pointer, type, offset);
    pointer = remember(pointer, effects);
    return then(effects, build_select(module, pointer, displace(copy(pointer), type, offset),
                                      build_zero(module, type, pointer->position)));
}

Node *Translator::bit_cast(const CastExpr *cast) {
    Position position = at(cast);
    const Type *bytes = type_pointer(module, scalar(TYPE_VOID), 0);
    Node *result = use(new_temporary(type_of(cast), position), position);
    Node *call = build_builtin(module, BUILTIN_memcpy, bytes, position);
    node_append(module, call, build_convert(module, address_of(result), bytes));
    node_append(module, call,
                bind_reference(cast->getSubExpr(), type_pointer(module, scalar(TYPE_VOID), QUALIFIER_CONST)));
    node_append(module, call, number(TYPE_ULONG, result->type->size, position));
    return then(call, copy(result));
}

Node *Translator::convert(const CastExpr *cast) {
    const Expr *operand = cast->getSubExpr();
    switch (cast->getCastKind()) {
    case CK_LValueToRValue: return load(operand);
    case CK_ArrayToPointerDecay: {
        Node *array = place(operand);
        if (!node_is_place(array)) array = build_dereference(module, address_of(array));
        return build_convert(module, build_decay(module, array), type_of(cast));
    }
    case CK_ToVoid: return as_void(discard(operand), at(cast));
    case CK_NullToPointer: return then(discard(operand), build_zero(module, type_of(cast), at(cast)));
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_BaseToDerived: return convert_class_pointer(cast);
    case CK_LValueToRValueBitCast: return bit_cast(cast);
    case CK_NoOp:
    case CK_BitCast:
    case CK_IntegralCast:
    case CK_IntegralToBoolean:
    case CK_IntegralToFloating:
    case CK_IntegralToPointer:
    case CK_FloatingCast:
    case CK_FloatingToBoolean:
    case CK_FloatingToIntegral:
    case CK_PointerToBoolean:
    case CK_PointerToIntegral:
        return convert_scalar(value(operand), operand->getType(), cast->getType(), cast->getExprLoc());
    default:
        // The type's own refusal says more, if it has one.
        type_of(cast);
        if (isa<CXXDynamicCastExpr>(cast)) refuse_construct(cast);
        refuse(cast->getExprLoc(), "this conversion from '" + spelling(operand->getType()) + "' to '" +
                                       spelling(cast->getType()) + "' is not supported");
    }
}

// An expression of the IR holds no statement, so this takes only those that can become expressions:
//
//     ({ int a = f(); a * a; })   becomes   (a = f(), a * a)
Node *Translator::statement_value(const StmtExpr *expression) {
    const CompoundStmt *body = expression->getSubStmt();
    const auto *last = expression->getType()->isVoidType() ? nullptr : dyn_cast<Expr>(body->getStmtExprResult());
    Node *block = statement(NODE_BLOCK, at(expression)), *effects = nullptr;
    size_t outer_cleanups = frame->cleanups.size();
    for (const Stmt *each : body->body())
        if (each != last) translate(each, block);
    if (frame->cleanups.size() != outer_cleanups || stays_in_place(expression->getType()) ||
        (!last && !expression->getType()->isVoidType()))
        refuse_construct(expression);
    LIST_EACH (each, block->children) {
        Node *step = *each;
        if (step->kind == NODE_DECLARE && step->variable->type->kind != TYPE_OPAQUE &&
            step->variable->type->kind != TYPE_ARRAY) {
            step->variable->is_known = step->variable->is_restrict = false;
            LIST_ADD(module->arena, frame->temporaries, step->variable);
            step = INITIAL(step) ? build_assign(module, use(step->variable, step->position), INITIAL(step)) : nullptr;
        }
        if (step && !node_is_expression(step)) refuse_construct(expression);
        effects = then(effects, step);
    }
    return last ? then(effects, value(last)) : as_void(effects, block->position);
}

Node *Translator::value_of_kind(const Expr *expression) {
    switch (expression->getStmtClass()) {
    case Stmt::ConstantExprClass: {
        const auto *known = cast<ConstantExpr>(expression);
        if (!known->hasAPValueResult() || known->getType()->isVoidType()) return value(known->getSubExpr());
        return constant(known->getAPValueResult(), known->getType(), known->getExprLoc());
    }
    case Stmt::ExprWithCleanupsClass:
        return full_expression(true, [&] { return value(cast<ExprWithCleanups>(expression)->getSubExpr()); });
    case Stmt::CXXDefaultInitExprClass: {
        CurrentSourceLocExprScope::SourceLocExprScopeGuard guard(expression, frame->default_use);
        return value(cast<CXXDefaultInitExpr>(expression)->getExpr());
    }
    case Stmt::SourceLocExprClass:
        return constant(cast<SourceLocExpr>(expression)->EvaluateInContext(ast, frame->default_use.getDefaultExpr()),
                        expression->getType(), expression->getExprLoc());
    case Stmt::GNUNullExprClass:
    case Stmt::CXXNullPtrLiteralExprClass:
    case Stmt::ImplicitValueInitExprClass:
    case Stmt::CXXScalarValueInitExprClass:
        if (expression->getType()->isVoidType()) return nothing(at(expression));
        return build_zero(module, type_of(expression), at(expression));
    case Stmt::CXXThisExprClass: return build_convert(module, this_pointer(at(expression)), type_of(expression));
    case Stmt::ArrayInitIndexExprClass: return build_convert(module, copy(frame->element_index), type_of(expression));
    case Stmt::UnaryOperatorClass: return unary(cast<UnaryOperator>(expression));
    case Stmt::BinaryOperatorClass: return binary(cast<BinaryOperator>(expression));
    case Stmt::ConditionalOperatorClass:
        return choose(cast<ConditionalOperator>(expression), [&](const Expr *arm) { return value(arm); });
    case Stmt::CXXConstructExprClass:
    case Stmt::CXXTemporaryObjectExprClass: return constructed_value(cast<CXXConstructExpr>(expression));
    case Stmt::InitListExprClass:
    case Stmt::CXXParenListInitExprClass:
    case Stmt::CXXStdInitializerListExprClass:
    case Stmt::LambdaExprClass: return aggregate(expression);
    case Stmt::MemberExprClass: {
        const auto *use = cast<MemberExpr>(expression);
        const auto *enumerator = dyn_cast<EnumConstantDecl>(use->getMemberDecl());
        if (!enumerator) refuse_construct(use);
        return then(discard(use->getBase()),
                    constant(APValue(enumerator->getInitVal()), use->getType(), use->getExprLoc()));
    }
    case Stmt::DeclRefExprClass: check_sound(cast<DeclRefExpr>(expression)->getDecl(), expression->getExprLoc()); break;
    case Stmt::StmtExprClass: return statement_value(cast<StmtExpr>(expression));
    case Stmt::BinaryConditionalOperatorClass:
    case Stmt::CXXNewExprClass: refuse_construct(expression);
    default: break;
    }
    // What is left is settled while compiling: literals, enumerators, sizeof, offsetof, traits and the like.
    Node *literal = evaluate(expression);
    if (!literal) refuse_construct(expression);
    return literal;
}

Node *Translator::value(const Expr *expression) {
    while (const Expr *inner = wrapped(expression)) expression = inner;
    Descent descent(*this, expression->getExprLoc());
    if (isa<RecoveryExpr>(expression)) refuse_construct(expression);
    if (const auto *text = dyn_cast<clang::StringLiteral>(expression)) return characters(text, type_of(text));
    if (expression->isGLValue()) return load(expression);
    if (needs_place(expression)) {
        Node *temporary = use(new_temporary(type_of(expression), at(expression)), at(expression));
        return then(initialise(copy(temporary), expression), temporary);
    }
    if (const auto *conversion = dyn_cast<CastExpr>(expression)) return convert(conversion);
    if (const auto *invocation = dyn_cast<CallExpr>(expression)) return call(invocation);
    return value_of_kind(expression);
}

// Reads a place. Where that is chosen or assigned, the value will do, and no address need be taken.
Node *Translator::load(const Expr *expression) {
    while (const Expr *inner = wrapped(expression)) expression = inner;
    Descent descent(*this, expression->getExprLoc());
    if (expression->isPRValue()) return value(expression);
    if (const auto *choice = dyn_cast<ConditionalOperator>(expression))
        return choose(choice, [&](const Expr *arm) { return load(arm); });
    if (const auto *comma = dyn_cast<BinaryOperator>(expression); comma && comma->isCommaOp()) {
        Node *first = discard(comma->getLHS());
        return then(first, load(comma->getRHS()));
    }
    if (Node *changed = change(expression)) return changed;
    const auto *conversion = dyn_cast<CastExpr>(expression);
    if (conversion && conversion->getCastKind() == CK_NoOp && !expression->getType().isVolatileQualified() &&
        !conversion->getSubExpr()->getType().isVolatileQualified() && !expression->getType()->isArrayType())
        return build_convert(module, load(conversion->getSubExpr()), type_of(expression));
    const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(expression);
    if (temporary && !temporary->getType().isDestructedType() && !temporary->getType()->isArrayType())
        return value(temporary->getSubExpr());
    if (const auto *name = dyn_cast<DeclRefExpr>(expression))
        if (Node *literal = named_constant(name->getDecl(), name->getLocation())) return literal;
    if (const auto *name = dyn_cast<MemberExpr>(expression))
        if (Node *literal = named_constant(name->getMemberDecl(), name->getMemberLoc()))
            return then(discard(name->getBase()), literal);
    return place(expression);
}

// Returns NULL where there is nothing to do.
Node *Translator::discard(const Expr *expression) {
    while (const Expr *inner = wrapped(expression)) expression = inner;
    Descent descent(*this, expression->getExprLoc());
    if (isa<DeclRefExpr, CXXThisExpr, CXXNullPtrLiteralExpr, GNUNullExpr, IntegerLiteral>(expression)) return nullptr;
    if (const auto *full = dyn_cast<ExprWithCleanups>(expression))
        return full_expression(false, [&] { return discard(full->getSubExpr()); });
    if (const auto *comma = dyn_cast<BinaryOperator>(expression); comma && comma->isCommaOp()) {
        Node *first = discard(comma->getLHS());
        return then(first, discard(comma->getRHS()));
    }
    if (Node *changed = change(expression)) return changed;
    if (expression->isPRValue() && !expression->getType().isDestructedType()) return value(expression);
    if (const auto *choice = dyn_cast<ConditionalOperator>(expression); choice && choice->isGLValue())
        return choose(choice, [&](const Expr *arm) { return as_void(discard(arm), at(arm)); });
    // A place that is not read may well not exist.
    Node *named = expression->isPRValue() ? materialise(expression) : place(expression);
    while (named->kind == NODE_MEMBER) named = OBJECT(named);
    if (!node_is_place(named)) return named;
    Node *address = build_address(module, named);
    return has_side_effects(address) && named->kind != NODE_VARIABLE ? address : nullptr;
}

} // namespace front
