// Lays the hardware's threads on the axes that the schedule names. For `axes=1,0 tile=4,1 block=32,8`:
//
//     int y = (blockIdx.x % across * 32 + threadIdx.x % 32) * 4, x = blockIdx.x / across * 8 + threadIdx.x / 32;
#include "compiler/passes/schedule/schedule.h"

int64_t blocks_along(const Nest *nest, const Schedule *schedule, uint32_t axis) {
    int64_t width = 1;
    for (int side = 0; side < 2; side++)
        if (schedule->axes[side] == axis) width = (int64_t)schedule->tile[side] * schedule->threads[side];
    return (nest->axes[axis].extent - 1) / width + 1;
}

double schedule_blocks(const Nest *nest, const Schedule *schedule) {
    double blocks = 1;
    for (uint32_t axis = 0; axis < nest->axis_count; axis++) blocks *= (double)blocks_along(nest, schedule, axis);
    return blocks;
}

// A digit of the hardware's index, which then moves on to the next.
static Node *take_digit(const Nest *nest, BuiltinId index, int64_t *weight, int64_t radix) {
    Module *module = nest->module;
    Position at = nest->kernel->position;
    Node *rest =
        build_binary(module, OP_DIVIDE, build_launch_index(module, index, 0, at), build_int(module, *weight, at));
    *weight *= radix;
    Node *digit = build_binary(module, OP_REMAINDER, rest, build_int(module, radix, at));
    return build_convert(module, digit, type_scalar(module, TYPE_INT));
}

static Node *times(Module *module, Node *value, int64_t factor) {
    return build_binary(module, OP_MULTIPLY, value, build_int(module, factor, value->position));
}

void remap(Nest *nest, const Schedule *schedule) {
    Module *module = nest->module;
    Position at = nest->kernel->position;
    Node *body = node_statement(module, NODE_BLOCK, at), *is_inside = NULL;
    int64_t blocks = 1, threads = 1;
    for (int side = 0; side < 2; side++) {
        const Axis *axis = &nest->axes[schedule->axes[side]];
        Node *block = take_digit(nest, BUILTIN_blockIdx, &blocks, blocks_along(nest, schedule, schedule->axes[side]));
        Node *thread = take_digit(nest, BUILTIN_threadIdx, &threads, schedule->threads[side]);
        Node *tile = build_binary(module, OP_ADD, times(module, block, schedule->threads[side]), thread);
        node_append(module, body, build_declare(module, axis->variable, times(module, tile, schedule->tile[side])));
        if (axis->extent % ((int64_t)schedule->tile[side] * schedule->threads[side]) == 0) continue;
        Node *first = build_variable(module, axis->variable, at);
        is_inside =
            build_both(module, is_inside, build_binary(module, OP_LESS, first, build_int(module, axis->extent, at)));
    }
    for (uint32_t i = 0; i < nest->axis_count; i++) {
        if (i == schedule->axes[0] || i == schedule->axes[1]) continue;
        Node *block = take_digit(nest, BUILTIN_blockIdx, &blocks, nest->axes[i].extent);
        node_append(module, body, build_declare(module, nest->axes[i].variable, block));
    }
    node_append(module, body, is_inside ? build_if(module, is_inside, nest->kernel->body, NULL) : nest->kernel->body);
    nest->kernel->body = body;
}
