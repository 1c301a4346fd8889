// The passes over the IR, one a file. pipeline.c gives their order.
#ifndef COMPILER_PASSES_PASSES_H
#define COMPILER_PASSES_PASSES_H

#include "compiler/compilation.h"

// Reports each use of a builtin that the target lacks, at the user's line. Changes nothing.
void pass_gates(Compilation *compilation);

// Leaves in each function the effects of its body and of all that it calls.
void pass_effects(Compilation *compilation);

// Turns each multiply that feeds an add into fma, so that the rounding is fixed before any device sees the code.
// Must come before any pass that specialises.
void pass_fuse(Compilation *compilation);

// Needs the effects. Leaves each kernel's signature in the artifact, and refuses parameters that cannot be passed.
void pass_signatures(Compilation *compilation);

// Needs the signatures, and does nothing unless checks were asked for. Guards each access whose object it can follow,
// and gives each kernel the parameters that BoundsReport describes.
void pass_bounds(Compilation *compilation);

// For a GPU only. Keeps ptxas from miscompiling a barrier or shuffle that follows a recursive call.
void pass_recursion(Compilation *compilation);

#endif
