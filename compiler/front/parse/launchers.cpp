// Finds the instances of template kernels that host code launches, though that code does not compile.
//
//     template <class T> void run(T *x, Stream stream) { auto start = now(); k<<<1, 1, 0, stream>>>(x); }
//     run(floats, context.stream());
//
// clang would make no instance of `run`, which has errors and is called with one. So what has an error is cut out of
// such templates, and a call's arguments are deduced from those that are sound. None of this can change a kernel: the
// launchers remain faulty, and only which instances exist depends on it.
#include "compiler/front/parse/unit.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateDeduction.h>

namespace front {
namespace {

using clang::FunctionTemplateDecl;
using clang::OverloadExpr;

bool is_for_host(const Declaration &each) {
    return each.body != NO_INDEX && !each.is_kernel && !each.is_device && !each.is_evaluated && !each.names.empty();
}

class LaunchFinder {
    Unit &unit;
    clang::Sema &sema;
    llvm::DenseSet<SourceLocation> heads; // the tokens before each launcher's parameters
    std::vector<FunctionDecl *> patterns, unread;
    llvm::DenseSet<const FunctionDecl *> seen;
    llvm::DenseSet<const clang::Decl *> launching_locals; // such as lambdas

    bool leads_to_kernel(clang::DeclarationName name) const {
        return unit.launcher_names.contains(name.getAsIdentifierInfo());
    }

    bool mentions_launcher(const Stmt *tree) const {
        if (const auto *overloads = dyn_cast_or_null<OverloadExpr>(tree);
            overloads && leads_to_kernel(overloads->getName()))
            return true;
        if (const auto *name = dyn_cast_or_null<clang::DeclRefExpr>(tree))
            return leads_to_kernel(name->getDecl()->getDeclName()) || launching_locals.contains(name->getDecl());
        if (const auto *name = dyn_cast_or_null<clang::DependentScopeDeclRefExpr>(tree))
            return leads_to_kernel(name->getDeclName());
        const auto *member = dyn_cast_or_null<clang::CXXDependentScopeMemberExpr>(tree);
        if (member && leads_to_kernel(member->getMember())) return true;
        return tree && llvm::any_of(tree->children(), [&](const Stmt *child) { return mentions_launcher(child); });
    }

    // Its uses were marked as errors when they were parsed, so nothing is deduced from its new type.
    void heal(clang::Decl *declaration) const {
        auto *variable = dyn_cast<VarDecl>(declaration);
        if (!variable || !variable->isInvalidDecl() || isa<clang::DecompositionDecl>(variable)) return;
        variable->setInvalidDecl(false);
        if (isa<clang::ParmVarDecl>(variable)) return;
        variable->setType(unit.ast->IntTy);
        variable->setTypeSourceInfo(unit.ast->getTrivialTypeSourceInfo(unit.ast->IntTy, variable->getLocation()));
        variable->setInit(nullptr);
        variable->setConstexpr(false);
    }

    // Any statement that fails would lose the whole instance, so only declarations and launches are kept.
    void prune(Stmt *tree) {
        if (!tree) return;
        if (auto *declarations = dyn_cast<clang::DeclStmt>(tree)) {
            for (clang::Decl *each : declarations->decls()) {
                heal(each);
                auto *variable = dyn_cast<VarDecl>(each);
                bool is_plain = variable && !variable->getType()->getContainedDeducedType() &&
                                !variable->getType()->isReferenceType() && !variable->getType().isConstQualified();
                if (variable && mentions_launcher(variable->getInit()))
                    launching_locals.insert(variable);
                else if (is_plain)
                    variable->setInit(nullptr);
            }
        }
        for (Stmt *&child : tree->children()) {
            bool is_needed = !isa<clang::CompoundStmt>(tree) || isa<clang::DeclStmt>(child) ||
                             isa<clang::LabelStmt, clang::ReturnStmt>(child) || mentions_launcher(child);
            if (is_needed)
                prune(child);
            else
                child = new (*unit.ast) clang::NullStmt(child->getBeginLoc());
        }
    }

    void survey(clang::DeclContext *scope) {
        for (clang::Decl *each : scope->decls()) {
            if (auto *generic = dyn_cast<clang::ClassTemplateDecl>(each)) each = generic->getTemplatedDecl();
            if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl, CXXRecordDecl>(each))
                survey(cast<clang::DeclContext>(each));
            FunctionDecl *function = each->getAsFunction();
            if (!function || !function->doesThisDeclarationHaveABody() || !heads.contains(function->getLocation()))
                continue;
            (function->isTemplated() ? patterns : unread).push_back(function);
        }
    }

    void mend(FunctionDecl *pattern) {
        for (clang::ParmVarDecl *parameter : pattern->parameters()) heal(parameter);
        pattern->setInvalidDecl(false);
        if (FunctionTemplateDecl *generic = pattern->getDescribedFunctionTemplate()) generic->setInvalidDecl(false);
        prune(pattern->getBody());
    }

    // A sound argument is kept if its parameter's type depends on the template's. The others tell nothing.
    llvm::SmallVector<Expr *> telling_arguments(const FunctionDecl *pattern, ArrayRef<Expr *> arguments) const {
        llvm::SmallVector<Expr *> telling;
        for (auto [index, argument] : llvm::enumerate(arguments)) {
            QualType type = index < pattern->getNumParams() ? pattern->getParamDecl(index)->getType() : QualType();
            bool is_deduced = type.isNull() || type->isDependentType();
            if (is_deduced && argument->isTypeDependent()) break;
            if (is_deduced && !type.isNull() && argument->containsErrors() && !isa<clang::ExplicitCastExpr>(argument))
                break;
            telling.push_back(is_deduced ? argument
                                         : new (*unit.ast) clang::OpaqueValueExpr(
                                               argument->getExprLoc(), type.getNonReferenceType(), clang::VK_LValue));
        }
        return telling;
    }

