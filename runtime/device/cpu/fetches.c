// Texture fetches: from coordinates to the texels around them. As in filter.c, the details are an H100's.
#include "runtime/device/cpu/textures.h"

#include <float.h>
#include <math.h>

enum { OUTSIDE = -1 };

// A normalized coordinate is cut to this many bits after the point, before it is scaled. The width and the height
// share one precision.
static int coordinate_bits(const TextureLayout *layout, unsigned axis) {
    uint32_t longest = layout->sizes[0] > layout->sizes[1] ? layout->sizes[0] : layout->sizes[1];
    if (axis == 2) return layout->sizes[2] > 2048 ? 22 : 21;
    return longest > 65536 ? 23 : longest > 8192 ? 22 : 21;
}

// In texels, and no further from the texture than it needs to be. Every step is exact.
static double position_of(const TextureLayout *layout, unsigned axis, float coordinate) {
    double x = fabsf(coordinate) >= FLT_MIN ? coordinate : 0, size = layout->sizes[axis];
    kjit_address_mode mode = layout->options.address[axis];
    if (mode == KJIT_ADDRESS_WRAP || mode == KJIT_ADDRESS_MIRROR) x = isinf(x) ? 0 : fmod(x, 2);
    if (layout->options.normalized_coordinates) {
        int bits = coordinate_bits(layout, axis);
        x = ldexp(floor(ldexp(x, bits)), -bits) * size;
    }
    if (mode == KJIT_ADDRESS_CLAMP) return fmin(fmax(x, 0.5), size - 0.5);
    return mode == KJIT_ADDRESS_BORDER ? fmin(fmax(x, -1), size + 1) : x + 4 * size;
}

static int64_t addressed(kjit_address_mode mode, int64_t index, int64_t size) {
    if (mode == KJIT_ADDRESS_CLAMP) return clamp_index(index, size);
    if (mode == KJIT_ADDRESS_BORDER) return index >= 0 && index < size ? index : OUTSIDE;
    bool is_reversed = mode == KJIT_ADDRESS_MIRROR && index / size % 2;
    return is_reversed ? size - 1 - index % size : index % size;
}

// Gives the indices of the two texels along the axis, and returns the weight of the second.
static unsigned locate(const TextureLayout *layout, unsigned axis, float coordinate, int64_t indices[2]) {
    double position = position_of(layout, axis, coordinate);
    int64_t fixed = layout->options.filter == KJIT_FILTER_LINEAR
                        ? (int64_t)floor(position * WHOLE_WEIGHT + 0.5) - WHOLE_WEIGHT / 2
                        : (int64_t)floor(position) * WHOLE_WEIGHT;
    for (int i = 0; i < 2; i++)
        indices[i] = addressed(layout->options.address[axis], (fixed >> WEIGHT_BITS) + i, layout->sizes[axis]);
    return (unsigned)fixed % WHOLE_WEIGHT;
}

static void load_texel(Thread thread, const TextureLayout *layout, int64_t x, int64_t y, int64_t z, uint32_t bits[4]) {
    if (x == OUTSIDE || y == OUTSIDE || z == OUTSIDE) return;
    size_t size = kjit_type_size(layout->type), bytes = texel_bytes(layout);
    const char *texel =
        memory_access(thread, row_address(layout, y, z) + (uint64_t)x * bytes, bytes, 1, READS | IS_FETCH, NULL);
    for (unsigned i = 0; i < layout->options.channels; i++) memcpy(&bits[i], texel + i * size, size);
}

static void gather(const Call *call, const TextureLayout *layout, Neighbourhood *around) {
    int64_t at[3][2] = {[2] = {clamp_index(layer_of(call, layout), layout->sizes[2])}};
    if (layout->shape == SHAPE_BUFFER)
        at[0][0] = addressed(KJIT_ADDRESS_BORDER, (int32_t)call->x[1], layout->sizes[0]);
    else
        for (unsigned axis = 0; axis < axes_of(layout->shape); axis++)
            around->fractions[axis] = locate(layout, axis, as_float(call->x[1 + axis]), at[axis]);
    for (unsigned i = 0; i < CORNERS; i++)
        if (uses_corner(around, i))
            load_texel(call->thread, layout, at[0][i & 1], at[1][i >> 1 & 1], at[2][i >> 2], around->bits[i]);
}

// The hardware gives the same bits whatever type is asked for, and so does a launch that is not checked.
static void check_type(const Call *call, const TextureLayout *layout) {
    bool wants_floats = result_type(call)->fields.items[0].type->kind == TYPE_FLOAT;
    if (wants_floats != gives_floats(layout))
        thread_fail(call->thread, "this fetch asks for %s, but its texture of %s gives %s",
                    wants_floats ? "floats" : "integers", kjit_type_name(layout->type),
                    wants_floats ? "integers" : "floats");
}

static Value fetch(const Call *call) {
    const TextureLayout *layout = layout_of_object(call, false);
    Neighbourhood around = {0};
    uint32_t channels[4] = {0};
    if (run_of(call->thread.warp)->checker) check_type(call, layout);
    gather(call, layout, &around);
    for (unsigned i = 0; i < layout->options.channels; i++)
        channels[i] = layout->options.filter == KJIT_FILTER_LINEAR ? channel_filter(layout, &around, i)
                                                                   : channel_read(layout, around.bits[0][i]);
    memcpy(memory_access(call->thread, call->destination, sizeof channels, 1, ACCESS_WRITE, NULL), channels,
           sizeof channels);
    return 0;
}

const Meaning texture_meanings[] = {
    LANE_ROW(__kjit_tex1Dfetch, fetch, SHAPE_BUFFER),
    LANE_ROW(__kjit_tex1D, fetch, SHAPE_1D),
    LANE_ROW(__kjit_tex2D, fetch, SHAPE_2D),
    LANE_ROW(__kjit_tex3D, fetch, SHAPE_3D),
    LANE_ROW(__kjit_tex1DLayered, fetch, SHAPE_1D_LAYERED),
    LANE_ROW(__kjit_tex2DLayered, fetch, SHAPE_2D_LAYERED),
    {0},
};
