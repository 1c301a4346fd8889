// Parsing what large tiles need would add half to the front end's time, so the tokens are searched for a reason to.
#include "compiler/front/parse/unit.h"

namespace front {
namespace {

template <class... Kinds> bool is(const Unit &unit, Index at, Kinds... kinds) {
    return at < unit.tokens.size() && (unit.tokens[at].is(kinds) || ...);
}

bool is_small_number(const Unit &unit, Index at) {
    if (!is(unit, at, tok::numeric_constant)) return false;
    unsigned size = 0;
    return !StringRef(unit.preprocessor->getSpelling(unit.tokens[at])).getAsInteger(0, size) && size <= 32;
}

// Whether the name there may be that of a parameter, an enumerator or a variable that is being declared.
bool may_be_declared(const Unit &unit, Index at) {
    const Token &before = unit.tokens[at - 1];
    bool follows_type = (!before.isAnnotation() && before.getIdentifierInfo()) ||
                        before.isOneOf(tok::r_paren, tok::greater, tok::amp, tok::ellipsis);
    bool is_listed = before.isOneOf(tok::comma, tok::l_brace) && is(unit, at + 1, tok::comma, tok::r_brace);
    return follows_type || is_listed || is(unit, at + 1, tok::equal, tok::l_paren, tok::l_brace);
}

// Whether each declaration of the name ends as `constexpr int WARP = 32;` does.
bool is_small_constant(const Unit &unit, const IdentifierInfo *name) {
    bool is_declared = false;
    for (Index at = 1; at < unit.tokens.size(); at++) {
        if (name_of(unit.tokens[at]) != name || !may_be_declared(unit, at)) continue;
        if (!is(unit, at + 1, tok::equal) || !is_small_number(unit, at + 2) || !is(unit, at + 3, tok::semi))
            return false;
        is_declared = true;
    }
    return is_declared;
}

} // namespace

bool may_have_large_tiles(const Unit &unit) {
    const IdentifierInfo *partition = unit.preprocessor->getIdentifierInfo("tiled_partition");
    const IdentifierInfo *tile = unit.preprocessor->getIdentifierInfo("thread_block_tile");
    llvm::DenseSet<const IdentifierInfo *> constants;
    for (Index at = 0; at < unit.tokens.size(); at++) {
        const IdentifierInfo *name = name_of(unit.tokens[at]);
        bool takes_size = name == tile || (name == partition && is(unit, at + 1, tok::less));
        if (!takes_size || unit.is_library[at]) continue;
        if (!is(unit, at + 1, tok::less) || !is(unit, at + 3, tok::greater, tok::comma)) return true;
        if (const IdentifierInfo *constant = name_of(unit.tokens[at + 2]))
            constants.insert(constant);
        else if (!is_small_number(unit, at + 2))
            return true;
    }
    return !llvm::all_of(constants, [&](const IdentifierInfo *name) { return is_small_constant(unit, name); });
}

} // namespace front
