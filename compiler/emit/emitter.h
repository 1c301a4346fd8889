// What the emitter's files share.
#ifndef COMPILER_EMIT_EMITTER_H
#define COMPILER_EMIT_EMITTER_H

#include "compiler/compilation.h"

typedef struct {
    Compilation *compilation;
    const Module *module;
    Arena *arena;
    Buffer *out;
    const char **type_names, **variable_names, **function_names; // by id
    bool *is_raw;                                                // by variable: declared as bytes
    const bool *is_linked;                                       // by variable; NULL in a module's first cubin
    bool is_in_initial_value;
    Map module_names, local_names;
    Map needed; // helpers and headers, by name
    Map hidden; // the expressions that go through kjit_unranged
    Map fenced; // the statements that follow a kjit_fence_branch
    StringList helpers, headers;
    Position line; // what the next line of output counts as
    int indent;
} Emitter;

#define PUT(e, ...) buffer_printf((e)->out, __VA_ARGS__)

enum { PRECEDENCE_COMMA = 1, PRECEDENCE_ASSIGN, PRECEDENCE_SELECT, PRECEDENCE_UNARY = 14, PRECEDENCE_POSTFIX };

// An instance shares its module's variables, and reaches some through a pointer that the runtime sets.
static inline bool is_linked(const Emitter *e, const Variable *variable) {
    return e->is_linked && e->is_linked[variable->id];
}

// NVRTC's dim3 has a constructor, which makes `{}` ones and keeps it out of unions. So it is written as uint3.
static inline bool is_dim3(const Type *type) { return type->is_native && strcmp(type->name, "dim3") == 0; }

// names.c
void name_module(Emitter *e);
const char *name_local(Emitter *e, const Variable *variable);
const char *field_name(Emitter *e, const Type *record, uint32_t index);
const char *declare(Emitter *e, const Type *type, unsigned qualifiers, const char *name);
static inline const char *spell(Emitter *e, const Type *type) { return declare(e, type, 0, ""); }

// records.c
void emit_records(Emitter *e);

// expressions.c. Adds parentheses if the expression binds less tightly than `precedence`.
void emit_expression(Emitter *e, const Node *node, int precedence);
// For a place that is changed, and a value that is converted or unused: a bit-field is not cast to its type.
void emit_uncast(Emitter *e, const Node *node, int precedence);
void emit_initializer(Emitter *e, const Node *value);

// lowering.c
void emit_builtin(Emitter *e, const Node *call);
const char *opaque_spelling(Emitter *e, const Type *type);
// Adds each helper that the text names, after those that the helper names in turn.
void need_helpers(Emitter *e, const char *text);
// The headers and helpers that the code turned out to need.
void emit_support(Emitter *e);

// statements.c
void start_line(Emitter *e, Position position);
void emit_block(Emitter *e, const Node *block);
void emit_variable(Emitter *e, const Variable *variable, const char *name);

#endif
