// The rules for making a texture of an array. The driver says only that some value is invalid, or else ignores it, so
// each is checked here.
#include "base/error.h"
#include "runtime/memory/texture.h"

#include <inttypes.h>

enum { BUFFER_ALIGNMENT = 512, LONGEST_SURFACE_ROW = 32768 };

#define BROKEN(...) FAIL(KJIT_ERROR_ARGUMENT, "no texture can be made: " __VA_ARGS__)

// CUDA's limits, along x, y and z.
static const int64_t largest[][3] = {[SHAPE_BUFFER] = {1 << 28, 1, 1},      [SHAPE_1D] = {131072, 1, 1},
                                     [SHAPE_2D] = {131072, 65536, 1},       [SHAPE_3D] = {16384, 16384, 16384},
                                     [SHAPE_1D_LAYERED] = {32768, 1, 2048}, [SHAPE_2D_LAYERED] = {32768, 32768, 2048}};

static kjit_status check_options(const kjit_texture_options *options) {
    if ((unsigned)options->kind > KJIT_TEXTURE_BUFFER) return BROKEN("%d is not a kjit_texture_kind", options->kind);
    if ((unsigned)options->filter > KJIT_FILTER_LINEAR) return BROKEN("%d is not a kjit_filter_mode", options->filter);
    if ((unsigned)options->read > KJIT_READ_NORMALIZED) return BROKEN("%d is not a kjit_read_mode", options->read);
    if (options->channels == 3 || options->channels > 4)
        return BROKEN("a texel has 1, 2 or 4 channels, not %u", options->channels);
    for (int axis = 0; axis < 3; axis++) {
        kjit_address_mode mode = options->address[axis];
        if ((unsigned)mode > KJIT_ADDRESS_MIRROR) return BROKEN("%d is not a kjit_address_mode", mode);
        if (mode && options->kind == KJIT_TEXTURE_BUFFER)
            return BROKEN("a buffer texture has no address mode: it gives zeros beyond its ends");
        if ((mode == KJIT_ADDRESS_WRAP || mode == KJIT_ADDRESS_MIRROR) && !options->normalized_coordinates)
            return BROKEN("to wrap or mirror along %c, it needs normalized coordinates", "xyz"[axis]);
    }
    if (options->kind != KJIT_TEXTURE_BUFFER) return KJIT_OK;
    if (options->has_surface) return BROKEN("a buffer texture has no surface; write to its array instead");
    if (options->filter || options->normalized_coordinates)
        return BROKEN("a buffer texture is fetched by index, so it has no filter and no normalized coordinates");
    return KJIT_OK;
}

static kjit_status check_type(const TextureLayout *layout) {
    kjit_type type = layout->type;
    bool is_real = type == KJIT_F16 || type == KJIT_F32;
    if (!is_real && (type < KJIT_I8 || type > KJIT_U32))
        return BROKEN("a channel is a float, a half or an integer of 8, 16 or 32 bits, and the array holds %s",
                      kjit_type_name(type));
    if (layout->options.read == KJIT_READ_NORMALIZED && (is_real || kjit_type_size(type) > 2))
        return BROKEN("only integers of 8 or 16 bits can be read normalized, and the array holds %s",
                      kjit_type_name(type));
    if (layout->options.filter == KJIT_FILTER_LINEAR && !gives_floats(layout))
        return BROKEN("the linear filter needs texels that are read as floats, and these are read as %s%s",
                      kjit_type_name(type), kjit_type_size(type) > 2 ? "" : "; read them normalized");
    return KJIT_OK;
}

static kjit_status set_size(TextureLayout *layout, int axis, int64_t size) {
    bool is_short = layout->shape == SHAPE_1D && layout->options.has_surface;
    bool counts_layers = axis == 2 && layout->shape != SHAPE_3D;
    int64_t most = is_short ? LONGEST_SURFACE_ROW : largest[layout->shape][axis];
    static const char *const units[] = {"texels along x", "texels along y", "texels along z", "layers"};
    if (size < 1 || size > most)
        return BROKEN("it would have %" PRId64 " %s, and a %s %s has from 1 to %" PRId64, size,
                      units[axis + counts_layers], shape_name(layout->shape), is_short ? "surface" : "texture", most);
    layout->sizes[axis] = (uint32_t)size;
    return KJIT_OK;
}

// Allocations on the CPU device are less aligned than a GPU's, so there the offset in the buffer is what counts.
static kjit_status lay_out_buffer(TextureLayout *layout, const kjit_array *array) {
    const kjit_buffer *buffer = array->info.buffer;
    bool is_on_gpu = buffer->info.context->device->info.kind == KJIT_DEVICE_GPU;
    unsigned excess = (array->address - (is_on_gpu ? 0 : buffer->address)) % BUFFER_ALIGNMENT;
    layout->shape = SHAPE_BUFFER;
    layout->address = array->address;
    TRY(set_size(layout, 0, (int64_t)(array->info.count / layout->options.channels)));
    if (excess) return BROKEN("the array starts %u bytes past a multiple of %d", excess, BUFFER_ALIGNMENT);
    return KJIT_OK;
}

// `rank` leaves out the axis of the channels.
static kjit_status lay_out_image(TextureLayout *layout, size_t rank, const int64_t *shape) {
    static const TextureShape shapes[2][3] = {{SHAPE_1D, SHAPE_2D, SHAPE_3D}, {SHAPE_1D_LAYERED, SHAPE_2D_LAYERED}};
    bool is_layered = layout->options.kind == KJIT_TEXTURE_LAYERED;
    if (rank < 1u + is_layered || rank > 3)
        return BROKEN("the array has %zu ax%cs%s, and must have %s", rank, rank == 1 ? 'i' : 'e',
                      layout->options.channels > 1 ? " besides its channels" : "",
                      is_layered ? "2 or 3 to be layered" : "1, 2 or 3");
    layout->shape = shapes[is_layered][rank - 1 - is_layered];
    for (size_t i = 0; i < rank; i++) TRY(set_size(layout, is_layered && !i ? 2 : (int)(rank - 1 - i), shape[i]));
    return KJIT_OK;
}

kjit_status texture_layout_make(TextureLayout *layout, const kjit_array *array, const kjit_texture_options *options) {
    const kjit_array_info *info = &array->info;
    *layout = (TextureLayout){.type = info->type, .sizes = {1, 1, 1}};
    TRY(OPTIONS_READ(&layout->options, options, kjit_texture_options));
    TRY(check_options(&layout->options));
    TRY(check_type(layout));
    if (!layout->options.channels) layout->options.channels = 1;
    unsigned channels = layout->options.channels;
    int64_t last = info->rank ? info->shape[info->rank - 1] : 1;
    if (channels > 1 && last != channels)
        return BROKEN("a texel is to have %u channels, and the array's last axis has %" PRId64, channels, last);
    Layout elements;
    layout_of(&elements, array);
    if (!layout_is_packed(&elements, false)) return BROKEN("the array is not contiguous in C order; copy it");
    return layout->options.kind == KJIT_TEXTURE_BUFFER
               ? lay_out_buffer(layout, array)
               : lay_out_image(layout, info->rank - (channels > 1), info->shape);
}
