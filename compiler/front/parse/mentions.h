// What clang made of each name in a source that had errors.
#ifndef COMPILER_FRONT_PARSE_MENTIONS_H
#define COMPILER_FRONT_PARSE_MENTIONS_H

#include "compiler/front/parse/unit.h"

namespace front {

// What a name was found to be. A declaration in a namespace cannot have been meant by the last kind.
enum class Meaning : char { UNKNOWN, FUNCTION, LOCAL_OR_MEMBER };

struct Call {
    const FunctionDecl *callee;
    int arguments; // negative where it is only named
    SourceLocation location;
    const FunctionDecl *instance; // of a template, if the call is in one
    bool is_unevaluated = false;  // as in sizeof, where device code may name a host function
    bool is_exact = false;        // no other overload could be a better match
};

struct Mentions {
    std::vector<std::pair<SourceLocation, const IdentifierInfo *>> meanings[3]; // by Meaning
    std::vector<Call> calls;
    std::vector<const clang::NamedDecl *> declarations; // of the source's own, apart from templates' instances
};

Mentions find_mentions(const Unit &unit);

} // namespace front

#endif
