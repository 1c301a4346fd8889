// What the files of the linker share. It starts from the kernels, and copies into the module only what they reach, so a
// large library costs little.
#ifndef COMPILER_LINK_LINKER_H
#define COMPILER_LINK_LINKER_H

#include "compiler/compilation.h"
#include "compiler/ir/object.h"

typedef struct {
    const char *name; // its source's
    Object object;
    Module *module; // its own, in which the functions have no bodies
    Bytes *bodies;
    uint32_t first_file; // where its files start among those of the linked module
    // By their ids in its own module: the symbols, and what each thing has become.
    const Symbol **symbols[SYMBOL_KIND_COUNT];
    Function **functions;
    Variable **variables;
    const Type **types;
    bool *is_open; // a record whose fields are being linked
} Input;

typedef struct Definition {
    Input *input;
    const Symbol *symbol;
    struct Definition *next; // of the same name, in a later source
} Definition;

typedef struct {
    Input *input;
    uint32_t id;
} PendingBody;

// A record's fields are given to the linked type by the first source that has them, and compared in the others.
typedef struct {
    Input *input;
    const Type *record;
    struct NamedRecord *named;
} PendingFields;

typedef struct {
    Compilation *compilation;
    Module *module;
    Arena *arena;
    LIST(Input) inputs;
    Map definitions;              // by their mangled names
    Map named_records, by_layout; // the linked types
    LIST(PendingBody) bodies;
    LIST(PendingFields) fields;
} Linker;

// Positions that are passed alone are the linked module's.
static inline Position linked_position(const Input *input, Position position) {
    position.file += input->first_file;
    return position;
}

static inline Position position_of_symbol(const Input *input, const Symbol *symbol) {
    return linked_position(input, symbol->position);
}

// symbols.c
void gather_definitions(Linker *linker);
// The definition that a symbol stands for. It stops the compile if there is none, or more than one.
const Definition *resolve(Linker *linker, const Input *input, const Symbol *symbol, Position user);
// Reports diagnostics that an object has kept, and stops. `name`, if given, is what `user` reached.
__attribute__((noreturn)) void pass_on_refusal(Linker *linker, Bytes refusal, const char *name, Position user);
// Ends an error with a note, and stops.
#define STOP_WITH_NOTE(linker, ...)                                  \
    (report((linker)->compilation, KJIT_SEVERITY_NOTE, __VA_ARGS__), \
     compilation_stop((linker)->compilation, KJIT_ERROR_COMPILE))

// types.c
const Type *link_type(Linker *linker, Input *input, const Type *type);

// load.c
Function *link_function(Linker *linker, Input *input, uint32_t id, Position user);
Variable *link_variable(Linker *linker, Input *input, uint32_t id, Position user);
void link_bodies(Linker *linker);

// mismatches.c. Each stops the compile unless a source's own idea of a thing agrees with the definition.
void check_function(Linker *linker, Input *input, const Symbol *symbol, const Definition *definition);
void check_inline_function(Linker *linker, const Input *input, const Symbol *symbol, const Definition *definition);
void check_variable(Linker *linker, Input *input, const Symbol *symbol, const Definition *definition);

// kernels.c
void link_kernels(Linker *linker);

#endif
