// NVRTC, loaded into the helper process.
#ifndef COMPILER_WORKER_NVRTC_H
#define COMPILER_WORKER_NVRTC_H

#include "compiler/compilation.h"

// Always returns the one instance. If loading failed, the first stage reports why.
Nvrtc *nvrtc_load(const char *path);
int nvrtc_version(const Nvrtc *nvrtc);

// Stages. The first settles the architecture and the CUDA version; the second turns the emitted text into code.
void nvrtc_choose_target(Compilation *compilation);
void nvrtc_compile(Compilation *compilation);

#endif