    void make_instance(const OverloadExpr *name, ArrayRef<Expr *> arguments) {
        // Without all of its arguments, nobody can tell which overload a call means.
        auto *generic = name->getNumDecls() == 1
                            ? dyn_cast<FunctionTemplateDecl>(name->decls_begin()->getUnderlyingDecl())
                            : nullptr;
        if (!generic || !leads_to_kernel(name->getName()) || generic->getDeclContext()->isDependentContext()) return;
        for (const clang::TemplateArgumentLoc &argument : name->template_arguments())
            if (argument.getArgument().isInstantiationDependent()) return;
        clang::TemplateArgumentListInfo written;
        name->copyTemplateArgumentsInto(written);
        llvm::SmallVector<Expr *> telling = telling_arguments(generic->getTemplatedDecl(), arguments);
        FunctionDecl *instance = nullptr;
        clang::sema::TemplateDeductionInfo info(name->getNameLoc());
        bool is_whole = !arguments.empty() && telling.size() == arguments.size();
        // With no arguments to go by, a pack or a default would be a guess.
        if (!is_whole && written.size() < generic->getTemplateParameters()->size() &&
            !is_settled(generic, written.size()))
            return;
        auto result = is_whole ? sema.DeduceTemplateArguments(generic, &written, telling, instance, info, false, false,
                                                              {}, {}, [](ArrayRef<QualType>) { return false; })
                               : sema.DeduceTemplateArguments(generic, &written, instance, info, true);
        if (result == clang::TemplateDeductionResult::Success)
            sema.MarkFunctionReferenced(name->getNameLoc(), instance);
    }

    // Whether no parameter after the first `given` can be deduced from a call.
    bool is_settled(const FunctionTemplateDecl *generic, unsigned given) const {
        llvm::SmallBitVector deduced;
        clang::Sema::MarkDeducedTemplateParameters(*unit.ast, generic, deduced);
        return deduced.find_last() < int(given);
    }

    // What clang has resolved, it has marked for itself.
    void read(Stmt *tree) {
        if (!tree) return;
        if (auto *branch = dyn_cast<clang::IfStmt>(tree); branch && branch->isConstexpr()) {
            std::optional<Stmt *> kept =
                branch->getCond()->containsErrors() ? std::nullopt : branch->getNondiscardedCase(*unit.ast);
            return read(kept.value_or(nullptr));
        }
        if (auto *lambda = dyn_cast<clang::LambdaExpr>(tree); lambda && lambda->isGenericLambda()) {
            patterns.push_back(lambda->getCallOperator());
            return;
        }
        llvm::SmallVector<Expr *> parts;
        if (isa<clang::CallExpr, clang::RecoveryExpr>(tree))
            for (Stmt *child : tree->children()) parts.push_back(cast<Expr>(child));
        const auto *callee = parts.empty() ? nullptr : dyn_cast<OverloadExpr>(parts[0]->IgnoreParens());
        if (callee) make_instance(callee, ArrayRef(parts).drop_front());
        if (const auto *name = dyn_cast<OverloadExpr>(tree)) make_instance(name, {});
        for (Stmt *child : tree->children())
            if (!callee || child != parts[0]) read(child);
    }

    void note_new_instances() {
        for (FunctionDecl *pattern : patterns)
            if (FunctionTemplateDecl *generic = pattern->getDescribedFunctionTemplate())
                for (FunctionDecl *instance : generic->specializations())
                    if (instance->hasBody() && seen.insert(instance).second) unread.push_back(instance);
    }

  public:
    explicit LaunchFinder(Unit &unit) : unit(unit), sema(unit.instance->getSema()) {
        for (const Declaration &each : unit.outline.declarations)
            if (is_for_host(each) && unit.launcher_names.contains(each.names.back()))
                for (Index at = each.head; at < each.parameters; at++) heads.insert(unit.tokens[at].getLocation());
    }

    void find() {
        survey(unit.ast->getTranslationUnitDecl());
        for (FunctionDecl *pattern : patterns) mend(pattern);
        do {
            for (FunctionDecl *function : std::exchange(unread, {})) read(function->getBody());
            sema.PerformPendingInstantiations();
            note_new_instances();
        } while (!unread.empty());
    }
};

} // namespace

void name_launchers(Unit &unit) {
    for (const Declaration &each : unit.outline.declarations)
        if (each.is_kernel && each.is_template() && !each.names.empty()) unit.launcher_names.insert(each.names.back());
    for (size_t before = 0; before != unit.launcher_names.size();) {
        before = unit.launcher_names.size();
        for (const Declaration &each : unit.outline.declarations) {
            if (unit.is_library[each.begin] || !is_for_host(each) || unit.launcher_names.contains(each.names.back()))
                continue;
            auto leads_on = [&](const Token &token) { return unit.launcher_names.contains(name_of(token)); };
            if (std::any_of(&unit.tokens[each.body], &unit.tokens[each.end - 1], leads_on))
                unit.launcher_names.insert(each.names.back());
        }
    }
}

void make_launched_instances(Unit &unit) {
    bool has_errors = llvm::any_of(unit.messages, [](const Message &each) { return each.is_error; });
    if (has_errors && !unit.launcher_names.empty()) LaunchFinder(unit).find();
}

} // namespace front
