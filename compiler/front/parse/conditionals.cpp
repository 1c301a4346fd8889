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

    // `#ifndef X`, then `#define X`. A value makes it a default that a header might have overridden, unless it is a 1
    // at the top of a header.
    bool is_guard(ArrayRef<Token> line) const {
        if (word_of(line, 0) != "ifndef" || line.size() < 2) return false;
        clang::SourceManager &sources = *unit.sources;
        auto hash = clang::Lexer::findNextToken(line.back().getLocation(), sources, unit.preprocessor->getLangOpts());
        if (!hash || hash->isNot(tok::hash)) return false;
        std::vector<Token> next = raw_tokens(unit, hash->getLocation(), {});
        if (word_of(next, 1) != "define" || word_of(next, 2) != word_of(line, 1)) return false;
        if (next.size() == 3) return true;
        clang::FileID file = sources.getFileID(hash->getLocation());
        return file != sources.getMainFileID() && unit.preprocessor->getSpelling(next[3]) == "1" &&
               raw_tokens(unit, sources.getLocForStartOfFile(file), line[0].getLocation()).size() == 1;
    }

    // `directive` is the word after the #.
    void test(SourceLocation directive) {
        if (unit.skipped_headers.empty() || open.back().message != NO_INDEX || is_in_library(unit, directive)) return;
        std::vector<Token> line = raw_tokens(unit, directive, {});
        if (is_guard(line)) return;
        llvm::SmallPtrSet<const IdentifierInfo *, 8> seen;
        // The directive's own name is no macro.
        line[0].setKind(tok::kw_if);
        open.back() = {doubt_in(line, {}, nullptr, seen), Index(unit.tokens.size()), directive};
    }

    void begin(SourceLocation directive) {
        open.emplace_back();
        test(directive);
    }

    void read_directive(Doubt &doubt, ArrayRef<Token> line) {
        StringRef word = word_of(line, 1);
        if ((word == "define" || word == "undef") && line.size() > 2 && name_of(line[2])) {
            doubt.macros.push_back(name_of(line[2]));
            doubtful_macros.try_emplace(name_of(line[2]), doubt.message);
        } else if (word == "include" && line.size() > 2) {
            auto range = clang::CharSourceRange::getTokenRange(line[2].getLocation(), line.back().getLocation());
            StringRef name = clang::Lexer::getSourceText(range, *unit.sources, unit.preprocessor->getLangOpts());
            note_skipped_header(unit, name.trim("<>\""), name.starts_with("<"));
        } else if (word == "pragma" && word_of(line, 2) == "pack") {
            unit.messages[doubt.message].is_final = true;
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
        for (size_t first = 0, end; first < text.size(); first = end) {
            for (end = first + 1; end < text.size() && !text[end].isAtStartOfLine();) end++;
            ArrayRef<Token> line(&text[first], end - first);
            if (line[0].is(tok::hash))
                read_directive(doubt, line);
            else if (first)
                llvm::append_range(doubt.branches, line);
        }
        unit.doubts.push_back(std::move(doubt));
    }

    void MacroDefined(const Token &name, const clang::MacroDirective *) override { define(name); }
    void MacroUndefined(const Token &name, const clang::MacroDefinition &, const clang::MacroDirective *) override {
        define(name);
    }

    void MacroExpands(const Token &name, const clang::MacroDefinition &, clang::SourceRange,
                      const clang::MacroArgs *) override {
        auto doubtful = doubtful_macros.find(name.getIdentifierInfo());
        if (doubtful == doubtful_macros.end() || unit.preprocessor->isParsingIfOrElifDirective()) return;
        Index next = unit.tokens.size();
        unit.doubts.push_back({doubtful->second, next, next + 1});
    }
};

} // namespace

void note_skipped_header(Unit &unit, StringRef name, bool is_angled) {
    if (llvm::none_of(unit.skipped_headers, [&](const SkippedHeader &header) { return header.name == name; }))
        unit.skipped_headers.push_back({name.str(), is_angled, known_header(name.str().c_str())});
}

std::unique_ptr<clang::PPCallbacks> watch_conditionals(Unit &unit) {
    return std::make_unique<ConditionalWatcher>(unit);
}

} // namespace front
