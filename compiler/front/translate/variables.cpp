// Local variables, and what a name stands for.
#include "compiler/front/translate/translator.h"

namespace front {
namespace {

bool mentions(const Stmt *tree, const VarDecl *variable) {
    const auto *name = dyn_cast_or_null<clang::DeclRefExpr>(tree);
    if (name) return name->getDecl() == variable;
    return tree && llvm::any_of(tree->children(), [&](const Stmt *child) { return mentions(child, variable); });
}

bool is_runtime_input(const Node *node) {
    return node->kind == NODE_BUILTIN || node->kind == NODE_DEREFERENCE ||
           (node->kind == NODE_VARIABLE && !node->variable->is_known);
}

bool has_storage_mark(const VarDecl *variable) {
    return find_mark(variable, "kjit.device") || find_mark(variable, "kjit.constant");
}

} // namespace

// The literal for a const number, or NULL. A call is left to run, with kjit's rounding, unless C++ makes it a constant.
Node *Translator::known_value(const VarDecl *declaration, Node *value) {
    if (qualifiers_of(declaration->getType()) != QUALIFIER_CONST || !type_is_number(value->type)) return nullptr;
    if (!has_side_effects(value) && !tree_contains(value, is_runtime_input)) return evaluate(declaration->getInit());
    return nullptr;
}

void Translator::declare_local(const VarDecl *declaration, Node *block) {
    SourceLocation location = declaration->getLocation();
    QualType type = declaration->getType();
    check_sound(declaration, location);
    // Others wait for their first use, but this one's mistakes should show even if it has none.
    if (find_mark(declaration, "kjit.shared")) static_variable(declaration, location);
    if (!declaration->hasLocalStorage() || find_mark(declaration, "kjit.shared")) {
        bool may_act =
            declaration->isStaticLocal() && declaration->getInit() && !declaration->hasConstantInitialization();
        if (may_act) static_variable(declaration, location);
        return;
    }
    if (has_storage_mark(declaration))
        refuse(location, "a __device__ or __constant__ variable must be static, or be declared outside the function");
    if (declaration->hasAttr<clang::CleanupAttr>()) refuse(location, "the attribute 'cleanup' is not supported");
    const Expr *initializer = declaration->getInit();
    bool is_fixed = initializer && (type.isConstQualified() || type->isReferenceType());
    if (names_function(type) && is_fixed) {
        frame->functions[declaration] = named_function(initializer);
        return;
    }
    if (type->isMemberPointerType() && declaration->isConstexpr()) return;

    Variable *variable = frame->result;
    if (!declaration->isNRVOVariable() || !frame->result)
        variable = new_variable(declaration, type_of(type, location), SPACE_LOCAL);
    if (!variable->type->size) refuse(location, "zero-length arrays are not supported");
    frame->locals[declaration] = variable;

    // The initialiser is translated first, since it may give the scope temporaries to destroy.
    Node *initial = nullptr, *steps = nullptr;
    bool is_constant = initializer && !type->isReferenceType() && declaration->isUsableInConstantExpressions(ast);
    llvm::SaveAndRestore outer(frame->sees_itself,
                               (type->isArrayType() || type->isRecordType()) && mentions(initializer, declaration));
    if (is_reference(type))
        initial = bind_reference(initializer, variable->type);
    else if (is_constant && variable != frame->result)
        initial = constant(*declaration->evaluateValue(), type, location);
    else if (type->isReferenceType())
        initial = place(initializer);
    else if (initializer && (variable == frame->result || needs_place(initializer) || frame->sees_itself))
        steps = initialise(named_place(declaration, location), initializer);
    else if (initializer)
        initial = value(initializer);

    Node *literal = initial && !is_constant ? known_value(declaration, initial) : nullptr;
    variable->is_known = literal || (is_constant && type_is_number(variable->type));
    if (literal) initial = literal;
    if (variable != frame->result) node_append(module, block, build_declare(module, variable, initial));
    if (steps) node_append(module, block, steps);
    if (Node *ending = type->isReferenceType() ? nullptr : destroy(named_place(declaration, location), type, location))
        frame->cleanups.push_back({ending, frame->scope, declaration});

    if (const auto *decomposition = dyn_cast<clang::DecompositionDecl>(declaration))
        for (const clang::BindingDecl *binding : decomposition->bindings())
            if (binding->getHoldingVar()) declare_local(binding->getHoldingVar(), block);
}

Node *Translator::captured(const FieldDecl *field, Position position) {
    Node *member = field_of(build_dereference(module, use(frame->self, position)), field->getParent(), field);
    bool is_address = field->getType()->isReferenceType() || group_type(field->getType());
    return is_address ? build_dereference(module, member) : member;
}

Node *Translator::this_pointer(Position position) {
    if (frame->initialised) return build_address(module, copy(frame->initialised));
    if (frame->captured_this) {
        Node *field = captured(frame->captured_this, position);
        return frame->captured_this->getType()->isPointerType() ? field : build_address(module, field);
    }
    Node *self = use(frame->self, position);
    return self->type->kind == TYPE_OPAQUE ? build_address(module, self) : self;
}

// A constant needs no storage, unless the host may look it up. Returns NULL for anything else.
Node *Translator::named_constant(const clang::ValueDecl *declaration, SourceLocation user) {
    const auto *variable = dyn_cast<VarDecl>(declaration);
    if (!variable || frame->locals.count(variable) || frame->captures.count(variable) || has_storage_mark(variable))
        return nullptr;
    QualType type = variable->getType();
    const VarDecl *initialised = nullptr;
    if (!type->isScalarType() || qualifiers_of(type) != QUALIFIER_CONST || isa<clang::ParmVarDecl>(variable) ||
        !variable->getAnyInitializer(initialised))
        return nullptr;
    check_sound(initialised, user);
    const APValue *value = initialised->getInit()->containsErrors() ? nullptr : initialised->evaluateValue();
    return value ? constant(*value, type, user) : nullptr;
}

Node *Translator::named_place(const clang::ValueDecl *declaration, SourceLocation user) {
    Position position = at(user);
    if (const FieldDecl *field = frame->captures.lookup(declaration)) return captured(field, position);
    if (const auto *binding = dyn_cast<clang::BindingDecl>(declaration)) return place(binding->getBinding());
    if (isa<clang::TemplateParamObjectDecl>(declaration)) return constant_object(declaration, user);
    // This refuses a function that is used as a value.
    const Type *type = type_of(declaration->getType(), user);
    Variable *variable = frame->locals.lookup(declaration);
    Node *builtin = node_leaf(module, NODE_BUILTIN, type, position);
    if (!variable && find_builtin(declaration, builtin)) return builtin;
    // A local of another function is one that a lambda or a local class may read because it is a constant.
    if (!variable) variable = static_variable(cast<VarDecl>(declaration), user);
    bool is_address = is_reference(declaration->getType()) || frame->addresses.contains(variable);
    return is_address ? build_dereference(module, use(variable, position)) : use(variable, position);
}

} // namespace front
