// A bundle in memory. docs/bundles.md describes its bytes.
#ifndef RUNTIME_BUNDLE_BUNDLE_H
#define RUNTIME_BUNDLE_BUNDLE_H

#include "runtime/compile/compile.h"

typedef struct {
    const char *arch;
    bool is_ptx;
    int nvrtc_version;
    Artifact artifact;
} BundleTarget;

typedef struct {
    const char *stamp; // of the build that wrote it, which alone can read its IR
    Request source;    // with its files, and no goal or architecture
    LIST(BundleTarget) targets;
} Bundle;

// Whether it has any that the first two versions of the format cannot hold.
bool has_later_options(const Request *item);
void bundle_write(const Bundle *bundle, Buffer *bytes);
// The bundle points into `bytes`.
kjit_status bundle_read(Bundle *bundle, Arena *arena, Bytes bytes);

// Gives what the context's device should load. `is_final` says that no variant can be made of it.
kjit_status bundle_open(kjit_output **output, bool *is_final, kjit_context *context, Bytes bytes);

#endif
