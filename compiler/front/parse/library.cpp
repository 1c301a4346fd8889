// Parsing all of kjit's own declarations would take ten times as long as the rest of a compile. C++ finds a declaration
// only by its name, so those whose names are nowhere in the preprocessed source, or in what that needs, are left out.
#include "compiler/front/parse/unit.h"

namespace front {
namespace {

// What the language itself may look up: anywhere, for a list whose type is deduced, for a structured binding, and for
// <=>.
const char *const implied_names[] = {"begin", "end"};
const char *const list_names[] = {"initializer_list"};
const char *const binding_names[] = {"get", "tuple_size", "tuple_element"};
const char *const ordering_names[] = {"strong_ordering", "weak_ordering", "partial_ordering"};
// What tiled_partition gives when it has no template argument.
const char *const dynamic_tile_names[] = {"thread_group"};
// What is of no use to a source that does not name it.
const char *const rare_parameters[] = {"coalesced_group", "thread_group", "block_tile_memory"};

class NeedFinder {
    Unit &unit;
    const std::vector<Declaration> &declarations;
    LibraryNeeds needs;
    llvm::DenseSet<const IdentifierInfo *> mentioned, generated, classes;
    std::vector<const IdentifierInfo *> unvisited;
    llvm::DenseMap<const IdentifierInfo *, std::vector<Index>> waiting; // the declarations that a name would bring in
    const IdentifierInfo *tiled_partition = unit.preprocessor->getIdentifierInfo("tiled_partition");
    const IdentifierInfo *if_large = unit.preprocessor->getIdentifierInfo("__if_large");

    bool is_library(const Declaration &declaration) const { return unit.is_library[declaration.begin]; }

    void mention(const IdentifierInfo *name) {
        if (mentioned.insert(name).second) unvisited.push_back(name);
    }

    void mention(const Token &token) {
        if (token.isOneOf(tok::identifier, tok::kw___int128)) mention(token.getIdentifierInfo());
    }

    void mention(ArrayRef<const char *> names) {
        for (const char *name : names) mention(unit.preprocessor->getIdentifierInfo(name));
    }

    bool is_followed_by(Index at, tok::TokenKind kind) const {
        return at + 1 < unit.tokens.size() && unit.tokens[at + 1].is(kind);
    }

    void mention_at(Index at) {
        const Token &token = unit.tokens[at];
        mention(token);
        if (name_of(token) == tiled_partition && !unit.is_library[at] && !is_followed_by(at, tok::less))
            mention(dynamic_tile_names);
        if (token.isOneOf(tok::colon, tok::equal) && is_followed_by(at, tok::l_brace) &&
            !is_followed_by(at + 1, tok::r_brace))
            mention(list_names);
        if (token.is(tok::spaceship)) mention(ordering_names);
        if (token.is(tok::l_square) && unit.tokens[at - 1].isOneOf(tok::kw_auto, tok::kw_const, tok::amp, tok::ampamp))
            mention(binding_names);
    }

    // The names that make it needed. With none, it is needed wherever it stands.
    std::vector<const IdentifierInfo *> triggers_of(const Declaration &declaration) const {
        if (declaration.parent != NO_INDEX) {
            bool is_named_method = declaration.is_function() && !declaration.is_special && !declaration.is_operator;
            return is_named_method ? declaration.names : std::vector<const IdentifierInfo *>();
        }
        if (!declaration.is_operator) return declaration.names;
        // An operator needs an operand of one of its classes.
        std::vector<const IdentifierInfo *> operands;
        for (Index at = declaration.head; at < std::min(declaration.body, declaration.end); at++)
            if (classes.contains(name_of(unit.tokens[at]))) operands.push_back(name_of(unit.tokens[at]));
        return operands;
    }

    bool is_for_large_tiles(const Declaration &declaration) const {
        for (Index at = declaration.begin; at < declaration.end && unit.tokens[at].isNot(tok::l_brace); at++)
            if (name_of(unit.tokens[at]) == if_large) return true;
        return false;
    }

    // An overload or a specialisation for a rare group is of no use until something else has named the group.
    const IdentifierInfo *missing_group(const Declaration &declaration) const {
        if (declaration.parent != NO_INDEX || unit.is_thorough) return nullptr;
        if (!mentioned.contains(if_large) && is_for_large_tiles(declaration)) return if_large;
        if (!declaration.is_function()) return nullptr;
        const IdentifierInfo *first = name_of(unit.tokens[declaration.parameters + 1]);
        bool is_rare = first && llvm::is_contained(rare_parameters, first->getName());
        return is_rare && !mentioned.contains(first) ? first : nullptr;
    }

    void offer(Index index) {
        if (const IdentifierInfo *group = missing_group(declarations[index])) {
            waiting[group].push_back(index);
            return;
        }
        auto triggers = triggers_of(declarations[index]);
        if (triggers.empty() || unit.is_thorough ||
            llvm::any_of(triggers, [&](const IdentifierInfo *name) { return mentioned.contains(name); })) {
            keep(index);
            return;
        }
        for (const IdentifierInfo *name : triggers) waiting[name].push_back(index);
    }

    void keep(Index index) {
        if (!needs.is_unused[index]) return;
        needs.is_unused[index] = false;
        const Declaration &declaration = declarations[index];
        for (Index at = declaration.begin; at < declaration.end;) {
            Index owner = unit.outline.owner(at);
            if (owner == index) {
                mention_at(at++);
                continue;
            }
            offer(owner);
            at = declarations[owner].end;
        }
    }

    // What the text needs is generated first.
    void generate(const IdentifierInfo *name) {
        if (!generated.insert(name).second) return;
        const char *text = generated_declarations(name->getNameStart());
        if (!text) return;
        std::vector<Token> tokens;
        lex_text(unit, text, tokens);
        for (const Token &token : tokens) {
            mention(token);
            if (name_of(token)) generate(name_of(token));
        }
        llvm::append_range(needs.generated, tokens);
    }

    void visit(const IdentifierInfo *name) {
        for (Index index : waiting.lookup(name)) offer(index);
        generate(name);
    }

    static void mention_builtin(void *finder, const char *name) {
        auto *self = static_cast<NeedFinder *>(finder);
        self->mention(self->unit.preprocessor->getIdentifierInfo(name));
    }

  public:
    explicit NeedFinder(Unit &unit) : unit(unit), declarations(unit.outline.declarations) {}

    LibraryNeeds find() {
        for (const Declaration &each : declarations) {
            needs.is_unused.push_back(is_library(each));
            if (each.parent != NO_INDEX) continue;
            if (is_library(each) && each.is_class) classes.insert(each.names.begin(), each.names.end());
        }
        mention(implied_names);
        if (may_have_large_tiles(unit)) mention(if_large);
        if (unit.is_thorough) each_generated_name(mention_builtin, this);
        for (Index at = 0; at < unit.tokens.size(); at++)
            if (!unit.is_library[at]) mention_at(at);
        for (Index index = 0; index < declarations.size(); index++) {
            const Declaration &each = declarations[index];
            bool is_outermost = each.parent == NO_INDEX || !is_library(declarations[each.parent]);
            if (is_library(each) && is_outermost) offer(index);
        }
        while (!unvisited.empty()) {
            const IdentifierInfo *name = unvisited.back();
            unvisited.pop_back();
            visit(name);
        }
        return std::move(needs);
    }
};

} // namespace

LibraryNeeds find_library_needs(Unit &unit) { return NeedFinder(unit).find(); }

} // namespace front
