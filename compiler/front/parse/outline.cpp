#include "compiler/front/parse/outline.h"

namespace front {

bool is_mark(const Token &token, StringRef mark) {
    return token.is(tok::string_literal) && token.getLiteralData() &&
           StringRef(token.getLiteralData(), token.getLength()).trim('"') == mark;
}

Index Outline::closing_angle(ArrayRef<Token> tokens, Index token) const {
    int depth = 0;
    for (Index at = token; at < partners.size(); at = partners[at] + 1) {
        if (tokens[at].isOneOf(tok::semi, tok::r_brace, tok::r_paren, tok::r_square)) break;
        // Only a name has template arguments, so the `<` of `4 < n` opens nothing.
        bool opens = tokens[at].is(tok::less) && (at == token || tokens[at - 1].getIdentifierInfo());
        depth += opens - tokens[at].is(tok::greater) - 2 * tokens[at].is(tok::greatergreater);
        if (depth <= 0) return at;
    }
    return NO_INDEX;
}

std::vector<std::pair<Index, Index>> Outline::items(ArrayRef<Token> tokens, Index open, Index close) const {
    std::vector<std::pair<Index, Index>> found;
    Index begin = open + 1;
    for (Index at = begin; at < close; at = partners[at] + 1) {
        if (tokens[at].is(tok::comma)) {
            found.emplace_back(begin, at);
            begin = at + 1;
        } else if (tokens[at].is(tok::less) && name_of(tokens[at - 1])) {
            Index end = closing_angle(tokens, at);
            if (end <= close) at = end;
        }
    }
    if (begin < close) found.emplace_back(begin, close);
    return found;
}

class OutlineReader {
  public:
    OutlineReader(Outline &outline, ArrayRef<Token> tokens) : outline(outline), tokens(tokens) {}

    void match_brackets(Index begin);
    void read_scope(Index begin, Index end, Index parent, const std::string &scope);

  private:
    // What has been seen of one declaration.
    struct Progress {
        Declaration found;
        Index members = NO_INDEX; // the `{` of a class
        bool has_class_key = false, is_enum = false, is_in_value = false;
        bool has_auto = false, has_arrow = false;
    };

    Outline &outline;
    ArrayRef<Token> tokens;
    static constexpr unsigned DEEPEST_SCOPE = 256;
    unsigned depth = 0;

