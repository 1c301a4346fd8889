// clang finds the instances that host code launches only where that code compiles. Those that the source spells out, as
// in `k<float, 4>`, are therefore read from its tokens too, and keep that spelling as their name. A wrong guess is
// harmless: clang then refuses its probe, and it is dropped.
#include "compiler/front/parse/unit.h"

namespace front {
namespace {

enum { MOST_LEVELS = 2 };

// A template argument as the source has it, and as the preprocessor left it.
struct Argument {
    std::string written, expanded;
};
using Arguments = std::vector<Argument>;
using Bindings = llvm::DenseMap<const IdentifierInfo *, Argument>;

class InstanceFinder {
    Unit &unit;
    const Outline &outline;
    llvm::DenseMap<const IdentifierInfo *, std::vector<Index>> uses; // of each name that a `<` follows

    // A macro that makes up a part of the argument keeps its name. Gives nothing for the rest of its tokens.
    std::string written_form(Index at, Index open) const {
        const clang::SourceManager &sources = *unit.sources;
        const Token &token = unit.tokens[at];
        if (token.getLocation().isFileID() || unit.tokens[open].getLocation().isMacroID())
            return unit.preprocessor->getSpelling(token);
        clang::CharSourceRange range = sources.getExpansionRange(token.getLocation());
        if (sources.getExpansionLoc(unit.tokens[at - 1].getLocation()) == range.getBegin()) return "";
        return clang::Lexer::getSourceText(range, sources, unit.preprocessor->getLangOpts()).str();
    }

    Argument read_argument(Index begin, Index end, Index open, const Bindings &bindings) const {
        Argument argument;
        for (Index at = begin; at < end; at++) {
            const Token &token = unit.tokens[at];
            if (token.isAnnotation()) continue;
            Argument part = {written_form(at, open), unit.preprocessor->getSpelling(token)};
            auto bound = bindings.find(name_of(token));
            if (name_of(token) && bound != bindings.end()) part = bound->second;
            bool is_spaced =
                at > begin && !part.written.empty() && (token.hasLeadingSpace() || token.isAtStartOfLine());
            argument.written += (is_spaced ? " " : "") + part.written;
            argument.expanded += " " + part.expanded;
        }
        return argument;
    }

    Arguments read_arguments(Index open, Index close, const Bindings &bindings) const {
        Arguments arguments;
        for (auto [begin, end] : outline.items(unit.tokens, open, close))
            arguments.push_back(read_argument(begin, end, open, bindings));
        // A `>>` closes the last argument's own list too.
        if (unit.tokens[close].is(tok::greatergreater) && !arguments.empty()) {
            arguments.back().written += ">";
            arguments.back().expanded += ">";
        }
        return arguments;
    }

    std::vector<const IdentifierInfo *> parameters_of(const Declaration &owner) const {
        std::vector<const IdentifierInfo *> names;
        Index open = owner.begin + 1;
        for (auto [begin, end] : outline.items(unit.tokens, open, outline.closing_angle(unit.tokens, open))) {
            names.push_back(nullptr);
            for (Index at = begin; at < end && unit.tokens[at].isNot(tok::equal); at++)
                names.back() = name_of(unit.tokens[at]);
        }
        return names;
    }

    // The name through which a template's parameters get their values: its own, or its class's.
    const IdentifierInfo *template_name(const Declaration &owner) const {
        for (Index at = owner.head; owner.is_function() && at < owner.parameters; at++) {
            Index close = unit.tokens[at + 1].is(tok::less) ? outline.closing_angle(unit.tokens, at + 1) : NO_INDEX;
            bool qualifies = close != NO_INDEX && close + 3 == owner.parameters;
            if (qualifies && unit.tokens[close + 1].is(tok::coloncolon)) return name_of(unit.tokens[at]);
        }
        return owner.names.empty() ? nullptr : owner.names[0];
    }

    const Declaration *enclosing_template(Index token) const {
        for (Index at = outline.owner(token); at != NO_INDEX; at = outline.declarations[at].parent) {
            const Declaration &each = outline.declarations[at];
            if (each.is_template() && outline.closing_angle(unit.tokens, each.begin + 1) != NO_INDEX) return &each;
        }
        return nullptr;
    }

    bool is_in_extern_template(Index token) const {
        Index owner = outline.owner(token);
        if (owner == NO_INDEX) return false;
        Index begin = outline.declarations[owner].begin;
        return unit.tokens[begin].is(tok::kw_extern) && unit.tokens[begin + 1].is(tok::kw_template);
    }

  public:
    explicit InstanceFinder(Unit &unit) : unit(unit), outline(unit.outline) {
        for (Index at = unit.prelude_end; at + 1 < unit.tokens.size(); at++)
            if (!unit.is_library[at] && name_of(unit.tokens[at]) && unit.tokens[at + 1].is(tok::less))
                uses[name_of(unit.tokens[at])].push_back(at + 1);
    }

    // A list that depends on the parameters of the template around it is followed to where that is used.
    std::vector<Arguments> argument_lists(const IdentifierInfo *name, int levels) const {
        std::vector<Arguments> lists;
        for (Index open : uses.lookup(name)) {
            Index close = outline.closing_angle(unit.tokens, open);
            // Another source compiles such a host function, and with it the kernels that it launches.
            bool is_elsewhere = levels < MOST_LEVELS && is_in_extern_template(open);
            if (close == NO_INDEX || is_elsewhere) continue;
            const Declaration *owner = enclosing_template(open);
            auto parameters = owner ? parameters_of(*owner) : std::vector<const IdentifierInfo *>();
            bool is_dependent = std::any_of(&unit.tokens[open], &unit.tokens[close], [&](const Token &token) {
                return name_of(token) && llvm::is_contained(parameters, name_of(token));
            });
            if (!is_dependent) lists.push_back(read_arguments(open, close, Bindings()));
            if (!is_dependent || !levels || !template_name(*owner)) continue;
            for (const Arguments &values : argument_lists(template_name(*owner), levels - 1)) {
                Bindings bindings;
                for (auto [parameter, value] : llvm::zip(parameters, values))
                    if (parameter) bindings[parameter] = value;
                lists.push_back(read_arguments(open, close, bindings));
            }
        }
        return lists;
    }
};

std::string instance_name(const std::string &kernel, const Arguments &arguments, std::string Argument::*form) {
    std::string list;
    for (const Argument &argument : arguments) list += (list.empty() ? "" : ", ") + argument.*form;
    return kernel + "<" + list + ">";
}

} // namespace

void probe_spelled_instances(Unit &unit) {
    InstanceFinder finder(unit);
    llvm::StringSet<> kernels, instances;
    std::string text;
    for (const Declaration &each : unit.outline.declarations) {
        if (!each.is_kernel || !each.is_template() || each.names.empty()) continue;
        std::string kernel = each.scope + each.names.back()->getName().str();
        if (!kernels.insert(kernel).second) continue;
        for (const Arguments &arguments : finder.argument_lists(each.names.back(), MOST_LEVELS)) {
            std::string name = instance_name(kernel, arguments, &Argument::written);
            if (!instances.insert(name).second) continue;
            text += probe_text(unit.probes.size(), instance_name(kernel, arguments, &Argument::expanded));
            unit.probes.push_back({name, true});
        }
    }
    lex_text(unit, text, unit.tokens);
    unit.is_library.resize(unit.tokens.size());
    unit.outline.extend(unit.tokens);
}

} // namespace front
