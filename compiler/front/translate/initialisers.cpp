// Initialising an object. One that is just a value is an aggregate or a store. One that runs code, and so may see its
// own address, is built step by step where it will live.
#include "compiler/front/translate/translator.h"

namespace front {
namespace {

using namespace clang;

// A braced list, a list in parentheses or a lambda's captures, in the form that clang has checked: an expression for
// each base, field or element in turn.
struct Parts {
    std::vector<const Expr *> values;
    const Expr *filler = nullptr; // for the rest of an array
    const FieldDecl *union_field = nullptr;
};

bool has_parts(const Expr *expression) { return isa<InitListExpr, CXXParenListInitExpr, LambdaExpr>(expression); }

Parts parts_of(const Expr *expression) {
    if (const auto *list = dyn_cast<InitListExpr>(expression))
        return Parts{
            {list->inits().begin(), list->inits().end()}, list->getArrayFiller(), list->getInitializedFieldInUnion()};
    if (const auto *list = dyn_cast<CXXParenListInitExpr>(expression))
        return Parts{{list->getInitExprs().begin(), list->getInitExprs().end()},
                     list->getArrayFiller(),
                     list->getInitializedFieldInUnion()};
    const auto *lambda = cast<LambdaExpr>(expression);
    return Parts{{lambda->capture_init_begin(), lambda->capture_init_end()}};
}

// The fields that a list sets, after those of its values that are for bases.
std::vector<const FieldDecl *> fields_set_by(const Parts &parts, const CXXRecordDecl *record) {
    if (record->isUnion()) return parts.union_field ? std::vector{parts.union_field} : std::vector<const FieldDecl *>();
    std::vector<const FieldDecl *> fields;
    for (const FieldDecl *field : record->fields())
        if (!field->isUnnamedBitField()) fields.push_back(field);
    return fields;
}

bool is_zero(const Expr *expression) {
    if (!expression || isa<ImplicitValueInitExpr>(expression)) return true;
    if (const auto *construction = dyn_cast<CXXConstructExpr>(expression))
        return construction->getConstructor()->isTrivial() && construction->requiresZeroInitialization();
    const auto *list = dyn_cast<InitListExpr>(expression);
    return list && llvm::all_of(list->inits(), is_zero) && is_zero(list->getArrayFiller());
}

bool mentions_this(const Stmt *tree) {
    if (const auto *member_default = dyn_cast_or_null<CXXDefaultInitExpr>(tree))
        return mentions_this(member_default->getExpr());
    return tree && (isa<CXXThisExpr>(tree) || llvm::any_of(tree->children(), mentions_this));
}

bool is_plain_copy(const CXXConstructExpr *construction) {
    const CXXConstructorDecl *constructor = construction->getConstructor();
    return constructor->isTrivial() && constructor->isCopyOrMoveConstructor();
}

} // namespace

bool Translator::needs_place(const Expr *expression) {
    while (const Expr *inner = wrapped(expression)) expression = inner;
    QualType type = expression->getType();
    if (expression->isGLValue() || (!type->isRecordType() && !type->isArrayType()) || group_type(type)) return false;
    Descent descent(*this, expression->getExprLoc());
    if (const auto *construction = dyn_cast<CXXConstructExpr>(expression))
        return !is_plain_copy(construction) && !is_zero(construction) &&
               (type->isArrayType() || !find_mark(construction->getConstructor(), "kjit.aggregate"));
    if (const auto *known = dyn_cast<ConstantExpr>(expression))
        return !known->hasAPValueResult() && needs_place(known->getSubExpr());
    // An array's value cannot be kept aside while temporaries are destroyed.
    if (const auto *full = dyn_cast<ExprWithCleanups>(expression))
        return (type->isArrayType() && full->cleanupsHaveSideEffects()) || needs_place(full->getSubExpr());
    if (const auto *member_default = dyn_cast<CXXDefaultInitExpr>(expression))
        return needs_place(member_default->getExpr());
    if (const auto *choice = dyn_cast<ConditionalOperator>(expression))
        return needs_place(choice->getTrueExpr()) || needs_place(choice->getFalseExpr());
    if (const auto *comma = dyn_cast<BinaryOperator>(expression))
        return comma->isCommaOp() && needs_place(comma->getRHS());
    if (isa<CallExpr>(expression)) return stays_in_place(type);
    if (const auto *list = dyn_cast<InitListExpr>(expression); list && list->hadArrayRangeDesignator())
        refuse(list->getExprLoc(), "a range in a designator is not supported");
    if (!has_parts(expression))
        return isa<ArrayInitLoopExpr, CXXInheritedCtorInitExpr, DesignatedInitUpdateExpr>(expression);
    if (frame->sees_itself) return true;
    Parts parts = parts_of(expression);
    const CXXRecordDecl *record = type->getAsCXXRecordDecl();
    // C++ has no braces for a union's later member.
    if ((record && record->getNumBases()) || (parts.union_field && parts.union_field->getFieldIndex()) ||
        !is_zero(parts.filler))
        return true;
    return llvm::any_of(parts.values, [&](const Expr *part) {
        return needs_place(part) || isa<NoInitExpr>(part) || (isa<CXXDefaultInitExpr>(part) && mentions_this(part));
    });
}

// The value of a reference, and of a group that a lambda captures, is an address.
Node *Translator::field_value(const FieldDecl *field, const Expr *expression) {
    if (!field->getType()->isReferenceType() && !group_type(field->getType())) return value(expression);
    if (const auto *group_copy = dyn_cast<CXXConstructExpr>(expression)) expression = group_copy->getArg(0);
    return bind_reference(expression, field_type(field));
}

Node *Translator::aggregate(const Expr *list) {
    Node *result = build_zero(module, type_of(list), at(list));
    if (const auto *elements = dyn_cast<CXXStdInitializerListExpr>(list)) {
        Node *array = place(elements->getSubExpr());
        const Field *fields = result->type->fields.items;
        node_append(module, result, build_convert(module, build_decay(module, array), fields[0].type));
        node_append(module, result, build_integer(module, fields[1].type, array->type->count, result->position));
        return result;
    }
    Parts parts = parts_of(list);
    const CXXRecordDecl *record = list->getType()->getAsCXXRecordDecl();
    while (!parts.values.empty() && isa<ImplicitValueInitExpr>(parts.values.back())) parts.values.pop_back();
    if (!record) {
        for (const Expr *element : parts.values)
            node_append(module, result, is_zero(element) ? nullptr : value(element));
        return result;
    }
    for (auto [field, part] : llvm::zip(fields_set_by(parts, record), parts.values)) {
        auto index = records[record].fields.find({field, ast.getFieldOffset(field)});
        if (index == records[record].fields.end()) {
            if (part->HasSideEffects(ast))
                refuse(part->getExprLoc(), "an effect in an empty member's value is not supported");
            continue;
        }
        while (result->children.count < index->second) node_append(module, result, nullptr);
        node_append(module, result, isa<ImplicitValueInitExpr>(part) ? nullptr : field_value(field, part));
    }
    return result;
}

// `target` is named once, after the value has been evaluated.
Node *Translator::store(Node *target, Node *stored, QualType type, Extent extent) {
    if (target->type->kind == TYPE_ARRAY) {
        const Type *wrapper = array_wrapper(target->type, place_is_misaligned(target) ||
                                                              (node_is_place(stored) && place_is_misaligned(stored)));
        if (stored->kind == NODE_AGGREGATE)
            stored = make(NODE_AGGREGATE, wrapper, stored->position, {stored});
        else
            stored = reinterpret(stored, wrapper, place_qualifiers(stored) & QUALIFIER_CONST);
        return build_assign(module, reinterpret(target, wrapper, 0), stored);
    }
    const CXXRecordDecl *record = type->getAsCXXRecordDecl();
    if (record && place_qualifiers(target)) target = reinterpret(target, target->type, 0);
    bool shares_storage =
        record && extent == Extent::SUBOBJECT && !record->isUnion() &&
        (record->isEmpty() || ast.getASTRecordLayout(record).getDataSize() < ast.getTypeSizeInChars(type));
    if (!shares_storage) return build_assign(module, target, stored);
    Node *effects = nullptr;
    stored = remember(stored, effects);
    target = pin(target, effects);
    for (uint32_t i = 0; i < target->type->fields.count; i++)
        if (!field_is_padding(&target->type->fields.items[i]))
            effects = then(effects, store(build_member(module, copy(target), i), build_member(module, copy(stored), i),
                                          ast.IntTy));
    return then(effects, target);
}

// A copy or a zero, which runs no code, or a constructor that only lists its arguments.
Node *Translator::constructed_value(const CXXConstructExpr *construction) {
    const Type *type = type_of(construction);
    ArrayRef<const Expr *> arguments(construction->getArgs(), construction->getNumArgs());
    if (is_zero(construction) && type->kind != TYPE_OPAQUE) return build_zero(module, type, at(construction));
    if (!is_plain_copy(construction) && type->kind != TYPE_OPAQUE)
        return call_function(construction->getConstructor(), nullptr, arguments, construction->getExprLoc());
    Node *original = arguments.empty() ? nullptr : load(arguments[0]);
    if (!original || original->type != type)
        refuse(construction->getExprLoc(), "a group cannot be made in this way; ask its parent for it");
    return original;
}

Node *Translator::construct(Node *target, const CXXConstructExpr *construction, Extent extent) {
    const CXXConstructorDecl *constructor = construction->getConstructor();
    if (constructor->isTrivial()) return nullptr;
    if (target->type->kind == TYPE_ARRAY)
        return for_each_element(target, 0, nullptr, false,
                                [&](Node *element, Node *) { return construct(element, construction, Extent::WHOLE); });
    ArrayRef<const Expr *> arguments(construction->getArgs(), construction->getNumArgs());
    SourceLocation location = construction->getExprLoc();
    QualType type = ast.getBaseElementType(construction->getType());
    if (find_mark(constructor, "kjit.aggregate"))
        return store(target, call_function(constructor, nullptr, arguments, location), type);
    Node *zeroing = nullptr;
    if (construction->requiresZeroInitialization())
        zeroing = store(copy(target), build_zero(module, target->type, target->position), type, extent);
    return then(zeroing, call_function(constructor, build_address(module, target), arguments, location));
}

// `using Base::Base` passes its own arguments on.
Node *Translator::construct_inherited(Node *target, const CXXInheritedCtorInitExpr *construction) {
    FunctionArguments named_functions;
    for (const ParmVarDecl *parameter : frame->definition->parameters())
        if (names_function(parameter->getType())) named_functions.push_back(frame->functions.lookup(parameter));
    Node *call = statement(NODE_CALL, target->position, {build_address(module, target)});
    call->function = function_for(construction->getConstructor(), construction->getExprLoc(), named_functions);
    for (uint32_t i = 1; i < frame->function->parameters.count; i++)
        node_append(module, call, use(frame->function->parameters.items[i], call->position));
    return call;
}

Node *Translator::initialise_field(Node *object, const FieldDecl *field, const Expr *expression, bool is_in_list) {
    // A member's default is written inside its class, so `this` in it is the object that the list makes.
    bool is_default = is_in_list && isa<CXXDefaultInitExpr>(expression);
    llvm::SaveAndRestore outer(frame->initialised, is_default ? object : frame->initialised);
    llvm::SaveAndRestore outer_sight(frame->sees_itself, frame->sees_itself || mentions_this(expression));
    Node *target = field_of(copy(object), field->getParent(), field);
    if (field->getType()->isReferenceType() || group_type(field->getType()))
        return build_assign(module, target, field_value(field, expression));
    return initialise(target, expression, field->isPotentiallyOverlapping() ? Extent::SUBOBJECT : Extent::WHOLE);
}

Node *Translator::initialise_record(Node *target, const Expr *list, Extent extent) {
    Parts parts = parts_of(list);
    ArrayRef<const Expr *> values = parts.values;
    const CXXRecordDecl *record = list->getType()->getAsCXXRecordDecl();
    Node *effects = nullptr;
    if (record->isUnion() && !llvm::any_of(values, llvm::IsaPred<NoInitExpr>))
        effects = store(copy(target), build_zero(module, target->type, target->position), list->getType(), extent);
    for (const CXXBaseSpecifier &base : record->bases()) {
        int64_t offset = base_offset(record, base.getType()->getAsCXXRecordDecl());
        Node *part = reinterpret(copy(target), type_of(base.getType(), list->getExprLoc()), 0, offset);
        effects = then(effects, initialise(part, values.front(), Extent::SUBOBJECT));
        values = values.drop_front();
    }
    for (auto [field, part] : llvm::zip(fields_set_by(parts, record), values))
        effects = then(effects, initialise_field(target, field, part, true));
    return effects;
}

Node *Translator::initialise_array(Node *target, const Expr *list) {
    Parts parts = parts_of(list);
    bool has_rest = parts.values.size() < target->type->count && !isa_and_nonnull<NoInitExpr>(parts.filler);
    Node *effects = nullptr;
    if (has_rest && is_zero(parts.filler))
        effects = store(copy(target), build_zero(module, target->type, target->position), list->getType());
    std::vector<Node *> steps;
    for (auto [index, part] : llvm::enumerate(parts.values)) {
        Node *element =
            build_index(module, build_decay(module, copy(target)), number(TYPE_INT, index, target->position));
        steps.push_back(initialise(element, part));
    }
    // They are joined in pairs, so that a long list does not make a deep tree.
    for (size_t width = 1; width < steps.size(); width *= 2)
        for (size_t i = 0; i + width < steps.size(); i += 2 * width) steps[i] = then(steps[i], steps[i + width]);
    if (!steps.empty()) effects = then(effects, steps[0]);
    if (!has_rest || is_zero(parts.filler)) return effects;
    return then(effects, for_each_element(target, parts.values.size(), nullptr, false,
                                          [&](Node *element, Node *) { return initialise(element, parts.filler); }));
}

Node *Translator::copy_array(Node *target, const ArrayInitLoopExpr *loop) {
    Node *source = place(loop->getCommonExpr()->getSourceExpr());
    const Expr *element = loop->getSubExpr();
    while (const auto *inner = dyn_cast<ArrayInitLoopExpr>(element)) element = inner->getSubExpr();
    const auto *construction = dyn_cast<CXXConstructExpr>(element->IgnoreImplicit());
    if (!construction || is_plain_copy(construction)) return store(target, source, loop->getType());
    return for_each_element(target, 0, source, false, [&](Node *each, Node *whole) {
        frame->opaque_values[loop->getCommonExpr()] = whole;
        return initialise(each, loop->getSubExpr());
    });
}

// `target` has no effects of its own. Returns NULL where there is nothing to do.
Node *Translator::initialise(Node *target, const Expr *expression, Extent extent) {
    while (const Expr *inner = wrapped(expression)) expression = inner;
    Descent descent(*this, expression->getExprLoc());
    if (isa<NoInitExpr>(expression)) return nullptr;
    if (const auto *full = dyn_cast<ExprWithCleanups>(expression))
        return full_expression(false, [&] { return initialise(target, full->getSubExpr(), extent); });
    if (const auto *member_default = dyn_cast<CXXDefaultInitExpr>(expression)) {
        CurrentSourceLocExprScope::SourceLocExprScopeGuard guard(expression, frame->default_use);
        return initialise(target, member_default->getExpr(), extent);
    }
    if (!needs_place(expression)) return store(target, value(expression), expression->getType(), extent);

    if (const auto *known = dyn_cast<ConstantExpr>(expression)) return initialise(target, known->getSubExpr(), extent);
    if (const auto *construction = dyn_cast<CXXConstructExpr>(expression))
        return construct(target, construction, extent);
    if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(expression))
        return construct_inherited(target, inherited);
    if (const auto *invocation = dyn_cast<CallExpr>(expression)) return call(invocation, target);
    if (const auto *loop = dyn_cast<ArrayInitLoopExpr>(expression)) return copy_array(target, loop);
    if (const auto *choice = dyn_cast<ConditionalOperator>(expression))
        return choose(choice, [&](const Expr *arm) { return as_void(initialise(copy(target), arm, extent), at(arm)); });
    if (const auto *comma = dyn_cast<BinaryOperator>(expression)) {
        Node *first = discard(comma->getLHS());
        return then(first, initialise(target, comma->getRHS(), extent));
    }
    if (const auto *amended = dyn_cast<DesignatedInitUpdateExpr>(expression)) {
        Node *first = initialise(copy(target), amended->getBase(), extent);
        return then(first, initialise(target, amended->getUpdater(), extent));
    }
    return target->type->kind == TYPE_ARRAY ? initialise_array(target, expression)
                                            : initialise_record(target, expression, extent);
}

} // namespace front
