// Which declarations cannot be trusted, in a source whose host code does not compile.
//
// After an error clang reads on as best it can, and says nothing more about whatever uses the faulty declaration. That
// one might also have been the better overload, a specialisation, or the name that hides another. So each name that it
// may have declared is in doubt, and a declaration that mentions such a name is faulty in its turn, unless the mention
// provably means something else.
#ifndef COMPILER_FRONT_PARSE_FAULTS_H
#define COMPILER_FRONT_PARSE_FAULTS_H

#include "compiler/front/parse/mentions.h"

#include <deque>

namespace front {

struct Fault {
    std::vector<Index> messages;
    // The faults that it has from others, each with where it mentions them.
    std::vector<std::pair<const Fault *, SourceLocation>> causes;
    std::string name;
    bool has_spread = false; // its names are in doubt; otherwise only a function's body is at fault

    bool exists() const { return !messages.empty() || !causes.empty(); }
};

// `fault` may be NULL.
void add_cause(Fault *fault, const Fault *cause, SourceLocation location);

class Faults {
  public:
    explicit Faults(Unit &unit);

    // Each returns NULL for what is sound.
    const Fault *of(const clang::Decl *declaration) const;
    const Fault *of_outlined(Index declaration) const;
    const Fault *of_probe(size_t index) const;
    // The outline's declaration that holds this place.
    Index declaration_at(SourceLocation location) const;
    std::string first_error(const Fault &fault) const;
    // Reports its errors, after those that caused them, and stops.
    [[noreturn]] void refuse(const Fault &fault, SourceLocation reached_at = {}, StringRef preface = "") const;
    // Reports the warnings about code that compiles, and counts the code that does not.
    void report_warnings() const;
    // The kernels in the branches of a conditional that is in doubt.
    const std::vector<const Fault *> &doubtful_kernels() const { return unseen_kernels; }

  private:
    // A name in doubt, and the declaration behind it if that is a function's.
    struct Suspect {
        const IdentifierInfo *name;
        const Fault *fault;
        const Declaration *function;
        StringRef scope{}; // outside which it cannot be seen unasked
    };

    Unit &unit;
    const std::vector<Declaration> &declarations;
    std::vector<Fault> faults; // by declaration
    std::deque<Fault> other_faults;
    std::map<const FunctionDecl *, Fault> of_instances;
    std::vector<const Fault *> unseen_kernels;
    std::vector<Suspect> suspects;
    llvm::StringSet<> opened_namespaces; // whose names may be seen from elsewhere
    Mentions mentions;
    std::vector<Meaning> meanings; // by token
    llvm::DenseMap<SourceLocation, Index> token_indices;
    llvm::DenseMap<const IdentifierInfo *, std::vector<Index>> tokens_by_name;
    std::vector<std::vector<const IdentifierInfo *>> declared_names; // by declaration, as clang has them

    Index token_at(SourceLocation location) const;
    void index_tokens();
    Fault *blame(Index token);
    void spread(Index declaration);
    void add_error(Index message);
    void add_doubt(const Doubt &doubt);
    void add_unseen_declarations(const Doubt &doubt, const Fault &fault);
    bool is_class_name(const IdentifierInfo *name) const;
    void suspect_members(StringRef space, const Fault &fault);
    void add_silent_failures();
    void follow_suspects();
    void follow(const Suspect &suspect);
    bool is_visible(const Suspect &suspect, Index token) const;
    bool is_asked_about(const Suspect &suspect, Index token) const;
    void suspect_enumerations(const Declaration &operation, const Fault &fault);
    void follow_calls(const Suspect &suspect);
    bool is_of_other_class(const Declaration &rival, const FunctionDecl *callee) const;
    bool might_have_won(const Declaration &rival, const Call &call) const;
    void report_chain(const Fault &fault, SourceLocation fallback, StringRef preface,
                      llvm::SmallPtrSetImpl<const Fault *> &seen) const;
};

} // namespace front

#endif
