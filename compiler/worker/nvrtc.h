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

// One text for NVRTC, and what came of it.
typedef struct {
    const char *name, *text;
    StringList options, header_names, header_texts;
    StringList expressions; // each names a kernel or a variable
    StringList symbols;     // of those, if it compiled
    const char *log;
} NvrtcJob;

// The options that the request gives any text.
StringList nvrtc_options(Compilation *compilation);
// Leaves the code and the PTX in the compilation. Returns false if NVRTC refused the text, and gives up on any other
// failure.
bool nvrtc_run(Compilation *compilation, NvrtcJob *job);
// The folder that holds NVRTC, and the handle that dlopen gave for it.
const char *nvrtc_folder(const Nvrtc *nvrtc);
void *nvrtc_library(const Nvrtc *nvrtc);

#endif
