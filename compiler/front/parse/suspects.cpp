// Follows the names that are in doubt to the declarations that mention them.
#include "compiler/front/parse/faults.h"

namespace front {
namespace {

enum { MOST_CAUSES = 3 };

bool is_on_device(const FunctionDecl *function) {
    return find_mark(function, "kjit.device") || find_mark(function, "kjit.builtin") || is_kernel(function);
}

} // namespace

void add_cause(Fault *fault, const Fault *cause, SourceLocation location) {
    if (!fault || fault == cause || fault->causes.size() == MOST_CAUSES) return;
    if (llvm::none_of(fault->causes, [&](const auto &known) { return known.first == cause; }))
        fault->causes.emplace_back(cause, location);
}

// Without its own operator, an enumeration takes the built-in one, and no call shows that.
void Faults::suspect_enumerations(const Declaration &operation, const Fault &fault) {
    for (Index at = operation.parameters; at < unit.outline.partner(operation.parameters); at++) {
        for (const clang::NamedDecl *each : name_of(unit.tokens[at]) ? ArrayRef(mentions.declarations) : std::nullopt) {
            const auto *type =
                each->getIdentifier() == name_of(unit.tokens[at]) ? dyn_cast<clang::TypeDecl>(each) : nullptr;
            const auto *enumeration = type ? unit.ast->getTypeDeclType(type)->getAs<clang::EnumType>() : nullptr;
            if (!enumeration) continue;
            suspects.push_back({each->getIdentifier(), &fault, nullptr});
            for (const auto *value : enumeration->getDecl()->enumerators())
                suspects.push_back({value->getIdentifier(), &fault, nullptr});
        }
    }
}

bool Faults::is_class_name(const IdentifierInfo *name) const {
    return llvm::any_of(mentions.declarations, [&](const clang::NamedDecl *each) {
        return name && each->getIdentifier() == name && isa<clang::TypeDecl, clang::ClassTemplateDecl>(each) &&
               !each->isTemplateParameter();
    });
}

// Those of a namespace that a directive may have opened.
void Faults::suspect_members(StringRef space, const Fault &fault) {
    for (const Declaration &each : declarations)
        if (each.parent == NO_INDEX && !unit.is_library[each.begin] && StringRef(each.scope).contains(space))
            for (const IdentifierInfo *name : each.names) suspects.push_back({name, &fault, nullptr});
}

// A method competes only with those of its own class and of that one's bases.
bool Faults::is_of_other_class(const Declaration &rival, const FunctionDecl *callee) const {
    const auto *method = dyn_cast<CXXMethodDecl>(callee);
    if (!method || rival.parent == NO_INDEX) return false;
    const Declaration &owner = declarations[rival.parent];
    for (Index at = rival.head; at < rival.parameters; at++)
        if (unit.tokens[at].is(tok::kw_friend)) return false;
    for (Index at = owner.head; unit.tokens[at].isNot(tok::l_brace); at++)
        if (unit.tokens[at].is(tok::colon)) return false;
    return method->getParent()->getIdentifier() &&
           !llvm::is_contained(owner.names, method->getParent()->getIdentifier());
}

bool Faults::might_have_won(const Declaration &rival, const Call &call) const {
    if (is_of_other_class(rival, call.callee) && !isa<clang::CXXConversionDecl>(call.callee)) return false;
    if (rival.is_kernel != is_kernel(call.callee)) return false;
    // Had a host function been the better match, nvcc would have refused the call.
    bool is_host = !rival.is_kernel && !rival.may_be_for_device() && !call.is_unevaluated;
    if (is_host && (is_on_device(call.callee) || is_in_library(unit, call.callee->getLocation()))) return false;
    if (call.is_exact && !rival.is_specialisation()) return false;
    if (call.arguments < 0 || rival.is_operator || rival.is_obscure) return true;
    int required = 0, most = 0;
    for (auto [begin, end] :
         unit.outline.items(unit.tokens, rival.parameters, unit.outline.partner(rival.parameters))) {
        auto holds = [&, first = begin, last = end](tok::TokenKind kind) {
            return std::any_of(&unit.tokens[first], &unit.tokens[last],
                               [&](const Token &each) { return each.is(kind); });
        };
        if (holds(tok::ellipsis)) return call.arguments >= required;
        if (end == begin + 1 && holds(tok::kw_void)) break;
        required += !holds(tok::equal);
        most++;
    }
    // A definition does not repeat the defaults that its prototype gave.
    return call.arguments <= most && (call.arguments >= required || call.callee->getNumParams() == unsigned(most));
}

void Faults::follow_calls(const Suspect &suspect) {
    const Declaration &rival = *suspect.function;
    StringRef symbol;
    for (Index at = rival.head; rival.is_operator && at < rival.parameters; at++)
        if (unit.tokens[at].is(tok::kw_operator) && tok::getPunctuatorSpelling(unit.tokens[at + 1].getKind()))
            symbol = tok::getPunctuatorSpelling(unit.tokens[at + 1].getKind());
    for (const Call &call : mentions.calls) {
        // Without its operator, an operand may have been converted for a built-in one instead.
        bool is_rival = suspect.name ? call.callee->getIdentifier() == suspect.name
                        : call.callee->isOverloadedOperator()
                            ? symbol == clang::getOperatorSpelling(call.callee->getOverloadedOperator())
                            : isa<clang::CXXConversionDecl>(call.callee) && rival.may_be_for_device();
        is_rival |= !suspect.name && call.callee->getLiteralIdentifier() && symbol.empty();
        if (!is_rival || !might_have_won(rival, call)) continue;
        bool stands_alone = call.instance && !call.instance->isConstexpr();
        add_cause(stands_alone ? &of_instances[call.instance->getCanonicalDecl()] : blame(token_at(call.location)),
                  suspect.fault, call.location);
    }
}

bool Faults::is_visible(const Suspect &suspect, Index token) const {
    StringRef outer = suspect.scope.drop_back(suspect.scope.empty() ? 0 : 2),
              space = outer.substr(outer.rfind(':') + 1);
    if (space.empty() || opened_namespaces.contains(space)) return true;
    const Declaration *outermost = &declarations[unit.outline.owner(token)];
    while (outermost->parent != NO_INDEX) outermost = &declarations[outermost->parent];
    const Declaration &owner = *outermost;
    if (StringRef(owner.scope).contains(space)) return true;
    // It may be a qualifier of the name itself, of a base or of the function that is being defined.
    return std::any_of(&unit.tokens[owner.begin], &unit.tokens[token],
                       [&](const Token &each) { return name_of(each) && name_of(each)->getName() == space; });
}

// A template's head may ask whether a class has a method, and take another path in silence if it has not.
bool Faults::is_asked_about(const Suspect &suspect, Index token) const {
    const Declaration &owner = declarations[unit.outline.owner(token)];
    return suspect.function && suspect.function->parent != NO_INDEX && owner.is_template() &&
           !owner.is_in_body(token) && token + 1 != owner.parameters &&
           unit.tokens[token - 1].isOneOf(tok::coloncolon, tok::period, tok::arrow);
}

void Faults::follow(const Suspect &suspect) {
    if (suspect.function) follow_calls(suspect);
    if (!suspect.name) return;
    Meaning enough = suspect.function ? Meaning::FUNCTION : Meaning::LOCAL_OR_MEMBER;
    for (Index token : tokens_by_name.lookup(suspect.name)) {
        Index owner = unit.outline.owner(token);
        if (owner == NO_INDEX || &faults[owner] == suspect.fault) continue;
        if (is_asked_about(suspect, token) || (meanings[token] < enough && is_visible(suspect, token)))
            add_cause(blame(token), suspect.fault, unit.tokens[token].getLocation());
    }
}

void Faults::follow_suspects() {
    while (!suspects.empty()) {
        Suspect suspect = suspects.back();
        suspects.pop_back();
        follow(suspect);
    }
}

} // namespace front
