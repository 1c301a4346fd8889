// The front end: source to IR. It is the only code that sees clang. clang decides what the program means, in parse/,
// and translate/ reads the answer.
#ifndef COMPILER_FRONT_FRONT_H
#define COMPILER_FRONT_FRONT_H

#include "compiler/compilation.h"
#include "compiler/ir/object.h"

// Leaves in the module the kernels that were asked for and all that they reach, and records what was included. It
// returns even if it fails, with the compilation's status set, since longjmp must not cross its frames.
void front_translate(Compilation *compilation);
// Leaves in the module all that the source offers to others, and gives the object its kernels and symbols. Returns
// whether a thorough parse, which is slow, might explain a refusal better.
bool front_translate_object(Compilation *compilation, Object *object, bool is_thorough);
const char *front_clang_version(Arena *arena);

#endif
