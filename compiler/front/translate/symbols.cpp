// An object's symbols. Their mangled names and their linkage are clang's, so they resolve as a C++ linker's would.
#include "compiler/front/translate/exporter.h"

namespace front {
namespace {

Binding binding_of(const clang::Decl *definition, clang::GVALinkage linkage) {
    if (linkage == clang::GVA_Internal) return BINDING_LOCAL;
    if (linkage != clang::GVA_StrongExternal) return BINDING_INLINE;
    return definition->getMostRecentDecl()->hasAttr<clang::WeakAttr>() ? BINDING_WEAK : BINDING_STRONG;
}

// Zero where the source does not spell the body out by itself.
uint32_t body_hash(const FunctionDecl *definition) {
    if (const FunctionDecl *pattern = definition->getTemplateInstantiationPattern()) definition = pattern;
    if (definition->isImplicit() || definition->isDefaulted() || definition->getParentFunctionOrMethod()) return 0;
    return const_cast<FunctionDecl *>(definition)->getODRHash();
}

} // namespace

bool is_for_device(const clang::Decl *declaration) {
    declaration = declaration->getMostRecentDecl();
    return find_mark(declaration, "kjit.device") || find_mark(declaration, "kjit.constant") ||
           find_mark(declaration, "kjit.global");
}

Symbol Exporter::new_symbol(SymbolKind kind, const clang::ValueDecl *declaration, Binding binding) {
    std::string name;
    llvm::raw_string_ostream out(name);
    clang::PrintingPolicy policy = unit.ast->getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    declaration->getNameForDiagnostic(out, policy, !declaration->getParentFunctionOrMethod());
    bool has_linkage = binding != BINDING_LOCAL && !declaration->isInvalidDecl();
    Symbol symbol = {};
    symbol.kind = kind;
    symbol.binding = binding;
    symbol.mangled = has_linkage ? translator.keep(translator.mangled(declaration)) : "";
    symbol.name = translator.keep(name);
    symbol.type = translator.keep(translator.spelling(declaration->getType()));
    symbol.position = translator.at(declaration->getLocation());
    symbol.is_for_device = is_for_device(declaration);
    return symbol;
}

Symbol Exporter::symbol_of(const FunctionDecl *function) {
    const FunctionDecl *definition = nullptr;
    if (function->isInvalidDecl()) return new_symbol(SYMBOL_FUNCTION, function, BINDING_STRONG);
    if (!function->hasBody(definition)) return new_symbol(SYMBOL_FUNCTION, function, BINDING_UNDEFINED);
    Binding binding = is_in_library(unit, definition->getLocation())
                          ? BINDING_LOCAL
                          : binding_of(definition, unit.ast->GetGVALinkageForFunction(definition));
    Symbol symbol = new_symbol(SYMBOL_FUNCTION, definition, binding);
    if (binding == BINDING_INLINE) symbol.body_hash = body_hash(definition);
    return symbol;
}

Symbol Exporter::symbol_of(const VarDecl *variable) {
    if (variable->isInvalidDecl()) return new_symbol(SYMBOL_VARIABLE, variable, BINDING_STRONG);
    const VarDecl *initialised = nullptr, *definition = variable->getDefinition();
    variable->getAnyInitializer(initialised);
    if (!variable->isExternallyVisible())
        return new_symbol(SYMBOL_VARIABLE, definition ? definition : variable, BINDING_LOCAL);
    // Each source sees the value of `static const int n = 4;` in a class, whichever of them defines it.
    if (initialised && initialised->getLexicalDeclContext()->isRecord())
        return new_symbol(SYMBOL_VARIABLE, initialised, BINDING_INLINE);
    if (!definition) return new_symbol(SYMBOL_VARIABLE, variable, BINDING_UNDEFINED);
    Binding binding = binding_of(definition, unit.ast->GetGVALinkageForVariable(definition));
    return new_symbol(SYMBOL_VARIABLE, definition, binding);
}

void Exporter::add_symbol(Symbol symbol, uint32_t id, Bytes refusal) {
    symbol.id = id;
    symbol.refusal = refusal;
    LIST_ADD(module->arena, object.symbols, symbol);
}

void Exporter::list_functions() {
    for (const auto &[key, function] : translator.functions) {
        const auto &[declaration, arguments] = key;
        Symbol symbol =
            arguments.empty() ? symbol_of(declaration) : new_symbol(SYMBOL_FUNCTION, declaration, BINDING_LOCAL);
        add_symbol(symbol, function->id, refusals.lookup(function));
    }
    for (const FunctionDecl *function : hidden) {
        if (translator.functions.count({function->getCanonicalDecl(), {}})) continue;
        Symbol symbol = new_symbol(SYMBOL_FUNCTION, function, BINDING_LOCAL);
        if (function->isExternallyVisible()) symbol.binding = BINDING_INLINE;
        add_symbol(symbol, NO_ID);
    }
}

void Exporter::list_variables() {
    for (const auto &[key, variable] : translator.statics) {
        const VarDecl *declaration = translator.declarations.lookup(variable);
        if (!declaration) continue;
        Symbol symbol = symbol_of(declaration);
        // The name of a function's static, or of a lambda among a template's arguments, holds a place in this source.
        if (symbol.binding == BINDING_INLINE && (declaration->isStaticLocal() || strchr(variable->link_name, '(')))
            variable->link_name = symbol.mangled;
        add_symbol(symbol, variable->id);
    }
}

// The others are known by their layout alone.
void Exporter::list_records() {
    std::unique_ptr<clang::MangleContext> mangler(unit.ast->createMangleContext());
    for (const auto &[declaration, record] : translator.records) {
        if (!record.type || record.type->is_native) continue;
        if (!declaration->hasNameForLinkage() || !declaration->isExternallyVisible()) continue;
        std::string mangled;
        llvm::raw_string_ostream out(mangled);
        mangler->mangleCXXRTTIName(unit.ast->getRecordType(declaration), out);
        Symbol symbol = {};
        symbol.kind = SYMBOL_RECORD;
        symbol.binding = declaration->isCompleteDefinition() ? BINDING_INLINE : BINDING_UNDEFINED;
        symbol.mangled = translator.keep(mangled);
        symbol.name = record.type->name;
        symbol.position = translator.at(declaration->getLocation());
        add_symbol(symbol, record.type->id);
    }
}

} // namespace front
