// Makes a tensor map of an array. The driver says only that some value is invalid, so each of its rules is checked
// here.
#include "base/error.h"
#include "grammar/features.h"
#include "runtime/memory/array.h"

#include <inttypes.h>

enum { PIECE_BYTES = 16, LONGEST_TILE = 256, SIZE_BITS = 32, STRIDE_BITS = 40 };

#define BROKEN(...) FAIL(KJIT_ERROR_ARGUMENT, "no tensor map can be made: " __VA_ARGS__)

static kjit_status check_option(const char *name, size_t bytes, size_t least) {
    if (!bytes || bytes == least || bytes == 2 * least || bytes == 4 * least) return KJIT_OK;
    return BROKEN("%s is %zu, and must be 0, %zu, %zu or %zu", name, bytes, least, 2 * least, 4 * least);
}

// Adds the array's axis as the layout's next. An axis of one element is never stepped along, so any stride serves it.
static kjit_status add_axis(TensorLayout *layout, const kjit_array_info *info, size_t axis, int64_t tile) {
    int64_t size = info->shape[axis], stride = size > 1       ? info->strides[axis]
                                               : layout->rank ? PIECE_BYTES
                                                              : layout->element_bytes;
    if (size < 1 || size > (int64_t)1 << SIZE_BITS)
        return BROKEN("axis %zu has %" PRId64 " elements, and must have from 1 to 2^%d", axis, size, SIZE_BITS);
    if (tile < 1 || tile > LONGEST_TILE)
        return BROKEN("the tile has %" PRId64 " elements along axis %zu, and must have from 1 to %d", tile, axis,
                      LONGEST_TILE);
    if (!layout->rank && stride != layout->element_bytes)
        return BROKEN("axis %zu must be contiguous, but its stride is %" PRId64 " bytes", axis, stride);
    if (layout->rank && (stride < 0 || stride % PIECE_BYTES || stride >> STRIDE_BITS))
        return BROKEN("the stride of axis %zu is %" PRId64
                      " bytes, and must be a multiple of %d from 0 to below 2^%d; pad the rows",
                      axis, stride, PIECE_BYTES, STRIDE_BITS);
    layout->sizes[layout->rank] = (uint64_t)size;
    layout->strides[layout->rank] = (uint64_t)stride;
    layout->tile[layout->rank++] = (uint32_t)tile;
    return KJIT_OK;
}

static kjit_status check_tile(const TensorLayout *layout, const kjit_device_info *device) {
    unsigned row = layout->tile[0] * layout->element_bytes;
    uint64_t bytes = row;
    for (unsigned i = 1; i < layout->rank; i++) bytes *= layout->tile[i];
    if (row % PIECE_BYTES)
        return BROKEN("a row of the tile has %u bytes, and must have a multiple of %d", row, PIECE_BYTES);
    if (layout->swizzle_bytes && row > layout->swizzle_bytes)
        return BROKEN("a row of the tile has %u bytes, which is more than the %u of its swizzle", row,
                      layout->swizzle_bytes);
    if (bytes > device->max_shared_bytes)
        return BROKEN("the tile has %" PRIu64 " bytes, and a block's shared memory has %zu", bytes,
                      device->max_shared_bytes);
    return KJIT_OK;
}

kjit_status kjit_array_tensor_map(kjit_tensor_map *map, kjit_array *array, size_t rank, const int64_t *tile,
                                  const kjit_tensor_map_options *options) {
    REQUIRE(map);
    REQUIRE(array);
    REQUIRE(tile);
    kjit_tensor_map_options asked;
    TRY(OPTIONS_READ(&asked, options, kjit_tensor_map_options));
    const kjit_array_info *info = &array->info;
    Device *device = info->buffer->info.context->device;
    if (device->info.arch < features[FEATURE_bulk_copies].least_arch)
        return FAIL(KJIT_ERROR_UNAVAILABLE, "tensor maps need sm_%d or newer, and %s is sm_%d",
                    features[FEATURE_bulk_copies].least_arch, device->info.name, device->info.arch);
    if (rank != info->rank) return BROKEN("the tile has %zu axes, and the array has %zu", rank, info->rank);
    if (rank < 1 || rank > MAX_TENSOR_RANK)
        return BROKEN("the array has %zu axes, and must have from 1 to %d", rank, MAX_TENSOR_RANK);
    if (kjit_type_size(info->type) > sizeof(uint64_t))
        return BROKEN("an element may have 8 bytes, and %s has more", kjit_type_name(info->type));
    TRY(check_option("swizzle_bytes", asked.swizzle_bytes, 32));
    TRY(check_option("l2_promotion_bytes", asked.l2_promotion_bytes, 64));
    TensorLayout layout = {.address = (uintptr_t)kjit_array_data(array),
                           .element_bytes = (unsigned)kjit_type_size(info->type),
                           .swizzle_bytes = (unsigned)asked.swizzle_bytes,
                           .l2_promotion_bytes = (unsigned)asked.l2_promotion_bytes};
    for (size_t i = 0; i < rank; i++) {
        size_t axis = info->is_fortran ? i : rank - 1 - i;
        TRY(add_axis(&layout, info, axis, tile[axis]));
    }
    if (layout.address % PIECE_BYTES)
        return BROKEN("the array starts %u bytes past a multiple of %d", (unsigned)(layout.address % PIECE_BYTES),
                      PIECE_BYTES);
    TRY(check_tile(&layout, &device->info));
    // The driver wants it aligned, which the caller's need not be.
    _Alignas(128) kjit_tensor_map made;
    TRY(device->operations->encode_tensor_map(device, &layout, &made));
    *map = made;
    return KJIT_OK;
}
