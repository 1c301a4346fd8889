// Textures on the CPU device. An object is the address of its layout, which has a region of the heap to itself, so
// that any other number is known for what it is. The surface is one more.
#include "base/error.h"
#include "runtime/device/cpu/textures.h"

#include <inttypes.h>

// Regions are told by the address of this name.
static const char layout_name[] = "a texture object";

static Heap *heap_of(const Device *device) { return (Heap *)device->memory_owner; }

kjit_status cpu_texture_new(Device *device, Texture *texture) {
    TextureLayout layout = texture->layout;
    if (layout.shape != SHAPE_BUFFER) {
        TRY(device->operations->allocate(device, texture_bytes(&layout), PLAIN_MEMORY, &layout.address));
        texture->texels = host_pointer(layout.address);
    }
    texture->object = heap_allocate(heap_of(device), sizeof layout, 1, layout_name, true);
    if (!texture->object) return FAIL_NO_MEMORY();
    memcpy(host_pointer(texture->object), &layout, sizeof layout);
    texture->surface = layout.options.has_surface ? texture->object + 1 : 0;
    return KJIT_OK;
}

void cpu_texture_free(Device *device, const Texture *texture) {
    if (texture->object) heap_release(heap_of(device), texture->object);
    if (texture->texels) heap_release(heap_of(device), (uintptr_t)texture->texels);
}

kjit_status cpu_texture_copy(Device *device, const Texture *texture, uint64_t address, bool is_inward) {
    (void)device;
    void *packed = host_pointer(address);
    memcpy(is_inward ? texture->texels : packed, is_inward ? packed : texture->texels, texture_bytes(&texture->layout));
    return KJIT_OK;
}

const TextureLayout *layout_of_object(const Call *call, bool is_surface) {
    Thread thread = call->thread;
    const char *name = builtins[thread.op->node->builtin].name + strlen("__kjit_");
    uint64_t object = call->x[0];
    const Region *region = heap_find(run_of(thread.warp)->program->heap, object);
    bool is_known = region && region->name == layout_name;
    const TextureLayout *layout = is_known ? (const TextureLayout *)host_pointer(region->start) : NULL;
    if (!layout || object - region->start > layout->options.has_surface)
        thread_fail(thread,
                    "%s is given %#" PRIx64 ", which is no object that kjit_texture_new made for the CPU device", name,
                    object);
    if (is_surface && object == region->start)
        thread_fail(thread, "%s is given a texture object; pass kjit_arg_surface(texture)", name);
    if (!is_surface && object != region->start)
        thread_fail(thread, "%s is given a surface object, not a texture's", name);
    if (layout->shape != (TextureShape)call->variant)
        thread_fail(thread, "%s needs a %s texture, and is given a %s one", name,
                    shape_name((TextureShape)call->variant), shape_name(layout->shape));
    return layout;
}
