// Which of a kernel's integer parameters act as sizes, and are not mere data such as a seed.
#ifndef COMPILER_ANALYSIS_SIZES_H
#define COMPILER_ANALYSIS_SIZES_H

#include "compiler/ir/origins.h"

// A bit for each that may reach an address, a test or a divisor. It is a guess, on which only speed may depend.
Origins size_parameters(const Module *module, const Function *kernel);

#endif
