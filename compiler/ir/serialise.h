// The IR as bytes. Only the build of kjit that wrote them reads them.
#ifndef COMPILER_IR_SERIALISE_H
#define COMPILER_IR_SERIALISE_H

#include "compiler/ir/ir.h"

void module_pack(const Module *module, Buffer *bytes);
// Returns a verified module, or NULL if the bytes are damaged. Its strings point into `bytes`.
Module *module_unpack(Arena *arena, Bytes bytes);

#endif
