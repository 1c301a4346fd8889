// A copy of the memory that a launch can reach, on which it may be run any number of times.
#ifndef RUNTIME_LAUNCH_VARIANTS_SANDBOX_H
#define RUNTIME_LAUNCH_VARIANTS_SANDBOX_H

#include "runtime/launch/variants/specialiser.h"

// A stretch of the user's memory. An image holds the bytes of all of them, each at its offset.
typedef struct {
    uint64_t start, size, offset;
    const Exported *variable; // if it is one; code finds those itself, so they are used in place and put back
} Stretch;

typedef struct {
    const kjit_kernel *kernel;
    const Launch *launch;
    const kjit_arg *args;
    Stretch *stretches;
    size_t count;
    uint64_t copied_bytes, image_bytes; // the variables come after what is copied
    uint64_t allocation, base;          // on the device
    unsigned char *before;              // an image
} Sandbox;

// Waits for the launch's stream. The caller holds the module's lock, and frees the sandbox whatever this returns.
kjit_status sandbox_open(Sandbox *sandbox, const kjit_kernel *kernel, const Launch *launch, const kjit_arg *args);
// Runs the variant, or with none the general kernel, and leaves the memory that results in `image`.
kjit_status sandbox_run(const Sandbox *sandbox, const Variant *variant, unsigned char *image);
void sandbox_free(Sandbox *sandbox);

uint64_t launch_pointer(const Launch *launch, size_t parameter);

#endif
