// The start of a native source, which is worth precompiling if it includes a large library.
#ifndef COMPILER_PROTOCOL_PREAMBLE_H
#define COMPILER_PROTOCOL_PREAMBLE_H

#include "base/buffer.h"

// The preamble is whole lines of comments, #define and #include <...>, up to the last include of a large library. Its
// size is zero if there is none.
size_t preamble_size(const char *source);
// Adds its directives, and not its comments.
void preamble_pack(const char *source, Buffer *bytes);

#endif
