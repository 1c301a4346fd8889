// What the CPU device's texture and surface instructions share.
#ifndef RUNTIME_DEVICE_CPU_TEXTURES_H
#define RUNTIME_DEVICE_CPU_TEXTURES_H

#include "runtime/device/cpu/meaning.h"

// texture_objects.c. What the call's first argument stands for, with the address of its texels. The launch fails
// unless it has the shape that is the call's variant.
const TextureLayout *layout_of_object(const Call *call, bool is_surface);

static inline uint32_t layer_of(const Call *call, const TextureLayout *layout) {
    return layout->options.kind == KJIT_TEXTURE_LAYERED ? (uint32_t)call->x[1 + axes_of(layout->shape)] : 0;
}
static inline int64_t clamp_index(int64_t index, int64_t size) {
    return index < 0 ? 0 : index < size ? index : size - 1;
}
static inline uint64_t row_address(const TextureLayout *layout, int64_t y, int64_t z) {
    return layout->address + (uint64_t)(z * layout->sizes[1] + y) * layout->sizes[0] * texel_bytes(layout);
}

// Weights are in 256ths. Bit 0 of a corner's number is set for the further texel along x, bit 1 along y, bit 2 along z.
enum { WEIGHT_BITS = 8, WHOLE_WEIGHT = 1 << WEIGHT_BITS, CORNERS = 8 };

// The texels around a point.
typedef struct {
    unsigned fractions[3];
    uint32_t bits[CORNERS][4]; // by channel, as they are in memory
} Neighbourhood;

static inline bool uses_corner(const Neighbourhood *around, unsigned corner) {
    for (unsigned axis = 0; axis < 3; axis++)
        if (corner >> axis & 1 && !around->fractions[axis]) return false;
    return true;
}

// filter.c. These give the 32 bits that a fetch does for one channel.
uint32_t channel_read(const TextureLayout *layout, uint32_t bits);
uint32_t channel_filter(const TextureLayout *layout, const Neighbourhood *around, unsigned channel);

#endif
