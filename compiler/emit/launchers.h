// The launch functions of a typed header.
#ifndef COMPILER_EMIT_LAUNCHERS_H
#define COMPILER_EMIT_LAUNCHERS_H

#include "base/arena.h"
#include "base/buffer.h"

typedef struct {
    const char *name, *declaration;
    const char *argument;     // the kjit_arg that is made of it
    const char *pointer_type; // such as "const float *", or NULL if it is no plain pointer
} LaunchParameter;

typedef struct {
    const char *name, *kernel;
    LIST(LaunchParameter) parameters; // those after the module and the config
} Launcher;

void write_launcher(const Launcher *launcher, Buffer *out);

#endif
