// Gives each error and each doubt to the declaration that it belongs to.
#include "compiler/front/parse/faults.h"

namespace front {
namespace {

void add_message(Fault *fault, Index message) {
    if (fault && !llvm::is_contained(fault->messages, message)) fault->messages.push_back(message);
}

} // namespace

Faults::Faults(Unit &unit) : unit(unit), declarations(unit.outline.declarations) {
    if (unit.unparsed_launches.empty() && llvm::none_of(unit.messages, [](const Message &m) { return m.is_error; }))
        return;
    faults.resize(declarations.size());
    index_tokens();
    llvm::DenseSet<Index> of_doubts;
    for (const Doubt &doubt : unit.doubts) {
        add_doubt(doubt);
        of_doubts.insert(doubt.message);
    }
    for (Index message = 0; message < unit.messages.size(); message++)
        if (unit.messages[message].is_error && !of_doubts.contains(message)) add_error(message);
    for (Index launch : unit.unparsed_launches) {
        add_message(blame(launch), unit.messages.size());
        unit.messages.push_back({unit.tokens[launch].getLocation(), "kernels cannot launch kernels"});
    }
    follow_suspects();
    add_silent_failures();
    // An assertion that really fails says that the source is not for this target.
    for (Message &message : unit.messages) {
        Index owner = message.is_failed_assertion ? declaration_at(message.location) : NO_INDEX;
        if (owner != NO_INDEX && unit.tokens[declarations[owner].begin].is(tok::kw_static_assert) &&
            declarations[owner].parent == NO_INDEX && faults[owner].causes.empty())
            refuse(faults[owner]);
    }
}

void Faults::index_tokens() {
    for (Index at = 0; at < unit.tokens.size(); at++) {
        if (unit.is_library[at]) continue;
        token_indices[unit.tokens[at].getLocation()] = at;
        if (name_of(unit.tokens[at])) tokens_by_name[name_of(unit.tokens[at])].push_back(at);
    }
    for (Index at = 1; at < unit.tokens.size(); at++) {
        if (unit.tokens[at].isNot(tok::kw_namespace)) continue;
        Index end = at;
        while (end + 1 < unit.tokens.size() && !unit.tokens[end].isOneOf(tok::semi, tok::l_brace)) end++;
        // A directive, an alias or an inline namespace.
        bool opens = unit.tokens[end].is(tok::semi) || std::any_of(&unit.tokens[at - 1], &unit.tokens[end],
                                                                   [](const Token &t) { return t.is(tok::kw_inline); });
        for (; opens && at < end; at++)
            if (name_of(unit.tokens[at])) opened_namespaces.insert(name_of(unit.tokens[at])->getName());
    }
    mentions = find_mentions(unit);
    meanings.resize(unit.tokens.size());
    for (Meaning meaning : {Meaning::FUNCTION, Meaning::LOCAL_OR_MEMBER}) {
        for (auto [location, name] : mentions.meanings[int(meaning)]) {
            auto token = token_indices.find(location);
            // What clang writes by itself has the place of some other name.
            if (token != token_indices.end() && name_of(unit.tokens[token->second]) == name)
                meanings[token->second] = meaning;
        }
    }
    declared_names.resize(declarations.size());
    for (const clang::NamedDecl *each : mentions.declarations) {
        Index owner = declaration_at(each->getLocation());
        if (owner == NO_INDEX || each->isTemplateParameter() || isa<clang::ParmVarDecl>(each)) continue;
        if (each->getParentFunctionOrMethod(true)) continue;
        declared_names[owner].push_back(each->getDeclContext()->isRecord() ? nullptr : each->getIdentifier());
    }
}

// A message may point into a token or just past it, and then belongs to the token before.
Index Faults::token_at(SourceLocation location) const {
    auto exact = token_indices.find(location);
    if (exact != token_indices.end()) return exact->second;
    if (location.isInvalid() || is_in_library(unit, location)) return NO_INDEX;
    auto later =
        std::partition_point(unit.tokens.begin() + unit.prelude_end, unit.tokens.end(), [&](const Token &token) {
            return unit.sources->isBeforeInTranslationUnit(token.getLocation(), location);
        });
    return Index(later - unit.tokens.begin()) - 1;
}

Index Faults::declaration_at(SourceLocation location) const {
    return faults.empty() ? NO_INDEX : unit.outline.owner(token_at(location));
}

// Gives the fault of the declaration that holds the token, for the caller to add its reason to.
Fault *Faults::blame(Index token) {
    Index index = unit.outline.owner(token);
    if (index == NO_INDEX || unit.is_library[token]) return nullptr;
    const Declaration &declaration = declarations[index];
    if (!declaration.names.empty()) faults[index].name = declaration.names.back()->getName();
    if (declaration.is_operator) faults[index].name = "operator";
    if (!declaration.is_in_body(token) || declaration.is_evaluated) spread(index);
    return &faults[index];
}

void Faults::spread(Index index) {
    Fault &fault = faults[index];
    const Declaration &declaration = declarations[index];
    if (fault.has_spread) return;
    fault.has_spread = true;
    bool is_implicit = declaration.is_special || declaration.is_operator;
    bool is_usable = declaration.may_be_for_device();
    // A class does without a method, unless that shapes it or a kernel might call it without naming it.
    if (declaration.parent != NO_INDEX &&
        (!declaration.is_function() || declaration.is_virtual || (is_implicit && is_usable))) {
        add_cause(blame(declarations[declaration.parent].begin), &fault, {});
        return;
    }
    // Nobody can follow what is computed while compiling, so there any mention counts.
    const Declaration *function = declaration.is_function() && !declaration.is_evaluated ? &declaration : nullptr;
    // `template <> int A<T>::n` changes A.
    for (Index at = declaration.head;
         declaration.is_specialisation() && at < std::min(declaration.body, declaration.end); at++) {
        Index close = unit.tokens[at + 1].is(tok::less) ? unit.outline.closing_angle(unit.tokens, at + 1) : NO_INDEX;
        if (close != NO_INDEX && name_of(unit.tokens[at]) && unit.tokens[close + 1].is(tok::coloncolon))
            suspects.push_back({name_of(unit.tokens[at]), &fault, nullptr});
        if (unit.tokens[at].isOneOf(tok::l_paren, tok::l_brace, tok::equal) &&
            !unit.tokens[at - 1].is(tok::kw___attribute))
            break;
        at = close != NO_INDEX ? close : unit.outline.partner(at);
    }
    if (declaration.is_operator) suspects.push_back({nullptr, &fault, &declaration});
    if (declaration.is_operator && declaration.is_function() && is_usable) suspect_enumerations(declaration, fault);
    if (is_implicit) return;
    for (const IdentifierInfo *name :
         llvm::concat<const IdentifierInfo *const>(declaration.names, declared_names[index]))
        if (name)
            suspects.push_back(
                {name, &fault, function, declaration.is_specialisation() ? StringRef() : StringRef(declaration.scope)});
    if (!function && declaration.is_function() && !declaration.names.empty())
        suspects.push_back({declaration.names.back(), &fault, &declaration});
}

void Faults::add_error(Index index) {
    Message &message = unit.messages[index];
    Index token = token_at(message.location);
    if (message.instance) {
        Fault &fault = of_instances[message.instance->getCanonicalDecl()];
        fault.name = message.instance->getNameAsString();
        add_message(&fault, index);
    } else if (message.request.isValid()) {
        add_message(blame(token_at(message.request)), index);
    } else if (Fault *fault = blame(token)) {
        add_message(fault, index);
    } else {
        // It is between declarations, or in one of kjit's own that a program's has clashed with.
        report_message(unit, message);
        throw Stop{KJIT_ERROR_COMPILE};
    }
    if (!message.spoiled) return;
    if (const auto *function = dyn_cast<FunctionDecl>(message.spoiled)) {
        add_message(&of_instances[function->getCanonicalDecl()], index);
    } else if (message.spoiled->getIdentifier()) {
        Fault &fault = other_faults.emplace_back(Fault{{index}, {}, message.spoiled->getNameAsString()});
        suspects.push_back({message.spoiled->getIdentifier(), &fault, nullptr});
    }
}

// What the preprocessor skipped may declare names too.
void Faults::add_unseen_declarations(const Doubt &doubt, const Fault &fault) {
    Outline unseen;
    unseen.extend(doubt.branches);
    for (const Declaration &each : unseen.declarations) {
        if (each.parent != NO_INDEX) continue;
        if (each.is_kernel) unseen_kernels.push_back(&fault);
        for (const IdentifierInfo *name : each.names) suspects.push_back({name, &fault, nullptr});
        // An operator changes the classes of its operands, and a specialisation its template.
        Index end = std::min(each.body, each.end);
        for (Index at = each.head; at < end; at++) {
            const Token &token = doubt.branches[at];
            bool is_operand = each.is_operator && at > each.parameters && is_class_name(name_of(token));
            bool is_template = each.is_specialisation() && at + 1 < end && doubt.branches[at + 1].is(tok::less);
            if (name_of(token) && (is_operand || is_template)) suspects.push_back({name_of(token), &fault, nullptr});
            if (token.is(tok::kw_namespace) && name_of(doubt.branches[std::max(end, 2u) - 2]))
                suspect_members(name_of(doubt.branches[end - 2])->getName(), fault);
        }
    }
    // Or it may be the start of the declaration that follows.
    if (doubt.branches.back().isOneOf(tok::semi, tok::r_brace)) return;
    Fault *next = blame(doubt.end);
    if (!next) refuse(fault);
    add_message(next, doubt.message);
}

void Faults::add_doubt(const Doubt &doubt) {
    for (Index at = doubt.begin; at < doubt.end; at++) add_message(blame(at), doubt.message);
    const Fault &fault = other_faults.emplace_back(Fault{{doubt.message}, {}, ""});
    for (const IdentifierInfo *macro : doubt.macros) suspects.push_back({macro, &fault, nullptr});
    if (doubt.branches.empty() && !doubt.is_absent_file) return;
    Index around = unit.outline.owner(doubt.end);
    while (around != NO_INDEX && declarations[around].begin >= doubt.begin) around = declarations[around].parent;
    if (around == NO_INDEX && !doubt.is_absent_file) add_unseen_declarations(doubt, fault);
    if (around == NO_INDEX) return;
    bool is_own_token = unit.outline.owner(doubt.begin - 1) == around;
    add_message(blame(is_own_token ? doubt.begin - 1 : declarations[around].begin), doubt.message);
}

// clang may have lost a declaration while it looked for its feet, or failed one for a reason that it gave elsewhere.
void Faults::add_silent_failures() {
    std::vector<Index> failed;
    for (const clang::NamedDecl *each : mentions.declarations)
        if (each->isInvalidDecl()) failed.push_back(token_at(each->getLocation()));
    for (Index index = 0; index < declarations.size(); index++) {
        const Declaration &each = declarations[index];
        bool is_definition = each.body != NO_INDEX || each.is_class;
        bool follows_error = index && faults[index - 1].has_spread && !faults[index - 1].messages.empty();
        if (is_definition && follows_error && declared_names[index].empty()) failed.push_back(each.begin);
    }
    for (Index token : failed) {
        Index index = unit.outline.owner(token);
        if (index == NO_INDEX || unit.is_library[token] || of_outlined(index)) continue;
        Fault *fault = blame(token);
        add_message(fault, unit.messages.size());
        unit.messages.push_back({unit.tokens[token].getLocation(), "this depends on code that does not compile"});
        Index cause = index ? index - 1 : 0;
        while (cause && !faults[cause].exists()) cause--;
        if (faults[cause].exists()) add_cause(fault, &faults[cause], {});
        follow_suspects();
    }
}

const Fault *Faults::of_outlined(Index index) const {
    for (; index != NO_INDEX && !faults.empty(); index = declarations[index].parent)
        if (faults[index].exists()) return &faults[index];
    return nullptr;
}

const Fault *Faults::of(const clang::Decl *declaration) const {
    if (faults.empty()) return nullptr;
    const auto *function = dyn_cast<FunctionDecl>(declaration);
    // An instance has the place of its template's first declaration until its body is made.
    const FunctionDecl *pattern = function ? function->getTemplateInstantiationPattern() : nullptr;
    if (const Fault *fault = of_outlined(declaration_at((pattern ? pattern : declaration)->getLocation())))
        return fault;
    auto instance = of_instances.find(function ? function->getCanonicalDecl() : nullptr);
    return instance != of_instances.end() && instance->second.exists() ? &instance->second : nullptr;
}

const Fault *Faults::of_probe(size_t index) const {
    auto tokens = tokens_by_name.find(unit.preprocessor->getIdentifierInfo(probe_name(index)));
    return tokens == tokens_by_name.end() ? nullptr : of_outlined(unit.outline.owner(tokens->second[0]));
}

} // namespace front
