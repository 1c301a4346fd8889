// Makes an object of a source: it translates all that other sources could use, and lists the symbols.
#ifndef COMPILER_FRONT_TRANSLATE_EXPORTER_H
#define COMPILER_FRONT_TRANSLATE_EXPORTER_H

#include "compiler/front/translate/translator.h"

extern "C" {
#include "compiler/ir/object.h"
}

namespace front {

class Exporter {
  public:
    Object &object;
    // A mistyped name may be why some code for the device was refused.
    bool suspects_misspelling = false;

    Exporter(Translator &translator, Object &object)
        : object(object), translator(translator), unit(translator.unit), module(translator.module) {}

    // exports.cpp. If the work is refused, this undoes it and returns the diagnostics.
    Bytes attempt(bool is_for_device, llvm::function_ref<void()> work);
    // Comes after the kernels have been declared.
    void export_all();

  private:
    struct Checkpoint {
        uint32_t types, variables, functions, kernels;
        size_t pending;
    };

    Translator &translator;
    Unit &unit;
    Module *module;
    llvm::DenseSet<const clang::Decl *> visited;
    std::vector<const FunctionDecl *> hidden; // from other sources, whose author may think otherwise
    llvm::DenseMap<const Function *, Bytes> refusals;

    // exports.cpp
    void roll_back(const Checkpoint &checkpoint);
    void export_function(const FunctionDecl *function);
    void export_variable(const VarDecl *variable);
    void export_declaration(const clang::Decl *declaration);
    void translate_bodies();

    // symbols.cpp
    Symbol new_symbol(SymbolKind kind, const clang::ValueDecl *declaration, Binding binding);
    Symbol symbol_of(const FunctionDecl *function);
    Symbol symbol_of(const VarDecl *variable);
    void add_symbol(Symbol symbol, uint32_t id, Bytes refusal = {});
    void list_functions();
    void list_variables();
    void list_records();
};

// symbols.cpp
bool is_for_device(const clang::Decl *declaration);

// kernels.cpp. Returns whether a mistyped name may be why some of it was refused.
bool translate_object(Unit &unit, const Faults &faults, Object &object);

} // namespace front

#endif
