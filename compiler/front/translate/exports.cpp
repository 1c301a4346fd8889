// Finds the definitions that other sources can name, and translates each so that its failure spoils no other.
#include "compiler/front/translate/exporter.h"

namespace front {
namespace {

template <class Entries, class Test> void erase_values(Entries &entries, Test is_erased) {
    for (auto each = entries.begin(); each != entries.end();)
        each = is_erased(each->second) ? entries.erase(each) : std::next(each);
}

// What is inline, or is instantiated unasked, is made by each source that uses it.
bool is_always_emitted(clang::GVALinkage linkage) { return !clang::isDiscardableGVALinkage(linkage); }

// If it does not, the reason has been reported.
bool succeeds(Translator &translator, llvm::function_ref<void()> work) {
    try {
        try {
            work();
        } catch (const Refusal &refusal) {
            report_refusal(translator.unit, translator.faults, refusal);
        }
    } catch (const Stop &) {
        return false;
    }
    return true;
}

auto order_of(const Symbol &symbol) {
    return std::tuple(symbol.kind, symbol.id, symbol.position.line, symbol.position.column, StringRef(symbol.name));
}

} // namespace

// Half-made types stay in the module, where nothing leads to them.
void Exporter::roll_back(const Checkpoint &checkpoint) {
    erase_values(translator.functions, [&](const Function *each) { return each->id >= checkpoint.functions; });
    erase_values(translator.statics, [&](const Variable *each) { return each->id >= checkpoint.variables; });
    erase_values(translator.records,
                 [&](const Record &each) { return !each.type || each.type->id >= checkpoint.types; });
    erase_values(translator.array_wrappers, [&](const Type *each) { return each->id >= checkpoint.types; });
    translator.pending.resize(checkpoint.pending);
    module->variables.count = checkpoint.variables;
    module->functions.count = checkpoint.functions;
    object.kernels.count = checkpoint.kernels;
}

Bytes Exporter::attempt(bool is_for_device, llvm::function_ref<void()> work) {
    Checkpoint checkpoint = {module->types.count, module->variables.count, module->functions.count,
                             object.kernels.count, translator.pending.size()};
    Buffer &diagnostics = unit.compilation->packed_diagnostics;
    size_t start = diagnostics.size;
    if (succeeds(translator, work)) return {};
    if (diagnostics.failed) arena_run_out(module->arena);
    roll_back(checkpoint);
    for (Message &message : unit.messages) {
        suspects_misspelling |= is_for_device && message.is_reported && message.may_be_misspelling;
        // It may be the cause of the next refusal too.
        message.is_reported = false;
    }
    size_t size = diagnostics.size - start;
    Bytes refusal = {arena_copy(module->arena, diagnostics.data + start, size), size};
    buffer_truncate(&diagnostics, start);
    unit.compilation->error_count = 0;
    return refusal;
}

void Exporter::export_function(const FunctionDecl *function) {
    if (!function->doesThisDeclarationHaveABody() || is_kernel(function)) return;
    if (!function->isInvalidDecl() && !is_always_emitted(unit.ast->GetGVALinkageForFunction(function))) {
        if (is_for_device(function) && !isa<CXXMethodDecl>(function)) hidden.push_back(function);
        return;
    }
    // It is translated for each function that it is given, so only its own source can call it.
    auto is_function = [](const clang::ParmVarDecl *each) { return Translator::names_function(each->getType()); };
    if (llvm::any_of(function->parameters(), is_function)) return;
    Bytes refusal = attempt(is_for_device(function), [&] { translator.function_for(function, {}); });
    if (refusal.size) add_symbol(symbol_of(function), NO_ID, refusal);
}

// The host may look up any variable that is marked for the device, even a static one.
void Exporter::export_variable(const VarDecl *variable) {
    if (!variable->isThisDeclarationADefinition()) return;
    bool is_wanted = is_for_device(variable) || variable->isInvalidDecl() ||
                     is_always_emitted(unit.ast->GetGVALinkageForVariable(variable));
    if (!is_wanted) return;
    Bytes refusal =
        attempt(is_for_device(variable), [&] { translator.static_variable(variable, variable->getLocation()); });
    if (refusal.size) add_symbol(symbol_of(variable), NO_ID, refusal);
}

void Exporter::export_declaration(const clang::Decl *declaration) {
    if (!visited.insert(declaration).second) return;
    auto export_each = [&](auto declarations) {
        for (const clang::Decl *each : declarations) export_declaration(each);
    };
    // A source may add to one of kjit's namespaces.
    if (isa<clang::TranslationUnitDecl, clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
        return export_each(cast<clang::DeclContext>(declaration)->decls());
    if (is_in_library(unit, declaration->getLocation())) return;
    if (const auto *generic = dyn_cast<clang::FunctionTemplateDecl>(declaration))
        return export_each(generic->specializations());
    if (const auto *generic = dyn_cast<clang::ClassTemplateDecl>(declaration))
        return export_each(generic->specializations());
    if (const auto *generic = dyn_cast<clang::VarTemplateDecl>(declaration))
        return export_each(generic->specializations());
    if (declaration->isTemplated()) return;
    if (const auto *record = dyn_cast<CXXRecordDecl>(declaration)) export_each(record->decls());
    if (const auto *function = dyn_cast<FunctionDecl>(declaration)) export_function(function);
    if (const auto *variable = dyn_cast<VarDecl>(declaration)) export_variable(variable);
}

void Exporter::translate_bodies() {
    // Each body may add to the list.
    for (size_t i = 0; i < translator.pending.size(); i++) {
        Pending job = translator.pending[i];
        Bytes refusal = attempt(is_for_device(job.definition), [&] { translator.translate_body(job); });
        if (!refusal.size) continue;
        job.function->body = nullptr;
        refusals[job.function] = refusal;
    }
}

void Exporter::export_all() {
    export_declaration(unit.ast->getTranslationUnitDecl());
    translate_bodies();
    list_functions();
    list_variables();
    list_records();
    // The translator's tables are in the order of their addresses, which must not show in the object.
    std::sort(object.symbols.items, object.symbols.items + object.symbols.count,
              [](const Symbol &a, const Symbol &b) { return order_of(a) < order_of(b); });
}

} // namespace front
