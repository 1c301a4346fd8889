// nvcc gives every source much of the standard library unasked, and NVRTC gives none, so a source for NVRTC declares
// such names itself. kjit takes both: it reads those declarations last, if the source names them, and each of them
// gives way to one of the program's own.
#include "compiler/front/parse/unit.h"

namespace front {
namespace {

class MacroWatcher : public clang::PPCallbacks {
    Unit &unit;
    llvm::DenseSet<const clang::MacroInfo *> optional;

    bool is_at_enumerator() const {
        enum { LONGEST_ENUM = 1024 };
        const std::vector<Token> &tokens = unit.tokens;
        if (!tokens.back().isOneOf(tok::l_brace, tok::comma)) return false;
        bool is_in_braces = false;
        for (const Token &token : llvm::reverse(llvm::ArrayRef(tokens).take_back(LONGEST_ENUM))) {
            if (token.is(tok::kw_enum)) return is_in_braces;
            if (token.isOneOf(tok::semi, tok::r_brace, tok::l_paren, tok::less)) break;
            is_in_braces |= token.is(tok::l_brace);
        }
        return false;
    }

    // Nobody assigns to a constant.
    bool is_being_declared(const Token &name) const {
        if (!name.getLocation().isFileID() || unit.preprocessor->isParsingIfOrElifDirective()) return false;
        auto next = clang::Lexer::findNextToken(name.getLocation(), *unit.sources, unit.preprocessor->getLangOpts());
        return next && (next->is(tok::equal) || (next->isOneOf(tok::comma, tok::r_brace) && is_at_enumerator()));
    }

  public:
    explicit MacroWatcher(Unit &unit) : unit(unit) {}

    void MacroDefined(const Token &name, const clang::MacroDirective *directive) override {
        if (!unit.prelude_end || !is_in_library(unit, name.getLocation())) return;
        auto *macro = const_cast<clang::MacroInfo *>(directive->getMacroInfo());
        macro->setIsAllowRedefinitionsWithoutWarning(true);
        if (macro->isObjectLike() && llvm::isUpper(name.getIdentifierInfo()->getName()[0])) optional.insert(macro);
    }

    // It is too late to stop this expansion, so the macro is made to stand for its own name.
    void MacroExpands(const Token &name, const clang::MacroDefinition &definition, clang::SourceRange,
                      const clang::MacroArgs *arguments) override {
        clang::MacroInfo *macro = definition.getMacroInfo();
        if (arguments || !optional.contains(macro) || !is_being_declared(name)) return;
        Token itself = macro->getReplacementToken(0);
        itself.setKind(tok::identifier);
        itself.setIdentifierInfo(name.getIdentifierInfo());
        macro->allocateTokens(1, unit.preprocessor->getPreprocessorAllocator())[0] = itself;
        name.getIdentifierInfo()->setHasMacroDefinition(false);
    }
};

// A name in a namespace, whose scope is such as "cuda::std::".
using ScopedName = std::pair<StringRef, const IdentifierInfo *>;

bool is_using_declaration(ArrayRef<Token> tokens, const Declaration &each) {
    return each.head + 2 < each.end && tokens[each.head].is(tok::kw_using) && tokens[each.head + 2].isNot(tok::equal);
}

class ClashFinder {
    Unit &unit;
    const std::vector<Token> &tokens;
    llvm::DenseMap<const IdentifierInfo *, std::vector<const Declaration *>> users; // outside classes
    llvm::DenseMap<const IdentifierInfo *, Index> first_uses;
    llvm::DenseSet<ScopedName> qualified; // with the last part of the scope that was written, or "" for `::name`
    llvm::StringSet<> nominated;          // the last parts of what `using namespace` names

    StringRef word(Index at) const {
        return at < tokens.size() && name_of(tokens[at]) ? name_of(tokens[at])->getName() : "";
    }

    static StringRef last_part(StringRef scope) {
        scope.consume_back("::");
        return scope.substr(scope.rfind(':') + 1);
    }

    bool is_using_declaration(const Declaration &each) const { return front::is_using_declaration(tokens, each); }

    bool is_alias(const Declaration &declaration) const {
        return declaration.head < declaration.end && !declaration.is_template() &&
               tokens[declaration.head].isOneOf(tok::kw_typedef, tok::kw_using);
    }

