// A skipped header might have defined a macro that a later conditional tests, and the kernel would then change with no
// error at all. So what such a conditional holds is in doubt, in every branch: its code, and its macros where they are
// used. faults.cpp works out whether any of that bears on a kernel.
#include "compiler/front/parse/unit.h"

namespace front {
namespace {

// The tokens of a stretch of a file, as they are written.
std::vector<Token> raw_tokens(Unit &unit, SourceLocation begin, SourceLocation end) {
    clang::SourceManager &sources = *unit.sources;
    auto [file, offset] = sources.getDecomposedExpansionLoc(begin);
    StringRef text = sources.getBufferData(file);
    clang::Lexer lexer(sources.getLocForStartOfFile(file), unit.preprocessor->getLangOpts(), text.begin(),
                       text.begin() + offset, text.end());
    std::vector<Token> tokens;
    Token token;
    for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
        // With no end, it reads one line.
        if (end.isValid() ? !(token.getLocation() < end) : !tokens.empty() && token.isAtStartOfLine()) break;
        if (token.is(tok::raw_identifier)) unit.preprocessor->LookUpIdentifierInfo(token);
        tokens.push_back(token);
    }
    return tokens;
}

StringRef word_of(ArrayRef<Token> line, size_t index) {
    return index < line.size() && line[index].getIdentifierInfo() ? line[index].getIdentifierInfo()->getName() : "";
}

class ConditionalWatcher : public clang::PPCallbacks {
    // A conditional that is open. From its first doubtful test on, it has a message.
    struct Conditional {
        Index message = NO_INDEX, first_token = 0;
        SourceLocation start;
    };

    Unit &unit;
    std::vector<Conditional> open;
    llvm::DenseMap<const IdentifierInfo *, Index> doubtful_macros; // to the message that says why
    llvm::DenseMap<const IdentifierInfo *, SourceLocation> guards; // which are defaults after all, if they are expanded
    llvm::DenseSet<const clang::FileEntry *> unseen_files;

    const SkippedHeader *possible_definer(StringRef macro) const {
        for (const SkippedHeader &header : unit.skipped_headers)
            if (header_may_define(header.known, macro.str().c_str())) return &header;
        return nullptr;
    }

    Index new_message(SourceLocation location, StringRef macro, const SkippedHeader &header) {
        std::string name = header.is_angled ? "<" + header.name + ">" : '"' + header.name + '"';
        std::string text = "'" + macro.str() + "' is not defined, but ";
        if (header.known)
            text += name + " might have defined it under nvcc; define the macro, or pass --allow-missing-includes";
        else
            text += "the missing header " + name +
                    " might have defined it; give its folder with -I, define the macro, or pass "
                    "--allow-missing-includes";
        unit.messages.push_back({location, text});
        return unit.messages.size() - 1;
    }

    // Returns the message for the first name in a test whose value is in doubt, or NO_INDEX.
    Index doubt_in(ArrayRef<Token> test, SourceLocation where, const clang::MacroInfo *within,
                   llvm::SmallPtrSetImpl<const IdentifierInfo *> &seen) {
        for (size_t i = 0; i < test.size(); i++) {
            // Nobody can tell which name that makes.
            const SkippedHeader *unknown = test[i].is(tok::hashhash) ? possible_definer("a name made by ##") : nullptr;
            if (unknown) return new_message(where, "a name made by ##", *unknown);
            const IdentifierInfo *name = name_of(test[i]);
            if (!name || name->isStr("defined") || (within && llvm::is_contained(within->params(), name))) continue;
            SourceLocation location = where.isValid() ? where : test[i].getLocation();
            auto doubtful = doubtful_macros.find(name);
            if (doubtful != doubtful_macros.end()) return doubtful->second;
            const clang::MacroInfo *macro = unit.preprocessor->getMacroInfo(name);
            if (!macro) {
                const SkippedHeader *header = possible_definer(name->getName());
                if (header) return new_message(location, name->getName(), *header);
            } else if (macro->isBuiltinMacro() || name->isStr("KJIT_HAS")) {
                // What follows is a feature or a file.
                bool has_operand = i + 1 < test.size() && test[i + 1].is(tok::l_paren);
                while (has_operand && i < test.size() && test[i].isNot(tok::r_paren)) i++;
            } else if (!is_tested_only(test, i) && seen.insert(name).second) {
                Index message = doubt_in(macro->tokens(), location, macro, seen);
                if (message != NO_INDEX) return message;
            }
        }
        return NO_INDEX;
    }

    // As in `defined(X)` and `#ifdef X`, where its value does not matter.
    static bool is_tested_only(ArrayRef<Token> test, size_t index) {
        if (index && test[index - 1].is(tok::l_paren)) index--;
        return index && (word_of(test, index - 1) == "defined" || word_of(test, index - 1).ends_with("def"));
    }

    bool starts_header(SourceLocation directive) const {
        clang::FileID file = unit.sources->getFileID(directive);
        return file != unit.sources->getMainFileID() &&
               raw_tokens(unit, unit.sources->getLocForStartOfFile(file), directive).size() == 1;
    }

