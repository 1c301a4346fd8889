// The list of a kernel's loads and stores, in the normal form.
#ifndef COMPILER_ANALYSIS_ACCESSES_H
#define COMPILER_ANALYSIS_ACCESSES_H

#include "compiler/analysis/affine.h"
#include "compiler/ir/origins.h"

typedef struct {
    Node *statement;
    const Node *place; // NULL for a builtin, which may touch anything
    Affine address;
    bool is_store;
    const Node *loop; // the innermost that it is in
    double count;     // of the times that one thread makes it, with a guess for each loop that is not counted
} Access;

typedef LIST(Access) AccessList;

enum { GUESSED_TURNS = 16 };

AccessList accesses_in(Nest *nest, Node *tree);
// Whether they are in different arrays, as the launch has shown, or in different parts of one.
bool accesses_are_apart(const Nest *nest, const Access *a, const Access *b);
// In bytes. It is known only if it is a constant.
Affine distance_between(const Nest *nest, const Access *a, const Access *b);
// Whether they are always of the same whole element.
bool accesses_coincide(const Nest *nest, const Access *a, const Access *b);

// The place in memory that the statement reads or writes, if any.
Node *accessed_place(const Node *statement);
// The variable that it lies in, or the parameter that its pointer came from. NULL if that could be any.
const Variable *place_root(const Nest *nest, const Node *place);
const Variable *pointer_root(const Nest *nest, const Node *pointer);
bool place_is_in_memory(const Node *place);
static inline unsigned builtin_effects(const Node *value) {
    return value && value->kind == NODE_BUILTIN ? builtins[value->builtin].effects : 0;
}
static inline bool joins_warp(const Node *value) { return builtin_effects(value) & EFFECT_WARP; }
static inline bool joins_block(const Node *value) {
    return builtin_effects(value) & EFFECT_BARRIER && !joins_warp(value);
}
// Waiting for other threads, or for a copy, counts as writing all memory.
static inline bool builtin_writes(const Node *value) {
    return builtin_effects(value) & (EFFECT_WRITES | EFFECT_BARRIER | EFFECT_WARP | EFFECT_ASYNC | EFFECT_ATOMIC);
}
static inline bool builtin_touches_memory(const Node *value) {
    return builtin_writes(value) || builtin_effects(value) & EFFECT_READS;
}
// Whether it is in its loop's body itself, under no condition.
bool is_made_every_turn(const Access *access);
// Whether a statement that declares a variable could fault, or be noticed, if it ran ahead of its guard.
bool is_unsafe_to_speculate(const Node *statement);

// Gives -1 for what is no parameter.
int parameter_number(const Nest *nest, const Variable *variable);
bool base_is_aligned(const Nest *nest, const Variable *base);
// Whether so many elements of its type would make one access, if they were aligned neighbours.
bool place_can_widen(const Node *place, uint64_t count);
// Whether `count` elements along `atom` can be accessed as one, from each value of it that is a multiple of `count`.
// The elements may run forward or backward.
bool access_can_widen(const Nest *nest, const Access *access, const Variable *atom, uint64_t count);

#endif
