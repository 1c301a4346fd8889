// NVRTC, loaded into the helper process.
#ifndef COMPILER_WORKER_NVRTC_H
#define COMPILER_WORKER_NVRTC_H

#include "compiler/compilation.h"

// The one instance. It is loaded by the first compile that needs it.
Nvrtc *nvrtc_at(const char *path);
int nvrtc_version(const Nvrtc *nvrtc);

// Stages. The first settles the architecture and the CUDA version; the second turns the emitted text into code.
void nvrtc_choose_target(Compilation *compilation);
void nvrtc_compile(Compilation *compilation);

#endif
