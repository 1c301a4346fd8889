// What the tests of textures and surfaces share.
#ifndef TESTS_TEXTURES_H
#define TESTS_TEXTURES_H

#include "tests/harness.h"

#define MODES(...) (&(kjit_texture_options){.size = sizeof(kjit_texture_options), __VA_ARGS__})
// Gives a rank and then a shape.
#define SHAPE(...) sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), ((const int64_t[]){__VA_ARGS__})

static inline kjit_array *shaped_in(kjit_context *context, kjit_type type, size_t rank, const int64_t *shape,
                                    const void *host) {
    kjit_array *array;
    OK(kjit_array_shaped(&array, context, type, rank, shape, NULL));
    if (host) OK(kjit_array_write(array, kjit_array_count(array), host));
    return array;
}

// It takes over the array.
static inline kjit_texture *texture_of(kjit_array *array, const kjit_texture_options *options) {
    kjit_texture *texture;
    OK(kjit_texture_new(&texture, array, options));
    kjit_array_free(array);
    return texture;
}

#define SHAPED(...) shaped_in(device_context(), __VA_ARGS__)

static inline kjit_kernel *lowered_kernel(kjit_context *context, const char *source, kjit_lowering lowering) {
    kjit_module *module;
    kjit_kernel *kernel;
    OK(kjit_module_from_source(&module, context, source, OPTIONS(.lowering = lowering)));
    OK(kjit_kernel_find(&kernel, module, "k"));
    kjit_module_free(module);
    return kernel;
}

#endif
