#include "compiler/front/parse/mentions.h"

#include <clang/AST/RecursiveASTVisitor.h>

namespace front {
namespace {

bool is_instance(const clang::Decl *declaration) {
    if (const auto *function = dyn_cast<FunctionDecl>(declaration))
        return clang::isTemplateInstantiation(function->getTemplateSpecializationKind());
    if (const auto *record = dyn_cast<CXXRecordDecl>(declaration))
        return clang::isTemplateInstantiation(record->getTemplateSpecializationKind());
    const auto *variable = dyn_cast<VarDecl>(declaration);
    return variable && clang::isTemplateInstantiation(variable->getTemplateSpecializationKind());
}

// A function that is no template, and takes each argument by value and as it is.
bool is_exact(const clang::CallExpr *call) {
    const FunctionDecl *callee = call->getDirectCallee();
    if (isa<CXXMethodDecl>(callee) || callee->getPrimaryTemplate() || callee->isVariadic() ||
        callee->getLiteralIdentifier() || !callee->hasBody() || find_mark(callee, "kjit.aggregate"))
        return false;
    return llvm::all_of(llvm::zip(callee->parameters(), call->arguments()), [&](auto pair) {
        auto [parameter, argument] = pair;
        const auto *copy = dyn_cast<clang::CXXConstructExpr>(argument->IgnoreImplicit());
        const Expr *given = copy && copy->getConstructor()->isCopyOrMoveConstructor() ? copy->getArg(0) : argument;
        QualType type = given->IgnoreUnlessSpelledInSource()->getType();
        return !parameter->getType()->isReferenceType() && !isa<clang::InitListExpr>(given->IgnoreImplicit()) &&
               callee->getASTContext().hasSameUnqualifiedType(parameter->getType(), type);
    });
}

class MentionFinder : public clang::RecursiveASTVisitor<MentionFinder> {
    const FunctionDecl *instance = nullptr;
    bool is_in_instance = false, is_unevaluated = false;
    const Expr *callee = nullptr;

    bool note(Meaning meaning, SourceLocation location, clang::DeclarationName name) {
        if (name.isIdentifier() && name.getAsIdentifierInfo())
            found.meanings[int(meaning)].emplace_back(location, name.getAsIdentifierInfo());
        return true;
    }

    bool note_use(SourceLocation location, const clang::NamedDecl *used) {
        if (!used->getDeclContext()->getRedeclContext()->isFileContext() || used->isTemplateParameter() ||
            isa<clang::ParmVarDecl, clang::NamespaceDecl, clang::NamespaceAliasDecl>(used))
            return note(Meaning::LOCAL_OR_MEMBER, location, used->getDeclName());
        return !used->getAsFunction() || note(Meaning::FUNCTION, location, used->getDeclName());
    }

  public:
    Mentions found;

    bool shouldVisitTemplateInstantiations() const { return true; }
    bool shouldVisitImplicitCode() const { return true; }

    bool TraverseDecl(clang::Decl *declaration) {
        if (!declaration || !is_instance(declaration)) return RecursiveASTVisitor::TraverseDecl(declaration);
        const auto *function = dyn_cast<FunctionDecl>(declaration);
        llvm::SaveAndRestore outer_instance(instance, function ? function : instance);
        llvm::SaveAndRestore was_in_instance(is_in_instance, true);
        return RecursiveASTVisitor::TraverseDecl(declaration);
    }

    bool TraverseUnaryExprOrTypeTraitExpr(clang::UnaryExprOrTypeTraitExpr *question) {
        llvm::SaveAndRestore outer(is_unevaluated, true);
        return RecursiveASTVisitor::TraverseUnaryExprOrTypeTraitExpr(question);
    }

    bool TraverseDecltypeTypeLoc(clang::DecltypeTypeLoc question) {
        llvm::SaveAndRestore outer(is_unevaluated, true);
        return RecursiveASTVisitor::TraverseDecltypeTypeLoc(question);
    }

    bool VisitNamedDecl(clang::NamedDecl *declaration) {
        if (!is_in_instance && !declaration->isImplicit()) found.declarations.push_back(declaration);
        return note(Meaning::LOCAL_OR_MEMBER, declaration->getLocation(), declaration->getDeclName());
    }

