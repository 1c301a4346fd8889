#ifndef COMPILER_FRONT_HINTS_H
#define COMPILER_FRONT_HINTS_H

#include "base/arena.h"
#include "base/buffer.h"

// Adds kjit's own explanation to one of clang's messages, if there is one. `line` is the line that it is about.
const char *with_hint(Arena *arena, const char *message, Bytes line);

#endif
