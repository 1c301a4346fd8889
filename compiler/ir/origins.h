// Where each pointer may point, whatever the order of the statements. A pointer that was loaded from memory, lies in a
// struct or was made from an integer may point anywhere. The kernels of a module share the parameters' bits.
#ifndef COMPILER_IR_ORIGINS_H
#define COMPILER_IR_ORIGINS_H

#include "compiler/ir/uses.h"
#include "compiler/protocol/assumptions.h"

typedef struct {
    const Module *module;
    const Use *uses;
    Origins *of_variable, *of_result;
} Pointers;

Pointers pointers_of(const Module *module, const Use *uses);
Origins pointer_origins(const Pointers *pointers, const Node *pointer);
// Zero for a local whose address is never taken.
Origins place_origins(const Pointers *pointers, const Node *place);

typedef struct {
    Origins read, written;
    Origins exchanged; // by atomics and asynchronous copies
} Accesses;

// What a tree touches, in the functions that it calls too.
Accesses tree_accesses(const Pointers *pointers, Node *tree);

#endif
