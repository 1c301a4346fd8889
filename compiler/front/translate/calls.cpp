// Calls of functions, methods, operators and lambdas.
#include "compiler/front/translate/translator.h"

namespace front {
namespace {

using namespace clang;

// A lambda that is converted to a function pointer stands for its call operator.
const FunctionDecl *call_operator_behind(const FunctionDecl *function) {
    const auto *method = dyn_cast<CXXMethodDecl>(function);
    if (!method || !method->getParent()->isLambda() || method->getOverloadedOperator() == OO_Call) return function;
    CXXMethodDecl *called = method->getParent()->getLambdaCallOperator();
    const TemplateArgumentList *arguments = method->getTemplateSpecializationArgs();
    void *place_to_insert = nullptr;
    return arguments ? called->getDescribedFunctionTemplate()->findSpecialization(arguments->asArray(), place_to_insert)
                     : called;
}

// std::move and its kin give back their argument, as a cast would.
bool is_identity(const FunctionDecl *function) { return function && find_mark(function, "kjit.identity"); }

bool is_plain_object(const Expr *expression) {
    expression = expression->IgnoreParens();
    const ValueDecl *named = nullptr;
    if (const auto *name = dyn_cast<DeclRefExpr>(expression)) named = name->getDecl();
    if (const auto *member = dyn_cast<MemberExpr>(expression)) named = member->getMemberDecl();
    // A pointer's first element may be the base of something else.
    if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(expression))
        return subscript->getBase()->IgnoreParenImpCasts()->getType()->isArrayType();
    if (!named) return false;
    return !named->getType()->isReferenceType() && !isa<BindingDecl>(named) && !named->hasAttr<NoUniqueAddressAttr>();
}

} // namespace

// The function that an expression stands for, which must be settled while compiling.
const FunctionDecl *Translator::named_function(const Expr *expression) {
    expression = expression->IgnoreParenImpCasts();
    while (const Expr *inner = wrapped(expression)) expression = inner->IgnoreParenImpCasts();
    const auto *unary = dyn_cast<UnaryOperator>(expression);
    if (unary && !unary->isIncrementDecrementOp()) return named_function(unary->getSubExpr());
    const auto *conversion = dyn_cast<ExplicitCastExpr>(expression);
    if (conversion && conversion->getCastKind() == CK_NoOp) return named_function(conversion->getSubExpr());
    if (const auto *name = dyn_cast<DeclRefExpr>(expression)) {
        if (const auto *function = dyn_cast<FunctionDecl>(name->getDecl())) return call_operator_behind(function);
        if (const FunctionDecl *bound = frame->functions.lookup(name->getDecl())) return bound;
    }
    if (const auto *call = dyn_cast<CallExpr>(expression); call && is_identity(call->getDirectCallee()))
        return named_function(call->getArg(0));
    const auto *method_call = dyn_cast<CXXMemberCallExpr>(expression);
    if (method_call && isa_and_nonnull<CXXConversionDecl>(method_call->getMethodDecl()) &&
        method_call->getRecordDecl()->isLambda() && !method_call->getImplicitObjectArgument()->HasSideEffects(ast))
        return call_operator_behind(method_call->getMethodDecl());
    Expr::EvalResult result;
    const ValueDecl *found = nullptr;
    bool is_constant = !expression->containsErrors() &&
                       (expression->getType()->isFunctionType() ? expression->EvaluateAsLValue(result, ast)
                                                                : expression->EvaluateAsRValue(result, ast));
    if (is_constant && !result.HasSideEffects) {
        if (result.Val.isLValue()) found = result.Val.getLValueBase().dyn_cast<const ValueDecl *>();
        if (result.Val.isMemberPointer() && result.Val.getMemberPointerPath().empty())
            found = result.Val.getMemberPointerDecl();
    }
    const auto *function = dyn_cast_or_null<FunctionDecl>(found);
    if (!function)
        refuse(expression->getExprLoc(),
               "function pointers are not supported, unless the function is known when the kernel is compiled");
    return call_operator_behind(function);
}

