// Surface reads and writes. They see each row as bytes, whatever the type of its texels.
#include "runtime/device/cpu/textures.h"

#include <inttypes.h>

// As in cudaSurfaceBoundaryMode.
enum { BOUNDARY_ZERO, BOUNDARY_CLAMP, BOUNDARY_TRAP };

// The mode and then the value come last.
static unsigned value_index(const Call *call) { return call->thread.op->argument_count - 1; }

static _Noreturn void trap(const Call *call, const TextureLayout *layout, unsigned axis, int64_t index, int64_t count) {
    static const char *const units[] = {"byte", "row", "slice", "layer"};
    const char *unit = units[axis + (axis == 2 && layout->shape != SHAPE_3D)];
    thread_fail(call->thread, "out-of-bounds access at %s %" PRId64 " of a surface, which has %" PRId64 " %ss%s", unit,
                index, count, unit, axis ? "" : " in a row");
}

// Returns zero for an access that is to be left out.
static uint64_t address_of(const Call *call, int64_t size) {
    const TextureLayout *layout = layout_of_object(call, true);
    int64_t counts[3] = {layout->sizes[0] * (int64_t)texel_bytes(layout), layout->sizes[1], layout->sizes[2]};
    // The hardware reads only 16 bits of the layer.
    int64_t at[3] = {[2] = (uint16_t)layer_of(call, layout)};
    int32_t mode = (int32_t)call->x[value_index(call) - 1];
    for (unsigned axis = 0; axis < axes_of(layout->shape); axis++) at[axis] = (int32_t)call->x[1 + axis];
    if (mode < BOUNDARY_ZERO || mode > BOUNDARY_TRAP)
        thread_fail(call->thread, "%d is not a cudaSurfaceBoundaryMode", mode);
    if (at[0] % size)
        thread_fail(call->thread,
                    "misaligned access of %" PRId64 " bytes at byte %" PRId64
                    " of a surface's row; x counts bytes, not texels",
                    size, at[0]);
    for (unsigned axis = 0; axis < 3; axis++) {
        int64_t step = axis ? 1 : size, places = counts[axis] / step;
        if (at[axis] >= 0 && at[axis] / step < places) continue;
        if (mode == BOUNDARY_ZERO) return 0;
        if (mode == BOUNDARY_TRAP || !places) trap(call, layout, axis, at[axis], counts[axis]);
        at[axis] = clamp_index(at[axis] / step, places) * step;
    }
    return row_address(layout, at[1], at[2]) + (uint64_t)at[0];
}

static Value surface_read(const Call *call) {
    const Type *type = result_type(call);
    uint64_t address = address_of(call, (int64_t)type->size);
    Value words[2] = {0};
    if (address) memcpy(words, memory_access(call->thread, address, type->size, 1, READS | IS_FETCH, NULL), type->size);
    if (type->kind == TYPE_RECORD)
        memcpy(memory_access(call->thread, call->destination, type->size, 1, ACCESS_WRITE, NULL), words, type->size);
    return words[0];
}

static Value surface_write(const Call *call) {
    const Type *type = argument_type(call, value_index(call));
    uint64_t address = address_of(call, (int64_t)type->size);
    const Value *value = &call->x[value_index(call)];
    const void *bytes = value;
    if (type->kind == TYPE_RECORD) bytes = memory_access(call->thread, *value, type->size, 1, ACCESS_COPY_READ, NULL);
    if (address) memcpy(memory_access(call->thread, address, type->size, 1, ACCESS_WRITE, bytes), bytes, type->size);
    return 0;
}

#define ROWS(name, shape) LANE_ROW(name##read, surface_read, shape), LANE_ROW(name##write, surface_write, shape)

const Meaning surface_meanings[] = {
    ROWS(__kjit_surf1D, SHAPE_1D),
    ROWS(__kjit_surf2D, SHAPE_2D),
    ROWS(__kjit_surf3D, SHAPE_3D),
    ROWS(__kjit_surf1DLayered, SHAPE_1D_LAYERED),
    ROWS(__kjit_surf2DLayered, SHAPE_2D_LAYERED),
    {0},
};
