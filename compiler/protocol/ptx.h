// What code that kjit did not write says of itself.
#ifndef COMPILER_PROTOCOL_PTX_H
#define COMPILER_PROTOCOL_PTX_H

#include "compiler/protocol/artifact.h"

// Adds the kernels and variables, each named by its symbol. Returns NULL, or what is wrong with the text.
const char *ptx_read(Artifact *artifact, Arena *arena, const char *ptx);

// A kernel of which nothing may be assumed, with no parameters yet.
Signature opaque_kernel(const char *symbol);
// The parameter at this index, known only by its place and size.
kjit_parameter_info opaque_parameter(Arena *arena, uint32_t index, size_t offset, size_t size);

#endif
