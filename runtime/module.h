#ifndef RUNTIME_MODULE_H
#define RUNTIME_MODULE_H

#include "runtime/compile.h"

// A kernel lives inside its module, and a handle to one is a reference to the module.
struct kjit_kernel {
    kjit_module *module;
    Device *device;
    const Signature *signature;
    void *entry; // NULL until first found
    kjit_kernel_info info;
    bool checks_bounds; // it takes the hidden parameters of BoundsReport
    // The last answers of the occupancy calculation, each packed with its question.
    atomic_uint_least64_t cover_memo, resident_memo;
};

struct kjit_module {
    atomic_uint references;
    kjit_context *context;
    kjit_output *output;
    void *program;
    pthread_mutex_t lock; // guards the first finding of each kernel, and the report
    uint64_t bounds_report;
    kjit_kernel kernels[];
};

#endif
