#ifndef COMPILER_IR_VERIFY_H
#define COMPILER_IR_VERIFY_H

#include "compiler/ir/ir.h"

// Returns NULL if the module keeps the IR's rules, or else describes the first that it breaks.
const char *module_verify(Module *module);

#endif
