// What the user is told of the faults.
#include "compiler/front/parse/faults.h"

namespace front {
namespace {

enum { MOST_MESSAGES = 5, MOST_WARNINGS = 20 };

} // namespace

std::string Faults::first_error(const Fault &fault) const {
    llvm::SmallPtrSet<const Fault *, 8> seen;
    const Fault *root = &fault;
    while (root->messages.empty() && seen.insert(root).second) root = root->causes[0].first;
    return root->messages.empty() ? "it uses code that does not compile" : unit.messages[root->messages[0]].text;
}

// Causes come first, as they would from a compiler that stops at nothing.
void Faults::report_chain(const Fault &fault, SourceLocation fallback, StringRef preface,
                          llvm::SmallPtrSetImpl<const Fault *> &seen) const {
    if (!seen.insert(&fault).second) return;
    for (auto [cause, location] : fault.causes) {
        if (unit.compilation->error_count >= MOST_MESSAGES) break;
        report_chain(*cause, fallback, "", seen);
        if (location.isInvalid() || is_in_library(unit, location) || cause->name.empty()) continue;
        report(unit.compilation, KJIT_SEVERITY_NOTE, position_of(unit, location),
               "'%s' is used here, and a declaration of it does not compile", cause->name.c_str());
    }
    for (Index message : ArrayRef(fault.messages).take_front(MOST_MESSAGES))
        report_message(unit, unit.messages[message], fallback, preface);
}

void Faults::refuse(const Fault &fault, SourceLocation reached_at, StringRef preface) const {
    llvm::SmallPtrSet<const Fault *, 8> seen;
    report_chain(fault, reached_at, preface, seen);
    if (reached_at.isValid() && !fault.name.empty())
        report(unit.compilation, KJIT_SEVERITY_NOTE, position_of(unit, reached_at), "a kernel reaches '%s' here",
               fault.name.c_str());
    for (const SkippedHeader &header : unit.skipped_headers)
        if (!header.known)
            report(unit.compilation, KJIT_SEVERITY_NOTE, {},
                   "a likely cause is that '%s' was not found; give its folder with -I, or use --native if it is one "
                   "of NVIDIA's",
                   header.name.c_str());
    throw Stop{KJIT_ERROR_COMPILE};
}

void Faults::report_warnings() const {
    unsigned warnings = 0, skipped = 0;
    for (Message &message : unit.messages) {
        bool is_moot = message.is_error || is_in_library(unit, message.location) ||
                       (message.is_from_parser && of_outlined(declaration_at(message.location)));
        if (!is_moot && warnings++ < MOST_WARNINGS) report_message(unit, message);
    }
    Position first = {};
    for (Index index = 0; index < faults.size(); index++) {
        SourceLocation location = unit.tokens[declarations[index].begin].getLocation();
        if (!faults[index].exists() || is_in_library(unit, location)) continue;
        if (!skipped++) first = position_of(unit, location);
    }
    if (skipped)
        report(unit.compilation, KJIT_SEVERITY_WARNING, {},
               "skipped %u declaration%s that no kernel uses and that kjit cannot compile, the first at %s:%u", skipped,
               skipped == 1 ? "" : "s", unit.compilation->module->files.items[first.file].name, first.line);
}

} // namespace front
