// Textures on a GPU. All but a buffer keep their texels in a CUDA array.
#include "runtime/device/cuda/gpu.h"

// The driver's numbers.
static const int formats[] = {[KJIT_U8] = 1,  [KJIT_U16] = 2,  [KJIT_U32] = 3,  [KJIT_I8] = 8,
                              [KJIT_I16] = 9, [KJIT_I32] = 10, [KJIT_F16] = 16, [KJIT_F32] = 32};
static const int address_modes[] = {
    [KJIT_ADDRESS_WRAP] = 0, [KJIT_ADDRESS_CLAMP] = 1, [KJIT_ADDRESS_MIRROR] = 2, [KJIT_ADDRESS_BORDER] = 3};

// The driver tells an array's shape by which of its sizes are zero.
static int make_array(Texture *texture) {
    const TextureLayout *layout = &texture->layout;
    bool is_layered = layout->options.kind == KJIT_TEXTURE_LAYERED;
    bool has_height = layout->shape != SHAPE_1D && layout->shape != SHAPE_1D_LAYERED;
    ArrayDescriptor descriptor = {.width = layout->sizes[0],
                                  .height = has_height ? layout->sizes[1] : 0,
                                  .depth = is_layered || layout->shape == SHAPE_3D ? layout->sizes[2] : 0,
                                  .format = formats[layout->type],
                                  .channels = layout->options.channels,
                                  .flags = (is_layered ? ARRAY_LAYERED : 0) |
                                           (layout->options.has_surface ? ARRAY_HAS_SURFACE : 0)};
    void *array;
    int result = cu.Array3DCreate(&array, &descriptor);
    if (!result) texture->texels = array;
    return result;
}

// The driver wants all that is unused to be zero, which naming the union's largest member ensures.
static TexelSource source_of(const Texture *texture) {
    const TextureLayout *layout = &texture->layout;
    TexelSource source = {.type = texture->texels ? TEXELS_IN_ARRAY : TEXELS_IN_LINEAR_MEMORY, .reserved = {0}};
    if (texture->texels) {
        source.array = texture->texels;
    } else {
        source.linear.address = layout->address;
        source.linear.format = formats[layout->type];
        source.linear.channels = layout->options.channels;
        source.linear.bytes = texture_bytes(layout);
    }
    return source;
}

static Sampler sampler_of(const TextureLayout *layout) {
    const kjit_texture_options *options = &layout->options;
    Sampler sampler = {.filter = options->filter == KJIT_FILTER_LINEAR};
    // tex1D runs along the edge of a single row, so a border along y would halve what it filters.
    for (unsigned axis = 0; axis < 3; axis++)
        sampler.address[axis] =
            address_modes[axis < axes_of(layout->shape) ? options->address[axis] : KJIT_ADDRESS_CLAMP];
    if (!gives_floats(layout)) sampler.flags |= SAMPLER_READS_INTEGERS;
    if (options->normalized_coordinates) sampler.flags |= SAMPLER_NORMALIZED_COORDINATES;
    return sampler;
}

static int make_texture(Texture *texture) {
    int result = texture->layout.shape == SHAPE_BUFFER ? CUDA_OK : make_array(texture);
    if (result) return result;
    TexelSource source = source_of(texture);
    Sampler sampler = sampler_of(&texture->layout);
    uint64_t object;
    if ((result = cu.TexObjectCreate(&object, &source, &sampler, NULL))) return result;
    texture->object = object;
    if (!texture->layout.options.has_surface) return CUDA_OK;
    if ((result = cu.SurfObjectCreate(&object, &source))) return result;
    texture->surface = object;
    return CUDA_OK;
}

static kjit_status gpu_texture_new(Device *device, Texture *texture) {
    return ON_GPU(device, "making a texture", make_texture(texture));
}

static int free_texture(const Gpu *gpu, const Texture *texture) {
    wait_for_own_stream(gpu);
    if (texture->surface) cu.SurfObjectDestroy(texture->surface);
    if (texture->object) cu.TexObjectDestroy(texture->object);
    return texture->texels ? cu.ArrayDestroy(texture->texels) : CUDA_OK;
}

static void gpu_texture_free(Device *device, const Texture *texture) {
    IN_CONTEXT(device, free_texture(gpu_of(device), texture));
}

static int copy_texels(const Gpu *gpu, const Texture *texture, uint64_t address, bool is_inward) {
    const uint32_t *sizes = texture->layout.sizes;
    size_t row = sizes[0] * texel_bytes(&texture->layout);
    VolumeEnd packed = {.memory_type = MEMORY_UNIFIED, .address = address, .pitch = row, .height = sizes[1]};
    VolumeEnd array = {.memory_type = MEMORY_ARRAY, .array = texture->texels};
    VolumeCopy copy = {is_inward ? packed : array, is_inward ? array : packed, row, sizes[1], sizes[2]};
    void *stream = OWN_STREAM;
    int result = use_stream(gpu, &stream);
    return result ? result : cu.Memcpy3DAsync(&copy, stream);
}

static kjit_status gpu_texture_copy(Device *device, const Texture *texture, uint64_t address, bool is_inward) {
    return ON_GPU(device, "copying a texture", copy_texels(gpu_of(device), texture, address, is_inward));
}

void gpu_add_textures(DeviceOperations *operations) {
    operations->texture_new = gpu_texture_new;
    operations->texture_free = gpu_texture_free;
    operations->texture_copy = gpu_texture_copy;
}