    bool VisitCallExpr(clang::CallExpr *call) {
        if (!call->getDirectCallee()) return true;
        callee = call->getCallee()->IgnoreParenImpCasts();
        int arguments = isa<clang::CXXOperatorCallExpr>(call) ? -1 : int(llvm::count_if(call->arguments(), [](Expr *e) {
            return !isa<clang::CXXDefaultArgExpr>(e);
        }));
        found.calls.push_back(
            {call->getDirectCallee(), arguments, call->getExprLoc(), instance, is_unevaluated, is_exact(call)});
        return true;
    }

    bool VisitDeclRefExpr(clang::DeclRefExpr *use) {
        const auto *function = dyn_cast<FunctionDecl>(use->getDecl());
        if (function && use != callee) found.calls.push_back({function, -1, use->getLocation(), instance});
        return note_use(use->getLocation(), use->getDecl());
    }

    // What a template's instances make of these is checked in each of them.
    bool VisitOverloadExpr(clang::OverloadExpr *use) {
        if (use->decls().empty()) return true;
        return note_use(use->getNameLoc(), (*use->decls_begin())->getUnderlyingDecl());
    }
    bool VisitCXXDependentScopeMemberExpr(clang::CXXDependentScopeMemberExpr *use) {
        return note(Meaning::LOCAL_OR_MEMBER, use->getMemberLoc(), use->getMember());
    }
    bool VisitDependentScopeDeclRefExpr(clang::DependentScopeDeclRefExpr *use) {
        return note(Meaning::LOCAL_OR_MEMBER, use->getLocation(), use->getDeclName());
    }
    bool VisitDependentNameTypeLoc(clang::DependentNameTypeLoc use) {
        return note(Meaning::LOCAL_OR_MEMBER, use.getNameLoc(), use.getTypePtr()->getIdentifier());
    }

    bool VisitMemberExpr(clang::MemberExpr *use) { return note_use(use->getMemberLoc(), use->getMemberDecl()); }
    bool VisitSizeOfPackExpr(clang::SizeOfPackExpr *use) { return note_use(use->getPackLoc(), use->getPack()); }
    bool VisitGotoStmt(clang::GotoStmt *jump) { return note_use(jump->getLabelLoc(), jump->getLabel()); }
    bool VisitLabelStmt(clang::LabelStmt *label) { return note_use(label->getIdentLoc(), label->getDecl()); }
    bool VisitTypedefTypeLoc(clang::TypedefTypeLoc use) { return note_use(use.getNameLoc(), use.getTypedefNameDecl()); }
    bool VisitTagTypeLoc(clang::TagTypeLoc use) { return note_use(use.getNameLoc(), use.getDecl()); }
    bool VisitTemplateTypeParmTypeLoc(clang::TemplateTypeParmTypeLoc use) {
        return !use.getDecl() || note_use(use.getNameLoc(), use.getDecl());
    }

    bool VisitLambdaExpr(clang::LambdaExpr *lambda) {
        for (const clang::LambdaCapture &capture : lambda->captures())
            if (capture.capturesVariable()) note_use(capture.getLocation(), capture.getCapturedVar());
        return true;
    }

    bool VisitDesignatedInitExpr(clang::DesignatedInitExpr *initializer) {
        for (const auto &designator : initializer->designators())
            if (designator.isFieldDesignator())
                note(Meaning::LOCAL_OR_MEMBER, designator.getFieldLoc(), designator.getFieldName());
        return true;
    }

    bool TraverseConstructorInitializer(clang::CXXCtorInitializer *initializer) {
        if (initializer->getAnyMember()) note_use(initializer->getMemberLocation(), initializer->getAnyMember());
        return RecursiveASTVisitor::TraverseConstructorInitializer(initializer);
    }
};

} // namespace

Mentions find_mentions(const Unit &unit) {
    MentionFinder finder;
    finder.TraverseDecl(unit.ast->getTranslationUnitDecl());
    return std::move(finder.found);
}

} // namespace front
