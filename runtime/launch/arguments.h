// Checks a launch's arguments against the kernel's signature, and converts them.
#ifndef RUNTIME_LAUNCH_ARGUMENTS_H
#define RUNTIME_LAUNCH_ARGUMENTS_H

#include "runtime/launch/module.h"
#include "runtime/memory/texture.h"

// Large, but only the part in use is ever touched.
typedef struct {
    // One for each of the signature's facts. Where there is a kjit::array or a member, they are in `expanded`.
    const kjit_arg *given;
    _Alignas(16) unsigned char bytes[MAX_PARAMETER_BYTES];
    void *each[MAX_PARAMETERS];
    kjit_arg expanded[MAX_EXPANDED_PARAMETERS];
} Arguments;

kjit_status arguments_pack(Arguments *packed, const kjit_kernel *kernel, const kjit_arg *args, size_t count);

static inline bool argument_is_texture(const kjit_arg *arg) {
    return arg->kind == KJIT_ARG_TEXTURE || arg->kind == KJIT_ARG_SURFACE;
}

// What an argument that fits an integer parameter passes.
static inline uint64_t argument_integer(const kjit_arg *arg) {
    if (!argument_is_texture(arg)) return arg->as.u;
    return arg->kind == KJIT_ARG_TEXTURE ? arg->as.texture->made.object : arg->as.texture->made.surface;
}

// The buffer that must hear of the stream of a launch with this argument, or NULL.
static inline kjit_buffer *argument_buffer(const kjit_arg *arg) {
    if (arg->kind == KJIT_ARG_ARRAY) return arg->as.array ? arg->as.array->info.buffer : NULL;
    return argument_is_texture(arg) ? arg->as.texture->buffer : NULL;
}

// The bytes that an argument for a pointer stands for, or UNKNOWN_EXTENT for a raw one.
static inline uint64_t argument_extent(const kjit_arg *arg) {
    if (!arg->as.pointer) return 0;
    if (arg->kind == KJIT_ARG_ARRAY) return arg->as.array->bytes;
    return arg->kind == KJIT_ARG_SPAN ? arg->size : UNKNOWN_EXTENT;
}

// Where they start. An array with a negative stride lies before its own address too.
static inline uint64_t argument_start(const kjit_arg *arg) {
    return arg->kind == KJIT_ARG_ARRAY && arg->as.array ? arg->as.array->start : (uintptr_t)arg->as.pointer;
}

#endif
