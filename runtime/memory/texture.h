#ifndef RUNTIME_MEMORY_TEXTURE_H
#define RUNTIME_MEMORY_TEXTURE_H

#include "runtime/memory/array.h"

struct kjit_texture {
    atomic_uint references;
    Texture made;
    // It remembers the streams that have used the texture. A buffer texture has its array's, and any other an empty
    // one.
    kjit_buffer *buffer;
    bool is_read_only;
    size_t rank;
    int64_t shape[4]; // of the array that it was made from, unless that is a buffer
    Deferred deferred;
};

static inline Device *texture_device(const kjit_texture *texture) { return texture->buffer->info.context->device; }

// From or to packed texels at the address. It follows the work on the default stream, and returns when done.
kjit_status texture_copy(const kjit_texture *texture, uint64_t address, bool is_inward);

// texture_layout.c. Refuses what no texture can be.
kjit_status texture_layout_make(TextureLayout *layout, const kjit_array *array, const kjit_texture_options *options);

#endif
