// The pointers whose origin cannot be read off the expression that uses them.
#ifndef COMPILER_ANALYSIS_JOINS_H
#define COMPILER_ANALYSIS_JOINS_H

#include "compiler/ir/origins.h"

typedef struct {
    Origins indirect; // reach a value that is selected, returned, or held in a variable that changes
    Origins mixed;    // meet another origin in such a value
    Origins escaped;  // are stored in memory or in a struct, made into an integer, or given to inline asm
} Joins;

// Includes the functions that the tree calls.
Joins tree_joins(const Pointers *pointers, Node *tree);

static inline bool origins_are_several(Origins origins) { return origins & (origins - 1); }

#endif
