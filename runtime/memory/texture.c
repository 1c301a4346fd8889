// The life of a texture: made from an array, copied to and from others, and freed once its work is done.
#include "runtime/memory/texture.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

kjit_status texture_copy(const kjit_texture *texture, uint64_t address, bool is_inward) {
    Device *device = texture_device(texture);
    const TextureLayout *layout = &texture->made.layout;
    if (layout->shape == SHAPE_BUFFER)
        return device_copy(device, is_inward ? layout->address : address, is_inward ? address : layout->address,
                           texture_bytes(layout));
    TRY(device->operations->texture_copy(device, &texture->made, address, is_inward));
    return device->operations->stream_wait(device, OWN_STREAM);
}

static kjit_status copy_after_work(kjit_texture *texture, kjit_array *array, bool is_inward) {
    TRY(buffer_settle(texture->buffer));
    TRY(buffer_settle(array->info.buffer));
    return texture_copy(texture, array->address, is_inward);
}

static kjit_status fill_in(kjit_texture *texture, kjit_array *array) {
    Device *device = texture_device(texture);
    kjit_status status = device->operations->texture_new(device, &texture->made);
    if (status != KJIT_OK || texture->made.layout.shape == SHAPE_BUFFER) return status;
    texture->rank = array->info.rank;
    memcpy(texture->shape, array->info.shape, texture->rank * sizeof *texture->shape);
    return copy_after_work(texture, array, true);
}

kjit_status kjit_texture_new(kjit_texture **texture, kjit_array *array, const kjit_texture_options *options) {
    REQUIRE(texture);
    *texture = NULL;
    REQUIRE(array);
    TextureLayout layout;
    TRY(texture_layout_make(&layout, array, options));
    kjit_buffer *buffer = array->info.buffer;
    if (layout.shape == SHAPE_BUFFER)
        retain(&buffer->references);
    else
        TRY(kjit_buffer_new(&buffer, buffer->info.context, 0, NULL));
    kjit_texture *made = calloc(1, sizeof *made);
    if (!made) {
        kjit_buffer_free(buffer);
        return FAIL_NO_MEMORY();
    }
    made->references = 1;
    made->made.layout = layout;
    made->buffer = buffer;
    made->is_read_only = layout.shape == SHAPE_BUFFER && array->info.is_read_only;
    kjit_status status = fill_in(made, array);
    if (status == KJIT_OK)
        *texture = made;
    else
        kjit_texture_free(made);
    return status;
}

#define MISFIT(...) FAIL(KJIT_ERROR_ARGUMENT, "the array does not fit the texture: " __VA_ARGS__)

static kjit_status check_shape(const kjit_texture *texture, const kjit_array_info *info) {
    const TextureLayout *layout = &texture->made.layout;
    size_t count = texture_bytes(layout) / kjit_type_size(layout->type);
    if (layout->shape == SHAPE_BUFFER)
        return info->count == count ? KJIT_OK : MISFIT("it has %zu elements, not %zu", info->count, count);
    if (info->rank != texture->rank) return MISFIT("its rank is %zu, not %zu", info->rank, texture->rank);
    for (size_t i = 0; i < info->rank; i++)
        if (info->shape[i] != texture->shape[i])
            return MISFIT("its axis %zu has %zu elements, not %zu", i, (size_t)info->shape[i],
                          (size_t)texture->shape[i]);
    return KJIT_OK;
}

static kjit_status exchange(kjit_texture *texture, kjit_array *array, bool is_inward) {
    const TextureLayout *layout = &texture->made.layout;
    Layout elements;
    layout_of(&elements, array);
    if (array->memory_owner != texture_device(texture)->memory_owner) return MISFIT("it is on another device");
    if (elements.type != layout->type)
        return MISFIT("it holds %s, not %s", kjit_type_name(elements.type), kjit_type_name(layout->type));
    TRY(check_shape(texture, &array->info));
    if (!layout_is_packed(&elements, false)) return MISFIT("it is not contiguous in C order");
    if (layout->shape == SHAPE_BUFFER && array->address < layout->address + array->bytes &&
        layout->address < array->address + array->bytes)
        return MISFIT("it overlaps the memory that the texture shows, which needs no copy");
    return copy_after_work(texture, array, is_inward);
}

kjit_status kjit_texture_write(kjit_texture *texture, kjit_array *from) {
    REQUIRE(texture);
    REQUIRE(from);
    if (texture->is_read_only) return FAIL(KJIT_ERROR_ARGUMENT, "the texture shows an array that is read-only");
    return exchange(texture, from, true);
}

kjit_status kjit_texture_read(kjit_texture *texture, kjit_array *to) {
    REQUIRE(texture);
    REQUIRE(to);
    if (to->info.is_read_only) return FAIL(KJIT_ERROR_ARGUMENT, "the array is read-only");
    return exchange(texture, to, false);
}

static uint64_t hand_out(kjit_texture *texture, uint64_t object) {
    if (object) texture->buffer->used_anywhere = true;
    return object;
}

uint64_t kjit_texture_object(kjit_texture *texture) { return texture ? hand_out(texture, texture->made.object) : 0; }

uint64_t kjit_texture_surface(kjit_texture *texture) { return texture ? hand_out(texture, texture->made.surface) : 0; }

static bool try_free(void *object) {
    kjit_texture *texture = object;
    Device *device = texture_device(texture);
    if (!buffer_finish_work(texture->buffer)) return false;
    device->operations->texture_free(device, &texture->made);
    kjit_buffer_free(texture->buffer);
    free(texture);
    return true;
}

void kjit_texture_free(kjit_texture *texture) {
    if (texture && release(&texture->references)) free_or_defer(&texture->deferred, try_free, texture);
}