    // Such as a specialisation, `struct numeric_limits<T>`, or the definition of a method, `void Pool::free()`.
    bool is_about_another(const Declaration &own, const IdentifierInfo *name) const {
        if (own.is_template() && own.head == own.begin + 3) return true;
        for (Index at = own.head; at + 1 < own.end; at++)
            if (name_of(tokens[at]) == name)
                return tokens[at + 1].is(tok::less) ||
                       (tokens[at - 1].is(tok::coloncolon) && !is_using_declaration(own));
        return false;
    }

    // `swap(T &, T &)` and `fabs(float)` do what the library's do. `swap(Box<T> &, Box<T> &)` is a further overload.
    bool duplicates(const Declaration &own, const Declaration &library) const {
        if (own.is_template() != library.is_template()) return false;
        llvm::SmallPtrSet<const IdentifierInfo *, 4> parameters;
        for (Index at = own.begin; at < own.head; at++) parameters.insert(name_of(tokens[at]));
        for (auto [begin, end] : unit.outline.items(tokens, own.parameters, unit.outline.partner(own.parameters))) {
            if (end - begin > 1 && name_of(tokens[end - 1])) end--;
            for (Index at = begin; at < end; at++) {
                bool is_real = tokens[at].isOneOf(tok::kw_float, tok::kw_double, tok::kw_const);
                bool is_generic = parameters.contains(name_of(tokens[at])) || tokens[at + 1].is(tok::coloncolon) ||
                                  name_matches(word(at).str().c_str(), "remove_* type initializer_list");
                if (own.is_template() ? !is_generic : !is_real) return false;
            }
        }
        return true;
    }

    bool is_open(StringRef scope) const { return scope.empty() || nominated.contains(last_part(scope)); }

    bool clashes(const Declaration &own, const Declaration &library, const IdentifierInfo *name) const {
        if (is_about_another(own, name)) return false;
        // An alias that has been used is being repeated.
        if (is_alias(library) && is_alias(own) && first_uses.lookup(name) < own.begin) return false;
        if (own.scope != library.scope) {
            bool is_ambiguous = is_open(own.scope) && is_open(library.scope) && !is_using_declaration(own);
            if (!is_ambiguous || !is_optional(library) || qualified.contains({last_part(library.scope), name}))
                return false;
        } else if (is_using_declaration(own) ? own.scope.empty() : is_forward_declaration(own)) {
            return false;
        }
        bool are_functions = own.is_function() && (library.is_function() || is_using_declaration(library));
        return !are_functions || library.scope.empty() || duplicates(own, library);
    }

    bool is_forward_declaration(const Declaration &own) const {
        return own.end == own.head + 3 && tokens[own.head].isOneOf(tok::kw_struct, tok::kw_class);
    }

  public:
    explicit ClashFinder(Unit &unit) : unit(unit), tokens(unit.tokens) {
        for (const Declaration &each : unit.outline.declarations)
            if (each.parent == NO_INDEX && !unit.is_library[each.begin])
                for (const IdentifierInfo *name : each.names) users[name].push_back(&each);
        for (Index at = unit.prelude_end; at < tokens.size(); at++) {
            if (unit.is_library[at]) continue;
            if (tokens[at].is(tok::kw_namespace) && tokens[at - 1].is(tok::kw_using)) {
                Index last = at;
                while (last + 1 < tokens.size() && tokens[last + 1].isOneOf(tok::identifier, tok::coloncolon)) last++;
                nominated.insert(word(last));
            }
            const IdentifierInfo *name = name_of(tokens[at]);
            if (!name || !users.contains(name)) continue;
            first_uses.try_emplace(name, at);
            if (tokens[at - 1].is(tok::coloncolon)) qualified.insert({word(at - 2), name});
        }
    }

    // Whether it stands in for a header that NVRTC lacks.
    bool is_optional(const Declaration &library) const {
        if (library.begin >= unit.unasked_begin || last_part(library.scope) == "std") return true;
        SourceLocation location = unit.sources->getExpansionLoc(tokens[library.begin].getLocation());
        return unit.sources->getFilename(location).contains("/kjit/host/");
    }