Node *Translator::argument(const Expr *expression, QualType parameter) {
    CurrentSourceLocExprScope::SourceLocExprScopeGuard guard(dyn_cast<CXXDefaultArgExpr>(expression),
                                                             frame->default_use);
    const Type *type = type_of(parameter, expression->getExprLoc());
    if (is_reference(parameter)) return bind_reference(expression, type);
    if (stays_in_place(parameter)) return address_of(materialise(expression));
    return build_convert(module, value(expression), type);
}

// A group is passed as itself.
Node *Translator::object_pointer(const Expr *object, bool is_pointer) {
    Node *named = is_pointer ? build_dereference(module, value(object)) : place(object);
    return named->type->kind == TYPE_OPAQUE ? named : address_of(named);
}

// An overloaded assignment keeps the order of the built-in one.
void Translator::evaluate_right_to_left(Node *call, Node *&effects) {
    Node *left = ARGUMENT(call, 0), *&right = ARGUMENT(call, 1);
    auto is_fixed = [](const Node *node) {
        while (node->kind == NODE_CONVERT) node = OPERAND(node);
        return !node->children.count ? node->kind != NODE_VARIABLE
                                     : node->kind == NODE_ADDRESS && place_variable(OPERAND(node));
    };
    if (!is_fixed(left) && !is_fixed(right) && (has_side_effects(left) || has_side_effects(right)))
        right = remember(right, effects);
}

// `object` is from object_pointer, and `result` is the place for one that stays in place. `last` is the last
// argument, if that has been translated already.
Node *Translator::call_function(const FunctionDecl *callee, Node *object, ArrayRef<const Expr *> arguments,
                                SourceLocation user, Node *result, Node *last) {
    Node *call = node_leaf(module, NODE_CALL, scalar(TYPE_VOID), at(user));
    FunctionArguments named_functions;
    if (object) node_append(module, call, object);
    for (auto [index, each] : llvm::enumerate(arguments)) {
        QualType parameter = index < callee->getNumParams() ? callee->getParamDecl(index)->getType() : each->getType();
        if (names_function(parameter))
            named_functions.push_back(named_function(each));
        else
            node_append(module, call, last && index + 1 == arguments.size() ? last : argument(each, parameter));
        if (index >= callee->getNumParams() && !type_is_scalar(type_of(each)))
            refuse(each->getExprLoc(), "only numbers and pointers can be passed to '" + callee->getName() + "'");
    }
    if (find_mark(callee, "kjit.aggregate")) {
        call->kind = NODE_AGGREGATE;
        const auto *constructor = dyn_cast<CXXConstructorDecl>(callee);
        call->type =
            type_of(constructor ? constructor->getFunctionObjectParameterType() : callee->getReturnType(), user);
        return call;
    }
    if (find_builtin(callee, call)) {
        call->type = type_of(callee->getReturnType(), user);
        check_roles(call, arguments, user);
        return call;
    }
    if (is_kernel(callee))
        refuse(user, "'" + callee->getNameAsString() +
                         "' is a kernel, and kernels cannot launch kernels or call them; move its body to a __device__ "
                         "function");
    call->function = function_for(callee, user, named_functions);
    call->type = call->function->result;
    if (result) node_append(module, call, build_address(module, result));
    for (uint32_t i = 0; i < call->children.count; i++)
        ARGUMENT(call, i) = build_convert(module, ARGUMENT(call, i), call->function->parameters.items[i]->type);
    return is_reference(callee->getReturnType()) ? build_dereference(module, call) : call;
}

