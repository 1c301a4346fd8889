// The IR as bytes. Only the build of kjit that wrote them reads them.
#ifndef COMPILER_IR_SERIALISE_H
#define COMPILER_IR_SERIALISE_H

#include "compiler/ir/ir.h"

void module_pack(const Module *module, Buffer *bytes);
// Returns a verified module, or NULL if the bytes are damaged. Its strings point into `bytes`.
Module *module_unpack(Arena *arena, Bytes bytes);

// For a linker, which reads only the bodies that it reaches. A function may have none, and nothing is verified.
void module_pack_apart(const Module *module, Buffer *bytes);
// Gives the bodies' bytes, by function. Both return NULL if the bytes are damaged.
Module *module_unpack_heads(Arena *arena, Bytes bytes, Bytes **bodies);
Node *module_unpack_body(Module *module, Bytes body);

#endif