    template <class... Kinds> bool is(Index at, Kinds... kinds) const {
        return at < tokens.size() && (tokens[at].is(kinds) || ...);
    }
    Index after(Index at) const { return outline.partners[at] + 1; }
    Index after_angles(Index at) const;
    bool is_specifier_with_operand(Index at) const;
    Index open_namespace(Index at, Index end, std::string &scope) const;
    Index read_declaration(Index begin, Index end, Index parent, const std::string &scope);
    Index read_word(Progress &progress, Index at) const;
    Index read_name(Progress &progress, Index at) const;
    Index read_operator(Progress &progress, Index at) const;
    Index read_parenthesis(Progress &progress, Index at) const;
    bool read_braces(Progress &progress, Index at) const;
    bool starts_anew(const Progress &progress, Index at) const;
    bool has_spare_word(const Declaration &function) const;
    void read_marks(Declaration &declaration, Index end) const;
};

// A bracket that nothing closes is its own partner. A brace closes whatever is still open inside it.
void OutlineReader::match_brackets(Index begin) {
    std::vector<Index> open;
    for (Index at = begin; at < tokens.size(); at++) {
        outline.partners.push_back(at);
        if (is(at, tok::l_brace, tok::l_paren, tok::l_square)) open.push_back(at);
        if (!is(at, tok::r_brace, tok::r_paren, tok::r_square)) continue;
        auto opener = is(at, tok::r_brace) ? tok::l_brace : is(at, tok::r_paren) ? tok::l_paren : tok::l_square;
        while (opener == tok::l_brace && !open.empty() && !is(open.back(), opener)) open.pop_back();
        if (open.empty() || !is(open.back(), opener)) continue;
        outline.partners[open.back()] = at;
        open.pop_back();
    }
    // All that follows a brace that is never closed lies inside it.
    for (Index at : open)
        if (is(at, tok::l_brace)) outline.partners[at] = tokens.size() - 1;
}

Index OutlineReader::after_angles(Index at) const {
    Index close = outline.closing_angle(tokens, at);
    return (close == NO_INDEX ? at : close) + 1;
}

bool OutlineReader::is_specifier_with_operand(Index at) const {
    return is(at + 1, tok::l_paren) &&
           is(at, tok::kw___attribute, tok::kw_alignas, tok::kw_decltype, tok::kw_typeof, tok::kw_noexcept,
              tok::kw_throw, tok::kw_static_assert, tok::kw_explicit, tok::kw_asm, tok::kw_requires);
}

// Returns the `{` of a namespace or an extern "C" that starts here, or NO_INDEX.
Index OutlineReader::open_namespace(Index at, Index end, std::string &scope) const {
    if (is(at, tok::kw_extern) && is(at + 1, tok::string_literal) && is(at + 2, tok::l_brace)) return at + 2;
    at += is(at, tok::kw_inline);
    if (!is(at, tok::kw_namespace)) return NO_INDEX;
    for (at++; at < end && !is(at, tok::l_brace, tok::equal, tok::semi); at = after(at))
        if (name_of(tokens[at])) scope += name_of(tokens[at])->getName().str() + "::";
    return is(at, tok::l_brace) ? at : NO_INDEX;
}

void OutlineReader::read_scope(Index begin, Index end, Index parent, const std::string &scope) {
    // clang gives up long before this depth.
    if (depth == DEEPEST_SCOPE) return;
    depth++;
    for (Index at = begin; at < end;) {
        std::string inner = scope;
        Index brace = parent == NO_INDEX ? open_namespace(at, end, inner) : NO_INDEX;
        if (brace != NO_INDEX) {
            read_scope(brace + 1, outline.partners[brace], parent, inner);
            at = after(brace);
        } else if (is(at, tok::semi) || tokens[at].isAnnotation()) {
            at++;
        } else if (is(at, tok::kw_public, tok::kw_private, tok::kw_protected) && is(at + 1, tok::colon)) {
            at += 2;
        } else {
            at = read_declaration(at, end, parent, scope);
        }
    }
    depth--;
}

Index OutlineReader::read_name(Progress &progress, Index at) const {
    Declaration &found = progress.found;
    const IdentifierInfo *name = name_of(tokens[at]);
    Index next = is(at + 1, tok::less) ? after_angles(at + 1) : at + 1, follower = next;
    while (is(follower, tok::kw___attribute) && is(follower + 1, tok::l_paren)) follower = after(follower + 1);
    bool is_final = name_of(tokens[std::min<size_t>(follower, tokens.size() - 1)]) &&
                    name_of(tokens[std::min<size_t>(follower, tokens.size() - 1)])->isStr("final");
    bool is_declarator = is_final || is(follower, tok::l_paren, tok::equal, tok::semi, tok::comma, tok::l_square,
                                        tok::l_brace, tok::colon);
    // What was taken for the function may have been a macro, as in `ATTRIBUTE(x) int f()`.
    if (found.is_function() && found.body == NO_INDEX && is(follower, tok::l_paren)) {
        found.is_obscure = true;
        found.names.push_back(name);
    }
    if (!is_declarator || found.is_function()) return next;
    found.names.push_back(name);
    if (!is(follower, tok::l_paren) || is(follower + 1, tok::star, tok::amp)) return next;
    found.parameters = follower;
    const Declaration *parent = found.parent == NO_INDEX ? nullptr : &outline.declarations[found.parent];
    found.is_special = (at && is(at - 1, tok::tilde)) || (parent && llvm::is_contained(parent->names, name)) ||
                       (at > 1 && is(at - 1, tok::coloncolon) && name_of(tokens[at - 2]) == name);
    return after(follower);
}

Index OutlineReader::read_operator(Progress &progress, Index at) const {
    progress.found.is_operator = true;
    at = at + 1 < tokens.size() ? after(at + 1) : at + 1;
    while (at < tokens.size() && !is(at, tok::l_paren, tok::semi, tok::l_brace, tok::r_brace)) at++;
    if (!is(at, tok::l_paren)) return at;
    progress.found.parameters = at;
    return after(at);
}

// Such as `int (*name)(int)`, or `int (name)(int)`, which keeps a macro of that name away.
Index OutlineReader::read_parenthesis(Progress &progress, Index at) const {
    if (progress.found.is_function()) return after(at);
    for (Index inside = at + 1; inside < outline.partners[at]; inside++)
        if (name_of(tokens[inside])) progress.found.names.push_back(name_of(tokens[inside]));
    if (!is(after(at), tok::l_paren)) return after(at);
    if (name_of(tokens[at + 1])) progress.found.parameters = after(at);
    return after(after(at));
}

// Returns whether these braces are a function's body, which ends its declaration.
bool OutlineReader::read_braces(Progress &progress, Index at) const {
    Declaration &found = progress.found;
    if (progress.is_in_value) return false;
    if (found.is_function()) {
        bool initialises_member =
            found.body != NO_INDEX && is(at - 1, tok::identifier, tok::greater, tok::greatergreater);
        if (found.body == NO_INDEX) found.body = at;
        return !initialises_member && !is(after(at), tok::kw_catch);
    }
    if (progress.is_enum) {
        for (auto [first, last] : outline.items(tokens, at, outline.partners[at]))
            if (name_of(tokens[first])) found.names.push_back(name_of(tokens[first]));
    } else if (progress.has_class_key && progress.members == NO_INDEX) {
        progress.members = at;
    }
    return false;
}

// Reads whatever starts at a token other than a brace or a semicolon, and returns its end.
Index OutlineReader::read_word(Progress &progress, Index at) const {
    Declaration &found = progress.found;
    if (is(at, tok::kw_requires) && is(at + 1, tok::kw_requires)) {
        at = is(at + 2, tok::l_paren) ? after(at + 2) : at + 2;
        return is(at, tok::l_brace) ? after(at) : at;
    }
    if (is_specifier_with_operand(at)) {
        found.is_evaluated |= is(at, tok::kw_decltype) && is(at + 2, tok::kw_auto);
        return after(at + 1);
    }
    if (progress.is_in_value) {
        if (is(at, tok::comma)) progress.is_in_value = false;
        return name_of(tokens[at]) && is(at + 1, tok::less) ? after_angles(at + 1) : after(at);
    }
    switch (tokens[at].getKind()) {
    case tok::identifier: return read_name(progress, at);
    case tok::kw_operator: return read_operator(progress, at);
    case tok::l_paren: return read_parenthesis(progress, at);
    case tok::equal: progress.is_in_value = true; break;
    case tok::kw_enum: progress.is_enum = true; break;
    case tok::kw_struct:
    case tok::kw_class:
    case tok::kw_union: progress.has_class_key = true; break;
    case tok::kw_try:
        if (found.body == NO_INDEX) found.body = at;
        break;
    case tok::kw_virtual: found.is_virtual = true; break;
    case tok::kw_constexpr:
    case tok::kw_consteval: found.is_evaluated = true; break;
    case tok::kw_auto: progress.has_auto = true; break;
    case tok::arrow: progress.has_arrow = !is(at + 1, tok::kw_auto); break;
    case tok::colon:
        if (found.is_function() && found.body == NO_INDEX) found.body = at;
        // What follows is a base, a width or an enum's type, none of which is declared here.
        while (!found.is_function() && at + 1 < tokens.size() && !is(at + 1, tok::l_brace, tok::semi, tok::r_brace))
            at = outline.partners[at + 1];
        break;
    default: break;
    }
    return after(at);
}

// A macro that a skipped header would have defined may stand alone, with no semicolon.
bool OutlineReader::starts_anew(const Progress &progress, Index at) const {
    return at > progress.found.head && !progress.is_in_value && is(at - 1, tok::r_paren, tok::identifier) &&
           is(at, tok::kw_template, tok::kw_namespace);
}

// The second spelling of each is that of text which the preprocessor skipped.
void OutlineReader::read_marks(Declaration &declaration, Index end) const {
    for (Index at = declaration.begin; at < end; at++) {
        const IdentifierInfo *name = name_of(tokens[at]);
        declaration.is_kernel |= is_mark(tokens[at], "kjit.global") || (name && name->isStr("__global__"));
        declaration.is_device |= is_mark(tokens[at], "kjit.device") || (name && name->isStr("__device__"));
    }
}

// Before its name a function has one type, or none if it is special. A further word can only be a macro.
bool OutlineReader::has_spare_word(const Declaration &function) const {
    unsigned words = 0, expected = function.is_special ? 1 : 2;
    bool has_builtin_type = false;
    for (Index at = function.head; at < function.parameters; at = after(at)) {
        if (is(at, tok::kw_operator)) {
            bool converts = tokens[at + 1].getIdentifierInfo() && !is(at + 1, tok::kw_new, tok::kw_delete);
            words += !is(at - 1, tok::coloncolon);
            expected -= converts;
            break;
        }
        has_builtin_type |= is(at, tok::kw_void, tok::kw_bool, tok::kw_char, tok::kw_short, tok::kw_int, tok::kw_long,
                               tok::kw_signed, tok::kw_unsigned, tok::kw_float, tok::kw_double, tok::kw_auto);
        if (!name_of(tokens[at])) continue;
        words +=
            !(at && is(at - 1, tok::coloncolon)) && !(at > 1 && is(at - 1, tok::tilde) && is(at - 2, tok::coloncolon));
        if (is(at + 1, tok::less)) at = after_angles(at + 1) - 1;
    }
    return words + has_builtin_type > expected;
}

Index OutlineReader::read_declaration(Index begin, Index end, Index parent, const std::string &scope) {
    Progress progress;
    Declaration &found = progress.found;
    found.begin = begin;
    found.parent = parent;
    found.scope = scope;
    Index at = begin;
    while (is(at, tok::kw_template) && is(at + 1, tok::less)) at = after_angles(at + 1);
    found.head = at;
    for (bool is_whole = false; at < end && !is_whole && !starts_anew(progress, at);) {
        is_whole = is(at, tok::semi) || (is(at, tok::l_brace) && read_braces(progress, at));
        at = is(at, tok::semi, tok::l_brace) ? after(at) : read_word(progress, at);
    }
    found.end = std::min(at, end);
    found.is_evaluated |= progress.has_auto && !progress.has_arrow;
    found.is_class = progress.members != NO_INDEX;
    if (found.is_class) found.parameters = found.body = NO_INDEX;
    found.is_obscure |= found.is_function() && has_spare_word(found);
    read_marks(found, std::min({found.end, found.body, progress.members}));

    Index index = outline.declarations.size();
    std::fill(outline.owners.begin() + found.begin, outline.owners.begin() + found.end, index);
    outline.declarations.push_back(found);
    if (found.is_class) read_scope(progress.members + 1, outline.partners[progress.members], index, scope);
    outline.declarations[index].members_end = outline.declarations.size();
    return found.end;
}

void Outline::extend(ArrayRef<Token> tokens) {
    Index begin = owners.size();
    owners.resize(tokens.size(), NO_INDEX);
    OutlineReader reader(*this, tokens);
    reader.match_brackets(begin);
    reader.read_scope(begin, tokens.size(), NO_INDEX, "");
}

} // namespace front