    // `#ifndef X`, then `#define X`. A value makes it a default that a header might have overridden, unless it is a 1
    // at the top of a header.
    bool is_guard(ArrayRef<Token> line) const {
        if (word_of(line, 0) != "ifndef" || line.size() < 2) return false;
        auto hash =
            clang::Lexer::findNextToken(line.back().getLocation(), *unit.sources, unit.preprocessor->getLangOpts());
        if (!hash || hash->isNot(tok::hash)) return false;
        std::vector<Token> next = raw_tokens(unit, hash->getLocation(), {});
        if (word_of(next, 1) != "define" || word_of(next, 2) != word_of(line, 1)) return false;
        return next.size() == 3 ||
               (unit.preprocessor->getSpelling(next[3]) == "1" && starts_header(line[0].getLocation()));
    }

    // `directive` is the word after the #.
    void test(SourceLocation directive) {
        if (open.back().message != NO_INDEX || is_in_library(unit, directive)) return;
        std::vector<Token> line = raw_tokens(unit, directive, {});
        if (is_guard(line)) {
            if (!unit.preprocessor->getMacroInfo(name_of(line[1])) && possible_definer(word_of(line, 1)))
                guards[name_of(line[1])] = line[1].getLocation();
            return;
        }
        llvm::SmallPtrSet<const IdentifierInfo *, 8> seen;
        // The directive's own name is no macro.
        line[0].setKind(tok::kw_if);
        open.back() = {doubt_in(line, {}, nullptr, seen), Index(unit.tokens.size()), directive};
    }

    void begin(SourceLocation directive) {
        open.emplace_back();
        test(directive);
    }

    void read_unseen_include(Doubt &doubt, ArrayRef<Token> line) {
        clang::SourceManager &sources = *unit.sources;
        auto range = clang::CharSourceRange::getTokenRange(line[2].getLocation(), line.back().getLocation());
        StringRef written = clang::Lexer::getSourceText(range, sources, unit.preprocessor->getLangOpts());
        StringRef name = written.trim("<>\"");
        bool is_angled = written.starts_with("<");
        auto file = unit.preprocessor->LookupFile(line[2].getLocation(), name, is_angled, nullptr, nullptr, nullptr,
                                                  nullptr, nullptr, nullptr, nullptr, nullptr);
        if (!file || file->getName().starts_with(LIBRARY_FOLDER)) {
            if (!file || known_header(name.str().c_str())) note_skipped_header(unit, name, is_angled);
            return;
        }
        // What it would have declared is in doubt too. One that has been included is in doubt already, if at all.
        if (unit.preprocessor->alreadyIncluded(*file) || !unseen_files.insert(&file->getFileEntry()).second) return;
        clang::FileID text = sources.createFileID(*file, line[2].getLocation(), clang::SrcMgr::C_User);
        read_branches(doubt, raw_tokens(unit, sources.getLocForStartOfFile(text), sources.getLocForEndOfFile(text)));
    }

    void read_directive(Doubt &doubt, ArrayRef<Token> line) {
        StringRef word = word_of(line, 1);
        if ((word == "define" || word == "undef") && line.size() > 2 && name_of(line[2])) {
            doubt.macros.push_back(name_of(line[2]));
            doubtful_macros.try_emplace(name_of(line[2]), doubt.message);
        } else if (word == "include" && line.size() > 2) {
            read_unseen_include(doubt, line);
        } else if (word == "pragma" && (word_of(line, 2) == "pack" || word_of(line, 2) == "pop_macro")) {
            unit.messages[doubt.message].is_final = true;
        }
    }

    // A program's own macros may hide what is declared. They are expanded roughly: a parameter stays as it is, and the
    // arguments follow.
    void add_code(Doubt &doubt, ArrayRef<Token> code, llvm::SmallPtrSetImpl<const clang::MacroInfo *> &expanded) {
        for (auto [index, token] : llvm::enumerate(code)) {
            const clang::MacroInfo *macro = name_of(token) ? unit.preprocessor->getMacroInfo(name_of(token)) : nullptr;
            bool is_pragma = word_of(code, index) == "_Pragma" && index + 2 < code.size();
            if (is_pragma && StringRef(unit.preprocessor->getSpelling(code[index + 2])).starts_with("\"pack"))
                unit.messages[doubt.message].is_final = true;
            if (!macro || macro->isBuiltinMacro() || is_in_library(unit, macro->getDefinitionLoc()) ||
                !expanded.insert(macro).second)
                doubt.branches.push_back(token);
            else
                add_code(doubt, macro->tokens(), expanded);
        }
    }

    void read_branches(Doubt &doubt, ArrayRef<Token> text) {
        for (size_t first = 0, end; first < text.size(); first = end) {
            for (end = first + 1; end < text.size() && !text[end].isAtStartOfLine();) end++;
            ArrayRef<Token> line = text.slice(first, end - first);
            llvm::SmallPtrSet<const clang::MacroInfo *, 8> expanded;
            if (line[0].is(tok::hash))
                read_directive(doubt, line);
            else
                add_code(doubt, line, expanded);
        }
    }

