// The text that clang reads from memory: the stand-in headers, and the declarations that derive from kjit's tables.
#ifndef COMPILER_FRONT_PRELUDE_H
#define COMPILER_FRONT_PRELUDE_H

#include "compiler/compilation.h"

// Where clang finds kjit's headers. No disk has it.
#define LIBRARY_FOLDER "/<kjit>/"

// Returns NULL if kjit has no such header. Every source starts with "kjit/start.h".
const char *library_file(Compilation *compilation, const char *name);

// What a source with these identifiers needs of the declarations that nvcc includes unasked. It is to be preprocessed.
const char *unasked_declarations(Arena *arena, StringList names);
// Its two parts. With NULL for the names, every header is included.
void write_unasked_includes(const StringList *names, Buffer *out);
void write_host_function(const char *name, Buffer *out);

// Whether it is named like the macros by which a program steers a header. Any other is hidden from the headers.
bool may_steer_library(const char *macro);

// What declares a vector type or a builtin of the global namespace, or NULL. The text is not to be preprocessed.
const char *generated_declarations(const char *name);
void each_generated_name(void (*visit)(void *data, const char *name), void *data);

#endif
