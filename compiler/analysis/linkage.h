// Which of the module's variables a later cubin, of a template instance or a variant, must reach where the first has
// them. Of the rest it keeps copies, which are faster to read.
#ifndef COMPILER_ANALYSIS_LINKAGE_H
#define COMPILER_ANALYSIS_LINKAGE_H

#include "compiler/ir/ir.h"

// Gives an array by variable.
bool *variables_to_link(const Module *module);

static inline bool kernels_may_write(const Variable *variable) {
    return variable->space == SPACE_GLOBAL && !(variable->qualifiers & QUALIFIER_CONST);
}

#endif
