// Checks a launch's arguments against the kernel's signature, and converts them.
#ifndef RUNTIME_ARGUMENTS_H
#define RUNTIME_ARGUMENTS_H

#include "runtime/module.h"

// Large, but only the part in use is ever touched.
typedef struct {
    _Alignas(16) unsigned char bytes[MAX_PARAMETER_BYTES];
    void *each[MAX_PARAMETERS];
} Arguments;

kjit_status arguments_pack(Arguments *packed, const kjit_kernel *kernel, const kjit_arg *args, size_t count);
// The bytes that an argument for a pointer stands for, or UNKNOWN_EXTENT for a raw one.
uint64_t argument_extent(const kjit_arg *arg);

#endif
