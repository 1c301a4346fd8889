// PTX and cubins that were made elsewhere.
#ifndef RUNTIME_COMPILE_FOREIGN_H
#define RUNTIME_COMPILE_FOREIGN_H

#include "runtime/compile/output.h"

// Gives an output that a module can load.
kjit_status foreign_open(kjit_output **output, Bytes code);

// cubin.c. As ptx_read.
const char *cubin_read(Artifact *artifact, Arena *arena, Bytes cubin);

#endif
