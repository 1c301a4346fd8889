// Variables that outlive a call: global, constant and shared ones.
#include "compiler/front/translate/translator.h"

namespace front {
namespace {

bool is_empty_constructor(const clang::CXXConstructorDecl *constructor);

// CUDA runs no code to start such a variable, and takes a constructor only if it does nothing.
bool does_nothing(const Expr *initializer) {
    const auto *construction = dyn_cast<clang::CXXConstructExpr>(initializer->IgnoreImplicit());
    return construction && !construction->getNumArgs() && is_empty_constructor(construction->getConstructor());
}

bool is_empty_constructor(const clang::CXXConstructorDecl *constructor) {
    const FunctionDecl *definition = nullptr;
    if (constructor->isTrivial()) return true;
    if (!constructor->hasBody(definition) || !definition->hasTrivialBody()) return false;
    return llvm::all_of(cast<clang::CXXConstructorDecl>(definition)->inits(),
                        [](const clang::CXXCtorInitializer *each) { return does_nothing(each->getInit()); });
}

// `V v;` has a call of a constructor, though nothing was written.
bool has_written_initializer(const VarDecl *declaration) {
    const Expr *initializer = declaration->getInit();
    const auto *construction = initializer ? dyn_cast<clang::CXXConstructExpr>(initializer->IgnoreImplicit()) : nullptr;
    bool is_implied = construction && declaration->getInitStyle() == VarDecl::CallInit &&
                      construction->getParenOrBraceRange().isInvalid();
    return initializer && !is_implied;
}

// One in an anonymous namespace goes by its plain name, unless another variable has that too.
bool is_hidden_twin(const VarDecl *declaration) {
    const clang::DeclContext *context = declaration->getDeclContext()->getRedeclContext();
    const auto *space = dyn_cast<clang::NamespaceDecl>(context);
    return space && space->isAnonymousNamespace() &&
           llvm::any_of(context->getParent()->getRedeclContext()->lookup(declaration->getDeclName()),
                        [&](const clang::NamedDecl *other) {
                            return other->getCanonicalDecl() != declaration->getCanonicalDecl();
                        });
}

} // namespace

Variable *Translator::new_variable(const VarDecl *declaration, const Type *type, Space space) {
    QualType declared = declaration->getType();
    std::string name = declaration->getIdentifier() ? declaration->getName().str() : "unnamed";
    if (!isa<clang::ParmVarDecl>(declaration) && find_mark(declaration, "kjit.grid_constant"))
        refuse(declaration->getLocation(), "__grid_constant__ belongs on a kernel's parameter that is const");
    Variable *variable = variable_new(module, keep(name), type, space, at(declaration->getLocation()));
    const CXXRecordDecl *record = ast.getBaseElementType(declared)->getAsCXXRecordDecl();
    // Locals drop const, so that they can be set in steps.
    bool may_change = space == SPACE_LOCAL || (record && record->hasDefinition() && record->hasMutableFields());
    variable->qualifiers = qualifiers_of(declared) & (may_change ? QUALIFIER_VOLATILE : QUALIFIER_ALL);
    if (declared->isReferenceType() && !may_change) variable->qualifiers = QUALIFIER_CONST;
    variable->is_restrict = declared.isRestrictQualified() && declared->isPointerType();
    if (!declared->isReferenceType() && !isa<clang::ParmVarDecl>(declaration) && type->kind != TYPE_OPAQUE)
        variable->alignment = std::max<uint64_t>(variable->alignment, ast.getDeclAlign(declaration).getQuantity());
    return variable;
}

Space Translator::space_of(const VarDecl *declaration, SourceLocation user) const {
    if (find_mark(declaration, "kjit.managed"))
        refuse(declaration->getLocation(), "__managed__ variables are not supported; use __device__, or pass an array");
    if (declaration->getTLSKind()) refuse(declaration->getLocation(), "thread_local variables are not supported");
    if (find_mark(declaration, "kjit.shared"))
        return declaration->hasExternalStorage() ? SPACE_DYNAMIC_SHARED : SPACE_SHARED;
    if (find_mark(declaration, "kjit.constant")) return SPACE_CONSTANT;
    bool is_fixed =
        qualifiers_of(declaration->getType()) & QUALIFIER_CONST || declaration->getType()->isReferenceType();
    if (!declaration->isLocalVarDecl() && !find_mark(declaration, "kjit.device") && !is_fixed)
        refuse(user,
               "'" + declaration->getName() +
                   "' is a host variable; declare it __device__, __constant__ or const, or pass it as an argument");
    return SPACE_GLOBAL;
}

std::string Translator::mangled(const clang::NamedDecl *declaration) {
    if (!mangler) mangler.reset(ast.createMangleContext());
    if (!mangler->shouldMangleDeclName(declaration)) return declaration->getNameAsString();
    clang::GlobalDecl whole;
    if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(declaration))
        whole = {constructor, clang::Ctor_Complete};
    else if (const auto *destructor = dyn_cast<clang::CXXDestructorDecl>(declaration))
        whole = {destructor, clang::Dtor_Complete};
    else
        whole = declaration;
    std::string name;
    llvm::raw_string_ostream out(name);
    mangler->mangleCXXName(whole, out);
    return name;
}

