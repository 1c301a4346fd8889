// Builtins that move memory, and the 16-bit floating-point primitives.
#include "base/narrow.h"
#include "runtime/device/cpu/meaning.h"

#include <math.h>

static Value hinted_load(const Call *call) {
    const Type *type = result_type(call);
    AccessKind kind = call->variant ? ACCESS_ATOMIC_READ : ACCESS_READ;
    const char *from = memory_access(call->thread, call->x[0], type->size, type->alignment, kind, NULL);
    Value value = 0;
    memcpy(type->kind == TYPE_RECORD ? memory_access(call->thread, call->destination, type->size, 1, ACCESS_WRITE, NULL)
                                     : (char *)&value,
           from, type->size);
    return value;
}

static Value hinted_store(const Call *call) {
    const Type *type = argument_type(call, 1);
    const void *from = type->kind == TYPE_RECORD
                           ? memory_access(call->thread, call->x[1], type->size, 1, ACCESS_COPY_READ, NULL)
                           : (const char *)&call->x[1];
    memmove(memory_access(call->thread, call->x[0], type->size, type->alignment, ACCESS_WRITE, from), from, type->size);
    return 0;
}

static Value copy_bytes(const Call *call) {
    if (!call->x[2]) return call->x[0];
    const char *from = memory_access(call->thread, call->x[1], call->x[2], 1, ACCESS_COPY_READ, NULL);
    memmove(memory_access(call->thread, call->x[0], call->x[2], 1, ACCESS_WRITE, from), from, call->x[2]);
    return call->x[0];
}

static Value set_bytes(const Call *call) {
    if (call->x[2])
        memset(memory_access(call->thread, call->x[0], call->x[2], 1, ACCESS_WRITE, NULL), (int)call->x[1], call->x[2]);
    return call->x[0];
}

static Value is_grid_constant(const Call *call) {
    const Program *program = run_of(call->thread.warp)->program;
    uint32_t object = object_of(call->x[0]);
    return call->x[0] >> TAG_SHIFT == TAG_LOCAL && object < program->locals.count &&
           program->locals.items[object].is_grid_constant;
}

#define CONSTANT (call->thread.op->node->constant)
LANE_FUNCTION(is_in_space, x[0] >> TAG_SHIFT == (unsigned)call->variant && !is_grid_constant(call))
LANE_FUNCTION(widen,
              CONSTANT == NARROW_BFLOAT ? x[0] << 16 : of_float((float)narrow_value(NARROW_HALF, (uint16_t)x[0])))
LANE_FUNCTION(narrow, narrow_bits(CONSTANT / ROUNDING_COUNT % 2, as_float(x[0]), CONSTANT % ROUNDING_COUNT))
LANE_FUNCTION(narrow_tanh, narrow_bits(CONSTANT % 2, tanh(narrow_value(CONSTANT % 2, (uint16_t)x[0])), ROUND_NEAREST))
LANE_FUNCTION(
    fuse_each,
    narrow_fma(CONSTANT % 2, (uint16_t)x[0], (uint16_t)x[1], (uint16_t)x[2]) |
        (Value)narrow_fma(CONSTANT % 2, (uint16_t)(x[0] >> 16), (uint16_t)(x[1] >> 16), (uint16_t)(x[2] >> 16)) << 16)

const Meaning transfer_meanings[] = {
    LANE_ROW(__ldg, hinted_load, false),
    LANE_ROW(__ldca, hinted_load, false),
    LANE_ROW(__ldcg, hinted_load, false),
    LANE_ROW(__ldcs, hinted_load, false),
    LANE_ROW(__ldlu, hinted_load, false),
    LANE_ROW(__ldcv, hinted_load, true),
    LANE_ROW(__stwb, hinted_store, 0),
    LANE_ROW(__stcg, hinted_store, 0),
    LANE_ROW(__stcs, hinted_store, 0),
    LANE_ROW(__stwt, hinted_store, 0),
    LANE_ROW(memcpy, copy_bytes, 0),
    LANE_ROW(__builtin_memcpy, copy_bytes, 0),
    LANE_ROW(memset, set_bytes, 0),
    LANE_ROW(__isGlobal, is_in_space, TAG_GLOBAL),
    LANE_ROW(__isLocal, is_in_space, TAG_LOCAL),
    LANE_ROW(__isGridConstant, is_grid_constant, 0),
    LANE_ROW(__kjit_widen, widen, 0),
    LANE_ROW(__kjit_narrow, narrow, 0),
    LANE_ROW(__kjit_narrow_fma, fuse_each, 0),
    LANE_ROW(__kjit_narrow_tanh, narrow_tanh, 0),
    {0},
};
