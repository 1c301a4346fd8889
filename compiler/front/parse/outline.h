// The declarations of a source, as its brackets and semicolons show them. It needs no name to be known, so it holds for
// code that does not compile, where clang's own idea of where a declaration ends is a guess.
#ifndef COMPILER_FRONT_PARSE_OUTLINE_H
#define COMPILER_FRONT_PARSE_OUTLINE_H

#include "compiler/front/clang.h"

namespace front {

// Places are indices of tokens, and a range stops before its end.
using Index = unsigned;
constexpr Index NO_INDEX = ~0u;

// One in a namespace or a class. What is declared inside a function is a part of that function.
struct Declaration {
    Index begin = 0, end = 0;
    Index head = 0;                            // after any `template <...>`
    Index parameters = NO_INDEX;               // the `(` of a function
    Index body = NO_INDEX;                     // the `{` of a function, or the `:` of a constructor's initialisers
    Index parent = NO_INDEX;                   // the declaration of its class
    Index members_end = 0;                     // its members follow it in the outline, up to here
    std::string scope;                         // its namespaces, such as "a::b::"
    std::vector<const IdentifierInfo *> names; // that it may declare
    bool is_class = false, is_operator = false, is_virtual = false;
    bool is_special = false; // a constructor or a destructor
    bool is_kernel = false, is_device = false;
    bool is_obscure = false;   // its head may hold an unknown macro, and so any qualifier
    bool is_evaluated = false; // constexpr, or with a deduced result, so its body bears on other declarations

    bool is_function() const { return parameters != NO_INDEX; }
    bool is_template() const { return head != begin; }
    bool is_specialisation() const { return head == begin + 3; }
    bool may_be_for_device() const { return is_device || is_evaluated || is_obscure || is_specialisation(); }
    bool is_in_body(Index token) const { return body != NO_INDEX && token >= body; }
};

class Outline {
  public:
    std::vector<Declaration> declarations; // each class before its members

    // Reads the tokens that have been added since the last call.
    void extend(ArrayRef<Token> tokens);
    // The innermost declaration that holds the token, or NO_INDEX.
    Index owner(Index token) const { return token < owners.size() ? owners[token] : NO_INDEX; }
    // The bracket that closes the one at `token`. Any other token is its own partner.
    Index partner(Index token) const { return partners[token]; }
    // The `>` that closes the `<` at `token`, or NO_INDEX.
    Index closing_angle(ArrayRef<Token> tokens, Index token) const;
    // The parts of the list between two brackets, as ranges.
    std::vector<std::pair<Index, Index>> items(ArrayRef<Token> tokens, Index open, Index close) const;

  private:
    friend class OutlineReader;
    std::vector<Index> owners, partners;
};

// Whether the token is the text of a mark, as in annotate("kjit.device").
bool is_mark(const Token &token, StringRef mark);
inline const IdentifierInfo *name_of(const Token &token) {
    return token.is(tok::identifier) ? token.getIdentifierInfo() : nullptr;
}

} // namespace front

#endif