// Returns NULL for any other call.
Node *Translator::trivial_assignment(const CallExpr *expression) {
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(expression->getDirectCallee());
    if (!method || !method->isTrivial() || method->getOverloadedOperator() != OO_Equal) return nullptr;
    const auto *by_name = dyn_cast<CXXMemberCallExpr>(expression);
    const Expr *target = by_name ? by_name->getImplicitObjectArgument() : expression->getArg(0);
    QualType type = method->getFunctionObjectParameterType();
    if (group_type(type)) refuse(expression->getExprLoc(), "assigning to a group is not supported; declare a new one");
    Node *assigned = load(expression->getArg(by_name ? 0 : 1));
    bool is_pointer = target->getType()->isPointerType();
    Node *named = is_pointer ? build_dereference(module, value(target)) : place(target);
    return store(named, assigned, type, !is_pointer && is_plain_object(target) ? Extent::WHOLE : Extent::SUBOBJECT);
}

// What has a call's syntax, and calls nothing. Returns NULL for a true call.
Node *Translator::special_call(const CallExpr *expression) {
    const Expr *callee = expression->getCallee()->IgnoreParens();
    if (const auto *of_scalar = dyn_cast<CXXPseudoDestructorExpr>(callee))
        return as_void(discard(of_scalar->getBase()), at(expression));
    const FunctionDecl *function = expression->getDirectCallee();
    if (!function) return nullptr;
    if (isa<CXXDestructorDecl>(function) && function->isTrivial())
        return as_void(discard(cast<CXXMemberCallExpr>(expression)->getImplicitObjectArgument()), at(expression));
    if (is_identity(function)) return place(expression->getArg(0));
    if (!function->getBuiltinID() || function->hasBody()) return nullptr;
    if (function->getName() == "__builtin_addressof") return bind_reference(expression->getArg(0), type_of(expression));
    Node scratch = {};
    if (find_builtin(function, &scratch)) return nullptr;
    // __builtin_inf() and its kin exist only in clang.
    Node *literal = evaluate(expression);
    if (!literal) refuse(expression->getExprLoc(), "'" + function->getName() + "' is not supported in a kernel");
    return literal;
}

Node *Translator::call(const CallExpr *expression, Node *result) {
    if (Node *special = special_call(expression)) return special;
    SourceLocation location = expression->getExprLoc();
    ArrayRef<const Expr *> arguments(expression->getArgs(), expression->getNumArgs());
    const Expr *callee = expression->getCallee()->IgnoreParenImpCasts(), *object = nullptr;
    const FunctionDecl *function = nullptr;
    bool is_pointer = false;
    if (const auto *member = dyn_cast<MemberExpr>(callee); member && isa<CXXMethodDecl>(member->getMemberDecl())) {
        function = cast<CXXMethodDecl>(member->getMemberDecl());
        object = member->getBase();
        is_pointer = member->isArrow();
    } else if (const auto *by_pointer = dyn_cast<BinaryOperator>(callee); by_pointer && by_pointer->isPtrMemOp()) {
        function = named_function(by_pointer->getRHS());
        object = by_pointer->getLHS();
        is_pointer = by_pointer->getOpcode() == BO_PtrMemI;
    } else {
        function = named_function(callee);
    }
    const auto *by_operator = dyn_cast<CXXOperatorCallExpr>(expression);
    const auto *method = dyn_cast<CXXMethodDecl>(function);
    if (by_operator && method) {
        object = arguments.front();
        arguments = arguments.drop_front();
    }

    // Temporaries are destroyed in the reverse of the order in which they are translated.
    bool is_assignment =
        by_operator && by_operator->isAssignmentOp() && !names_function(function->parameters().back()->getType());
    Node *right = is_assignment ? argument(arguments.back(), function->parameters().back()->getType()) : nullptr;
    Node *effects = nullptr, *self = nullptr;
    if (method && method->isImplicitObjectMemberFunction())
        // A lambda that became a function pointer has no captures, and so needs no object.
        self = object ? object_pointer(object, is_pointer)
                      : build_zero(module, type_of(method->getThisType(), location), at(location));
    else if (object)
        effects = discard(object);
    Node *made = call_function(function, self, arguments, location, result, right);
    Node *proper = made->kind == NODE_DEREFERENCE ? POINTER(made) : made;
    if (is_assignment) evaluate_right_to_left(proper, effects);
    return after(effects, made);
}

} // namespace front
