#include "runtime/device/cpu/meaning.h"

const Meaning *meaning_of(BuiltinId builtin) {
    static const Meaning *const tables[] = {group_meanings,  collective_meanings,  atomic_meanings,   async_meanings,
                                            system_meanings, maths_meanings,       rounding_meanings, integer_meanings,
                                            tile_meanings,   transfer_meanings,    cluster_meanings,  mbarrier_meanings,
                                            bulk_meanings,   small_float_meanings, texture_meanings,  surface_meanings};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Meaning *meaning = tables[i]; meaning->lane || meaning->warp; meaning++)
            if (meaning->builtin == builtin) return meaning;
    return NULL;
}

static Value widened(Value value, const Type *type) {
    return type->kind == TYPE_FLOAT ? of_double(as_float(value)) : value;
}

void op_each_lane(Warp *warp, const Op *op) {
    const Meaning *meaning = op->meaning;
    const Type *type = op->node->type;
    Value arguments[MAX_BUILTIN_ARGUMENTS];
    Call call = {{warp, op, 0}, arguments, 0, meaning->variant};
    EACH_LANE (lane, warp->active) {
        for (uint32_t i = 0; i < op->argument_count; i++) {
            arguments[i] = operand(warp, op->arguments[i])[lane];
            if (meaning->widens) arguments[i] = widened(arguments[i], op_argument_type(op, i));
        }
        call.thread.lane = lane;
        call.destination = warp->frame[op->result][lane];
        Value result = meaning->lane(&call);
        if (type_is_integer(type)) result = type_wrap(type, result);
        if (meaning->widens && type->kind == TYPE_FLOAT) result = of_float((float)as_double(result));
        if (type->kind != TYPE_RECORD) warp->frame[op->result][lane] = result;
    }
}
