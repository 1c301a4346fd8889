// Lays the hardware's threads on the axes that the schedule names. For `axes=1,0 tile=4,1 block=32,8`:
//
//     int y = (blockIdx.x % across * 32 + threadIdx.x % 32) * 4, x = blockIdx.x / across * 8 + threadIdx.x / 32;
#include "compiler/passes/schedule/schedule.h"

int64_t blocks_along(const Nest *nest, const Schedule *schedule, uint32_t axis) {
    int64_t width = nest->axes[axis].weight ? nest->axes[axis].extent : 1;
    for (unsigned side = 0; side < 2; side++)
        if (schedule->axes[side] == axis) width = schedule_width(schedule, side);
    return (nest->axes[axis].extent - 1) / width + 1;
}

double schedule_blocks(const Nest *nest, const Schedule *schedule) {
    double blocks = 1;
    for (uint32_t axis = 0; axis < nest->axis_count; axis++) blocks *= (double)blocks_along(nest, schedule, axis);
    return blocks;
}

static Node *digit(const Nest *nest, BuiltinId index, int64_t weight, int64_t radix) {
    Module *module = nest->module;
    Node *whole = build_launch_index(module, index, 0, nest->kernel->position);
    Node *value = build_with_int(module, OP_REMAINDER, build_with_int(module, OP_DIVIDE, whole, weight), radix);
    return build_convert(module, value, type_scalar(module, TYPE_INT));
}

// The blocks run along the schedule's two axes, and then along the others in order.
Node *block_along(const Nest *nest, const Schedule *schedule, uint32_t axis) {
    bool is_side = is_side_of(schedule, axis);
    int64_t weight = axis == schedule->axes[0] ? 1 : blocks_along(nest, schedule, schedule->axes[0]);
    if (!is_side) weight *= blocks_along(nest, schedule, schedule->axes[1]);
    for (uint32_t earlier = 0; !is_side && earlier < axis; earlier++)
        if (!is_side_of(schedule, earlier)) weight *= blocks_along(nest, schedule, earlier);
    return digit(nest, BUILTIN_blockIdx, weight, blocks_along(nest, schedule, axis));
}

Node *thread_along(const Nest *nest, const Schedule *schedule, unsigned side) {
    int64_t unit = runs_blocks_in_warps(nest, schedule) ? WARP : 1;
    return digit(nest, BUILTIN_threadIdx, side ? unit * schedule->threads[0] : unit, schedule->threads[side]);
}

Node *first_of_tile(Module *module, const Schedule *schedule, unsigned side, Node *block, Node *thread) {
    Node *tile =
        build_binary(module, OP_ADD, build_with_int(module, OP_MULTIPLY, block, schedule->threads[side]), thread);
    return build_with_int(module, OP_MULTIPLY, tile, schedule->tile[side]);
}

void remap(Nest *nest, const Schedule *schedule) {
    Module *module = nest->module;
    Position at = nest->kernel->position;
    Node *body = node_statement(module, NODE_BLOCK, at), *is_inside = NULL;
    for (unsigned side = 0; side < 2; side++) {
        const Axis *axis = &nest->axes[schedule->axes[side]];
        Node *block = block_along(nest, schedule, schedule->axes[side]);
        Node *first = first_of_tile(module, schedule, side, block, thread_along(nest, schedule, side));
        node_append(module, body, build_declare(module, axis->variable, first));
        if (axis->extent % schedule_width(schedule, side) == 0) continue;
        is_inside =
            build_both(module, is_inside,
                       build_with_int(module, OP_LESS, build_variable(module, axis->variable, at), axis->extent));
    }
    for (uint32_t i = 0; i < nest->axis_count; i++) {
        const Axis *axis = &nest->axes[i];
        if (is_side_of(schedule, i)) continue;
        Node *value =
            axis->weight ? digit(nest, BUILTIN_threadIdx, axis->weight, axis->extent) : block_along(nest, schedule, i);
        node_append(module, body, build_declare(module, axis->variable, value));
    }
    node_append(module, body, is_inside ? build_if(module, is_inside, nest->kernel->body, NULL) : nest->kernel->body);
    nest->kernel->body = body;
}
