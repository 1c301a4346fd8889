// Separate compilation. Each source becomes an object, and the objects become one module, before any pass has run.
#ifndef COMPILER_LINK_LINK_H
#define COMPILER_LINK_LINK_H

#include "compiler/compilation.h"

// Leaves the source's object as the compilation's code.
void make_object(Compilation *compilation);
// Leaves the module as the front end would: the kernels that were asked for, and all that they reach.
void link_objects(Compilation *compilation);

#endif
