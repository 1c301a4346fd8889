// What a successful compile produces, and what a cache entry holds.
#ifndef COMPILER_ARTIFACT_H
#define COMPILER_ARTIFACT_H

#include "base/arena.h"
#include "base/buffer.h"
#include "kjit.h"

enum { MAX_PARAMETER_BYTES = 4096, MAX_PARAMETERS = 1024 };

typedef struct {
    const char *name, *symbol;
    uint32_t function; // its id in the IR
    unsigned effects;
    unsigned max_threads; // from __launch_bounds__, or 0
    LIST(kjit_parameter_info) parameters;
} Signature;

typedef struct {
    Bytes code;
    Bytes ir;
    const char *warnings;
    LIST(Signature) kernels;
} Artifact;

void artifact_pack(const Artifact *artifact, Buffer *bytes);
// The artifact points into `bytes`.
bool artifact_unpack(Artifact *artifact, Arena *arena, Bytes bytes);

#endif
