#ifndef COMPILER_ANALYSIS_REPEATABLE_H
#define COMPILER_ANALYSIS_REPEATABLE_H

#include "compiler/ir/origins.h"

// Says why the kernel cannot be run again on a copy of its arguments' memory, to the same result and with no other
// effect. Returns NULL if nothing in its text is in the way.
const char *why_unrepeatable(const Pointers *pointers, const Function *kernel);

#endif
