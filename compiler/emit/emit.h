// IR to CUDA C++.
#ifndef COMPILER_EMIT_EMIT_H
#define COMPILER_EMIT_EMIT_H

#include "compiler/compilation.h"

// Leaves the text and each function's symbol in the compilation.
void emit_cuda(Compilation *compilation);

#endif
