#ifndef COMPILER_IR_PRINT_H
#define COMPILER_IR_PRINT_H

#include "compiler/ir/ir.h"

// Writes the module for people to read. The form is not stable, and nothing parses it.
void module_print(const Module *module, Buffer *text);

#endif
