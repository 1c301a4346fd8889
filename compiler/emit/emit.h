// IR to CUDA C++.
#ifndef COMPILER_EMIT_EMIT_H
#define COMPILER_EMIT_EMIT_H

#include "compiler/compilation.h"

// Leaves the text in the compilation, and each kernel's symbol in its signature.
void emit_cuda(Compilation *compilation);
// Leaves only the symbols, as that text would have them.
void emit_symbols(Compilation *compilation);
// Leaves C for the host as the compilation's code. Its first line declares the function that loads the module.
void emit_declarations(Compilation *compilation);

#endif
