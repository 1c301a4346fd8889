// What every C++ file of the front end starts with: clang's AST, and the compiler's C interfaces. It is precompiled.
#ifndef COMPILER_FRONT_CLANG_H
#define COMPILER_FRONT_CLANG_H

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/RecordLayout.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "kjit.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

// These come last, since their macros have short names.
extern "C" {
#include "compiler/compilation.h"
#include "compiler/ir/build.h"
#include "compiler/ir/uses.h"
#include "compiler/ir/walk.h"
}

namespace front {

// clang has these names too, and here they are the IR's.
using ::Builtin;
using ::Module;
using ::Scope;
using ::Type;

namespace tok = clang::tok;
using clang::APValue;
using clang::CXXMethodDecl;
using clang::CXXRecordDecl;
using clang::Expr;
using clang::FieldDecl;
using clang::FunctionDecl;
using clang::IdentifierInfo;
using clang::QualType;
using clang::SourceLocation;
using clang::Stmt;
using clang::Token;
using clang::VarDecl;
using llvm::ArrayRef;
using llvm::cast;
using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using llvm::isa;
using llvm::StringRef;

// CUDA's qualifiers, and what kjit's headers say of themselves, are annotations such as "kjit.global". This finds the
// one whose text starts with `prefix`.
inline const clang::AnnotateAttr *find_mark(const clang::Decl *declaration, StringRef prefix) {
    for (const auto *mark : declaration->specific_attrs<clang::AnnotateAttr>())
        if (mark->getAnnotation().starts_with(prefix)) return mark;
    return nullptr;
}

inline bool is_kernel(const FunctionDecl *function) { return find_mark(function, "kjit.global"); }

} // namespace front

#endif