    void define(const Token &name) {
        for (const Conditional &conditional : open)
            if (conditional.message != NO_INDEX && !is_in_library(unit, name.getLocation()))
                doubtful_macros.try_emplace(name.getIdentifierInfo(), conditional.message);
    }

  public:
    explicit ConditionalWatcher(Unit &unit) : unit(unit) {}

    void If(SourceLocation directive, clang::SourceRange, ConditionValueKind) override { begin(directive); }
    void Ifdef(SourceLocation directive, const Token &, const clang::MacroDefinition &) override { begin(directive); }
    void Ifndef(SourceLocation directive, const Token &, const clang::MacroDefinition &) override { begin(directive); }

    void Elif(SourceLocation directive, clang::SourceRange, ConditionValueKind value, SourceLocation) override {
        if (value != CVK_NotEvaluated && !open.empty()) test(directive);
    }
    using PPCallbacks::Elifdef;
    using PPCallbacks::Elifndef;
    void Elifdef(SourceLocation directive, const Token &, const clang::MacroDefinition &) override {
        if (!open.empty()) test(directive);
    }
    void Elifndef(SourceLocation directive, const Token &, const clang::MacroDefinition &) override {
        if (!open.empty()) test(directive);
    }

    void Endif(SourceLocation directive, SourceLocation) override {
        if (open.empty()) return;
        Conditional conditional = open.back();
        open.pop_back();
        if (conditional.message == NO_INDEX) return;
        Doubt doubt = {conditional.message, conditional.first_token, Index(unit.tokens.size())};
        std::vector<Token> text = raw_tokens(unit, conditional.start, directive);
        read_branches(doubt, ArrayRef(text).drop_front(raw_tokens(unit, conditional.start, {}).size()));
        unit.doubts.push_back(std::move(doubt));
    }

    void MacroDefined(const Token &name, const clang::MacroDirective *) override { define(name); }
    void MacroUndefined(const Token &name, const clang::MacroDefinition &, const clang::MacroDirective *) override {
        define(name);
    }

    void MacroExpands(const Token &name, const clang::MacroDefinition &, clang::SourceRange,
                      const clang::MacroArgs *) override {
        if (unit.preprocessor->isParsingIfOrElifDirective()) return;
        if (SourceLocation guard = guards.lookup(name.getIdentifierInfo()); guard.isValid()) {
            StringRef word = name.getIdentifierInfo()->getName();
            doubtful_macros.try_emplace(name.getIdentifierInfo(), new_message(guard, word, *possible_definer(word)));
            guards.erase(name.getIdentifierInfo());
        }
        auto doubtful = doubtful_macros.find(name.getIdentifierInfo());
        if (doubtful == doubtful_macros.end()) return;
        Index next = unit.tokens.size();
        unit.doubts.push_back({doubtful->second, next, next + 1});
    }
};

} // namespace

// `struct S { ... } PACKED;` compiles without the macro, and declares a variable. `PACK_PUSH` alone spoils only the
// declaration after it. Either would silently change a layout.
void doubt_layout_macros(Unit &unit) {
    auto unknown = llvm::find_if(unit.skipped_headers, [](const SkippedHeader &header) { return !header.known; });
    if (unknown == unit.skipped_headers.end() || unit.request().allows_missing_includes) return;
    for (const Declaration &each : unit.outline.declarations) {
        if (unit.is_library[each.begin] || each.end - each.begin < 3 || unit.tokens[each.begin].is(tok::kw_typedef))
            continue;
        bool is_suffix = each.is_class && unit.tokens[each.end - 3].is(tok::r_brace);
        Index at = is_suffix ? each.end - 2 : each.begin;
        StringRef word = word_of(unit.tokens, at);
        if (word.upper() != word || !(word.contains("PACK") || (is_suffix && word.contains("ALIGN")))) continue;
        if (!is_suffix && !unit.tokens[at + 1].isOneOf(tok::kw_struct, tok::kw_class, tok::kw_typedef, tok::l_paren))
            continue;
        unit.doubts.push_back({Index(unit.messages.size()), at, is_suffix ? at + 1 : Index(unit.tokens.size())});
        unit.messages.push_back(
            {unit.tokens[at].getLocation(),
             "'" + word.str() + "' may be a macro of the missing header '" + unknown->name +
                 "' that changes a layout; give its folder with -I, or pass --allow-missing-includes"});
    }
}

void note_skipped_header(Unit &unit, StringRef name, bool is_angled) {
    SkippedHeader header = {name.str(), is_angled, known_header(name.str().c_str())};
    auto add = [&](const KnownHeader *known) {
        auto is_same = [&](const SkippedHeader &other) { return known ? other.known == known : other.name == name; };
        if (llvm::any_of(unit.skipped_headers, is_same)) return false;
        unit.skipped_headers.push_back({header.name, is_angled, known});
        return true;
    };
    auto visit = [](void *adder, const KnownHeader *known) { return (*static_cast<decltype(add) *>(adder))(known); };
    if (header.known)
        each_included_header(header.known, visit, &add);
    else
        add(nullptr);
}

std::unique_ptr<clang::PPCallbacks> watch_conditionals(Unit &unit) {
    return std::make_unique<ConditionalWatcher>(unit);
}

} // namespace front
