#ifndef COMPILER_PIPELINE_H
#define COMPILER_PIPELINE_H

#include "compiler/compilation.h"

// Needs the request, NVRTC and an arena. Leaves a status, diagnostics and, on success, the artifact.
void pipeline_run(Compilation *compilation);
// Frees what is not in the arena.
void compilation_free(Compilation *compilation);

#endif