    // The names of a declaration of kjit's that the program needs for itself.
    std::vector<const IdentifierInfo *> lost_names(const Declaration &library) const {
        std::vector<const IdentifierInfo *> lost;
        for (const IdentifierInfo *name : library.names) {
            auto owns = users.find(name);
            if (owns == users.end() || !(is_alias(library) || is_optional(library))) continue;
            if (llvm::any_of(owns->second, [&](const Declaration *own) { return clashes(*own, library, name); }))
                lost.push_back(name);
        }
        return lost;
    }
};

// The scope in which one of kjit's own tokens is looked up. With none, it is a member.
std::optional<StringRef> scope_of(const Unit &unit, Index at) {
    const std::vector<Token> &tokens = unit.tokens;
    const Declaration &owner = unit.outline.declarations[unit.outline.owner(at)];
    if (tokens[at - 1].is(tok::period) || (tokens[at - 1].is(tok::arrow) && tokens[at - 2].isNot(tok::r_paren)))
        return std::nullopt;
    if (tokens[at - 1].isNot(tok::coloncolon)) {
        bool names_member = owner.parent != NO_INDEX && !owner.is_special && !owner.is_in_body(at) &&
                            llvm::is_contained(owner.names, name_of(tokens[at]));
        return names_member ? std::nullopt : std::optional<StringRef>(owner.scope);
    }
    const IdentifierInfo *qualifier = name_of(tokens[at - 2]);
    if (!qualifier)
        return tokens[at - 2].isOneOf(tok::greater, tok::greatergreater) ? std::nullopt : std::optional<StringRef>("");
    if (!qualifier->isStr("std")) return std::nullopt;
    if (tokens[at - 3].is(tok::coloncolon)) return name_of(tokens[at - 4]) ? "cuda::std::" : "std::";
    return owner.scope == "std::" ? "std::" : "cuda::std::";
}

} // namespace

std::unique_ptr<clang::PPCallbacks> watch_optional_macros(Unit &unit) { return std::make_unique<MacroWatcher>(unit); }

void enter_unasked_declarations(Unit &unit) {
    llvm::DenseSet<const IdentifierInfo *> seen;
    StringList names = {};
    for (Index at = unit.prelude_end; at < unit.tokens.size(); at++) {
        const Token &token = unit.tokens[at];
        const IdentifierInfo *name =
            token.is(tok::spaceship) ? unit.preprocessor->getIdentifierInfo("std") : name_of(token);
        // The groups' header opens that namespace, which does not make a kernel with tiles need the rest of it.
        if (name && unit.is_library[at] && name->isStr("cuda")) continue;
        if (name && seen.insert(name).second) LIST_ADD(unit.compilation->arena, names, name->getNameStart());
    }
    StringRef text = unasked_declarations(unit.compilation->arena, names);
    clang::SourceManager &sources = *unit.sources;
    auto file = sources.getFileManager().getVirtualFileRef(LIBRARY_FOLDER "kjit/host/unasked", off_t(text.size()), 0);
    sources.overrideFileContents(file, llvm::MemoryBuffer::getMemBuffer(text, file.getName()));
    SourceLocation includer = sources.getLocForEndOfFile(sources.getMainFileID());
    unit.preprocessor->EnterSourceFile(sources.createFileID(file, includer, clang::SrcMgr::C_System), nullptr, {});
}

// They are renamed rather than dropped, so that what else kjit builds on them still works.
void yield_to_users_declarations(Unit &unit) {
    ClashFinder finder(unit);
    llvm::DenseSet<ScopedName> lost;
    std::vector<const Declaration *> affected;
    for (const Declaration &each : unit.outline.declarations) {
        if (each.parent != NO_INDEX || each.begin < unit.prelude_end || !unit.is_library[each.begin]) continue;
        auto names = finder.lost_names(each);
        for (const IdentifierInfo *name : names) lost.insert({each.scope, name});
        if (!names.empty() || each.begin >= unit.unasked_begin || StringRef(each.scope).ends_with("std::"))
            affected.push_back(&each);
    }
    if (lost.empty()) return;
    auto renamed = [&](const IdentifierInfo *name) {
        return unit.preprocessor->getIdentifierInfo("__kjit_" + name->getName().str());
    };
    for (const Declaration *each : affected) {
        // A using-declaration has no name of its own to change.
        if (is_using_declaration(unit.tokens, *each) && lost.contains({each->scope, each->names.back()}))
            std::fill(&unit.tokens[each->begin], &unit.tokens[each->end - 1], unit.tokens[each->end - 1]);
        for (Index at = each->begin; at < each->end; at++) {
            const IdentifierInfo *name = name_of(unit.tokens[at]);
            std::optional<StringRef> scope = name ? scope_of(unit, at) : std::nullopt;
            if (!scope || !lost.contains({*scope, name})) continue;
            unit.tokens[at].setIdentifierInfo(renamed(name));
            Declaration &owner = unit.outline.declarations[unit.outline.owner(at)];
            if (owner.parent == NO_INDEX)
                std::replace(owner.names.begin(), owner.names.end(), name, name_of(unit.tokens[at]));
        }
    }
}

} // namespace front