// The name with its namespaces, classes and template arguments. Every compile of a source must give the same one.
std::string Translator::link_name_of(const VarDecl *declaration) {
    std::string name;
    llvm::raw_string_ostream out(name);
    clang::PrintingPolicy policy = ast.getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    policy.SuppressInlineNamespace = false;
    declaration->getNameForDiagnostic(out, policy, true);
    const auto *function = dyn_cast_or_null<FunctionDecl>(declaration->getParentFunctionOrMethod());
    // Lambdas and local classes among the arguments may print alike.
    bool may_have_twin = !declaration->isExternallyVisible() && StringRef(name).contains('<');
    if (!function) return may_have_twin || is_hidden_twin(declaration) ? mangled(declaration) : name;

    // The mangler numbers a function's statics and lambdas in the order that it meets them, so their place is used.
    name = declaration->getNameAsString() + "." + std::to_string(declaration->getLocation().getRawEncoding());
    while (const auto *outer = dyn_cast_or_null<FunctionDecl>(function->getParentFunctionOrMethod())) {
        out << function->getType().getCanonicalType().getAsString(policy);
        function->getNameForDiagnostic(out, policy, false);
        function = outer;
    }
    return name + " in " + mangled(function);
}

Node *Translator::static_initial_value(const VarDecl *declaration) {
    const Expr *initializer = declaration->getInit();
    if (!initializer) return nullptr;
    llvm::SaveAndRestore outer(is_in_initial_value, true);
    const APValue *value = initializer->containsErrors() ? nullptr : declaration->evaluateValue();
    if (value && !initializer->HasSideEffects(ast, false))
        return constant(*value, declaration->getType(), declaration->getLocation());
    if (does_nothing(initializer)) return nullptr;
    refuse(declaration->getLocation(), "the initial value of '" + declaration->getName() +
                                           "' must be made of constants, with no call that is not constexpr");
}

Variable *Translator::static_variable(const VarDecl *declaration, SourceLocation user) {
    auto known = statics.find(declaration->getCanonicalDecl());
    if (known != statics.end()) return known->second;
    const VarDecl *initialised = nullptr, *definition = declaration->getDefinition();
    declaration->getAnyInitializer(initialised);
    check_sound(declaration, user);
    declaration = initialised ? initialised : definition ? definition : declaration;
    check_sound(declaration, user);
    SourceLocation location = declaration->getLocation();
    const Type *type = type_of(declaration->getType(), location);
    Variable *variable = new_variable(declaration, type, space_of(declaration, user));
    variable->link_name = keep(link_name_of(declaration));
    if (unit.request().is_instance && variable->space == SPACE_GLOBAL && !(variable->qualifiers & QUALIFIER_CONST) &&
        StringRef(variable->link_name).contains("$_"))
        refuse(location, "a static that depends on a lambda's type cannot be shared with a kernel that is made later; "
                         "name this kernel when the module is compiled");
    statics[declaration->getCanonicalDecl()] = variable;
    declarations[variable] = declaration;
    bool is_imported = !definition && !initialised && can_import(declaration);
    if (is_imported && variable->space == SPACE_DYNAMIC_SHARED && type->size) variable->space = SPACE_SHARED;
    if (variable->space == SPACE_DYNAMIC_SHARED) {
        if (type->kind != TYPE_ARRAY || type->count)
            refuse(location, "an extern __shared__ variable must be an array with no size, as in 'float " +
                                 declaration->getName() + "[]'");
        return variable;
    }
    if (is_imported) return variable;
    if (!definition && !initialised)
        refuse(user, "'" + declaration->getName() + "' is declared but never defined; link the source that defines it");
    if (!type->size || type->kind == TYPE_OPAQUE)
        refuse(location, "a variable of type '" + spelling(declaration->getType()) + "' is not supported here");
    if (variable->space == SPACE_SHARED && has_written_initializer(declaration))
        refuse(location, "a __shared__ variable cannot have an initialiser; assign to it, then call __syncthreads()");
    if (variable->space != SPACE_SHARED) variable->initial = static_initial_value(declaration);
    return variable;
}

// A template's argument of class type, or a temporary that a static reference keeps alive.
Variable *Translator::unnamed_static(const void *key, const APValue &value, QualType type, SourceLocation user) {
    auto known = statics.find(key);
    if (known != statics.end()) return known->second;
    Variable *variable = statics[key] = variable_new(module, "constant", type_of(type, user), SPACE_GLOBAL, at(user));
    variable->qualifiers = qualifiers_of(type);
    variable->link_name = keep(spelling(type) + " " + value.getAsString(ast, type) + " at " +
                               llvm::Twine(variable->position.line) + ":" + llvm::Twine(variable->position.column));
    llvm::SaveAndRestore outer(is_in_initial_value, true);
    variable->initial = constant(value, type, user);
    return variable;
}

} // namespace front
