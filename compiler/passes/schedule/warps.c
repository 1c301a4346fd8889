// Runs a launched block in one warp, by jamming its warps. A barrier then shrinks to `__syncwarp`, and a hardware block
// holds several launched ones, each with its own slot of the shared memory. For a block of 64:
//
//     s[t] = a[t];                         s[slot][lane] = a[lane], s[slot][lane + 32] = a[lane + 32];
//     __syncthreads();                     __syncwarp();
//     if (t < 32) s[t] += s[t + 32];       s[slot][lane] += s[slot][lane + 32];
#include "compiler/ir/walk.h"
#include "compiler/passes/schedule/schedule.h"

// The values of one of the block's axes that one warp has.
static int64_t extent_in_warp(const Axis *axis) {
    int64_t fitting = axis->weight < WARP ? WARP / axis->weight : 1;
    return fitting < axis->extent ? fitting : axis->extent;
}

static bool lies_evenly_on_warps(const Axis *axis) {
    int64_t inside = extent_in_warp(axis), span = axis->weight * inside;
    if (inside == axis->extent) return WARP % span == 0;
    return span % WARP == 0 && axis->extent % inside == 0;
}

static int64_t warps_in_block(const Nest *nest) { return launched_block_threads(nest->assumptions) / WARP; }

static bool is_voting_barrier(const Node *node) { return joins_block(node) && node->builtin != BUILTIN___syncthreads; }

const char *objection_to_warps(const Nest *nest, const Schedule *schedule) {
    bool is_even = launched_block_threads(nest->assumptions) % WARP == 0;
    for (const Axis *axis = nest->axes; axis < nest->axes + nest->axis_count; axis++)
        is_even &= !axis->weight || lies_evenly_on_warps(axis);
    if (!is_even) return "a block can run in a warp only if its rows lie evenly on whole warps";
    if (schedule->tile[1] > 1) return "blocks that run in a warp are tiled along the first axis only";
    if (computing_threads(schedule) > MAX_BLOCK / WARP) return "a block holds at most 32 warps";
    if (nest->axis_count == MAX_AXES) return "it has too many axes for a block to run in a warp";
    if (tree_contains(nest->kernel->body, is_voting_barrier))
        return "a block that votes at a barrier cannot run in a warp";
    int64_t lanes = schedule->tile[0] * warps_in_block(nest);
    if (lanes > MAX_TILE || !tile_is_affordable(nest, lanes))
        return "its code or its local arrays are too large for one warp";
    return NULL;
}

// What is left of the axis lies within a warp.
static void split_at_warps(Nest *nest, Axis *axis, Variable *warp) {
    Module *module = nest->module;
    Variable *whole = axis->variable;
    int64_t inside = extent_in_warp(axis), across = axis->extent / inside;
    if (across == 1) return;
    Node *high =
        build_with_int(module, OP_DIVIDE, build_variable(module, warp, whole->position), axis->weight * inside / WARP);
    high = build_with_int(module, OP_MULTIPLY, build_with_int(module, OP_REMAINDER, high, across), inside);
    axis->variable = new_local(module, "lane", whole->type, whole->position);
    axis->extent = inside;
    Node *value = build_binary(module, OP_ADD, high, build_variable(module, axis->variable, whole->position));
    function_begin_with(module, nest->kernel, build_declare(module, whole, value));
}

Schedule add_warp_axis(Nest *nest, const Schedule *schedule) {
    Variable *warp = new_local(nest->module, "warp", nest->axes[0].variable->type, nest->kernel->position);
    for (Axis *axis = nest->axes; axis < nest->axes + nest->axis_count; axis++)
        if (axis->weight) split_at_warps(nest, axis, warp);
    Schedule tile = *schedule;
    tile.axes[1] = (uint8_t)nest->axis_count;
    tile.tile[1] = (uint8_t)warps_in_block(nest);
    nest->axes[nest->axis_count++] = (Axis){.variable = warp, .extent = tile.tile[1], .weight = WARP};
    simplify(nest);
    // NVRTC then sees that most warps have nothing to do in most turns of a reduction.
    unroll_geometric_loops(nest);
    return tile;
}

typedef struct {
    Module *module;
    uint64_t slots;
    Map pools; // by variable
} Packer;

static Node *in_own_slot(Packer *p, const Node *read) {
    Module *module = p->module;
    const Variable *variable = read->variable;
    uint64_t stride = round_up(variable->type->size, variable->alignment);
    Variable *pool = map_get(&p->pools, KEY_OF(variable));
    if (!pool) {
        const Type *type = type_array(module, type_scalar(module, TYPE_UCHAR), p->slots * stride);
        pool = variable_new(module, variable->name, type, SPACE_SHARED, variable->position);
        pool->alignment = variable->alignment;
        map_put(module->arena, &p->pools, KEY_OF(variable), pool);
    }
    Node *slot =
        build_with_int(module, OP_DIVIDE, build_launch_index(module, BUILTIN_threadIdx, 0, read->position), WARP);
    Node *start = build_binary(module, OP_ADD, build_decay(module, build_variable(module, pool, read->position)),
                               build_with_int(module, OP_MULTIPLY, slot, (int64_t)stride));
    return build_dereference(module,
                             build_convert(module, start, type_pointer(module, read->type, variable->qualifiers)));
}

static Node *keep_to_warp(void *data, Node *node) {
    Packer *p = data;
    if (node->kind == NODE_VARIABLE && node->variable->space == SPACE_SHARED) return in_own_slot(p, node);
    if (!joins_block(node)) return node;
    Node *barrier = build_builtin(p->module, BUILTIN___syncwarp, node->type, node->position);
    node_append(p->module, barrier,
                build_integer(p->module, type_scalar(p->module, TYPE_UINT), UINT32_MAX, node->position));
    return barrier;
}

void give_each_warp_a_block(Nest *nest, const Schedule *schedule) {
    // Every thread's tile starts at the first warp.
    nest->axes[nest->axis_count - 1].extent = 1;
    rewrite(nest->kernel->body, keep_to_warp, &(Packer){nest->module, computing_threads(schedule), {0}});
    nest->kernel->effects |= EFFECT_WARP;
}
