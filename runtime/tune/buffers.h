// The memory that a tuned kernel may write: kept as it was, and compared with what the first run left.
#ifndef RUNTIME_TUNE_BUFFERS_H
#define RUNTIME_TUNE_BUFFERS_H

#include "runtime/launch/module.h"

typedef struct {
    size_t parameter;
    kjit_type type;
    uint64_t address, size, original;
    const kjit_texture *surface; // if set, `address` is room for a copy of its texels
    char *expected;              // NULL for scratch memory
} Watched;

typedef struct {
    Device *device;
    Watched *watched;
    size_t count;
    char *scratch;
    bool has_reference;
} Buffers;

// The arguments have been checked against the kernel.
kjit_status buffers_keep(Buffers *buffers, const kjit_kernel *kernel, const kjit_arg *args,
                         const kjit_tune_options *options);
kjit_status buffers_restore(const Buffers *buffers);
// The first call takes the reference. Later ones fail with KJIT_ERROR_CHECK where the output differs from it.
kjit_status buffers_compare(Buffers *buffers, const kjit_kernel *kernel, double tolerance);
void buffers_free(Buffers *buffers);

#endif
