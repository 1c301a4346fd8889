#ifndef COMPILER_ANALYSIS_POLLING_H
#define COMPILER_ANALYSIS_POLLING_H

#include "compiler/ir/origins.h"

// Whether the tree, or a function that it calls, can see what another kernel or the host does meanwhile: by a volatile
// read or an atomic's result in global memory, by inline asm, or by sleeping or reading the clock between plain reads.
bool tree_polls(const Pointers *pointers, Node *tree);

#endif
