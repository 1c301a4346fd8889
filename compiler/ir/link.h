// Joins modules.
#ifndef COMPILER_IR_LINK_H
#define COMPILER_IR_LINK_H

#include "compiler/ir/ir.h"

// Moves all of `other`, which must be in the same arena, into the module. Structs that are alike become one.
void module_link(Module *module, Module *other);

#endif
