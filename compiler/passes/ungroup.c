// Writes what a block's group and its tiles do with plain indices and intrinsics, which a schedule can follow. The
// groups are still made, but nothing reads them any more.
//
//     block.sync();                        __syncthreads();
//     x = tile.shfl_down(x, 4);            x = __shfl_down_sync(0xff << (rank % 32 / 8 * 8), x, 4, 8);
#include "compiler/ir/walk.h"
#include "compiler/passes/normal/normal.h"
#include "compiler/passes/passes.h"

typedef struct {
    Module *module;
    uint64_t threads;      // in a block
    bool has_partial_tile; // which names lanes that the block lacks
    bool has_other_parent; // than the block, so that a tile's type does not say where it lies
} Ungrouper;

static bool is_group(const Node *value, OpaqueId kind) {
    return value->type->kind == TYPE_OPAQUE && value->type->opaque == kind;
}

static void note_tile(void *data, Node *node) {
    Ungrouper *u = data;
    if (node->kind != NODE_BUILTIN || !is_group(node, OPAQUE_TILE)) return;
    u->has_partial_tile |= u->threads % node->type->count != 0;
    u->has_other_parent |= !node->children.count || !is_group(ARGUMENT(node, 0), OPAQUE_BLOCK);
}

static Node *build_unsigned(Module *module, uint64_t value, Position at) {
    return build_integer(module, type_scalar(module, TYPE_UINT), value, at);
}

static Node *rank_in_block(Module *module, Position at) {
    Node *rank = build_launch_index(module, BUILTIN_threadIdx, 2, at);
    for (unsigned axis = 2; axis--;) {
        Node *rows = build_binary(module, OP_MULTIPLY, rank, build_launch_index(module, BUILTIN_blockDim, axis, at));
        rank = build_binary(module, OP_ADD, rows, build_launch_index(module, BUILTIN_threadIdx, axis, at));
    }
    return rank;
}

static Node *as_dim3(Module *module, BuiltinId index, const Node *call) {
    Node *triple = node_leaf(module, NODE_AGGREGATE, call->type, call->position);
    for (unsigned axis = 0; axis < 3; axis++)
        node_append(module, triple, build_launch_index(module, index, axis, call->position));
    return triple;
}

// Each of these gives NULL for what it does not know.
static Node *lower_block_member(const Ungrouper *u, const Node *call) {
    Module *module = u->module;
    switch (call->builtin) {
    case BUILTIN_cg_sync:
    case BUILTIN_block_sync: return build_builtin(module, BUILTIN___syncthreads, call->type, call->position);
    case BUILTIN_block_thread_rank: return rank_in_block(module, call->position);
    case BUILTIN_block_size:
    case BUILTIN_block_num_threads: return build_unsigned(module, u->threads, call->position);
    case BUILTIN_block_group_index: return as_dim3(module, BUILTIN_blockIdx, call);
    case BUILTIN_block_thread_index: return as_dim3(module, BUILTIN_threadIdx, call);
    case BUILTIN_block_group_dim:
    case BUILTIN_block_dim_threads: return as_dim3(module, BUILTIN_blockDim, call);
    default: return NULL;
    }
}

static int64_t tile_size(const Node *call) { return (int64_t)ARGUMENT(call, 0)->type->count; }

static Node *first_lane(Module *module, const Node *call) {
    if (tile_size(call) == WARP) return build_unsigned(module, 0, call->position);
    return build_with_int(module, OP_BIT_AND, rank_in_block(module, call->position), WARP - tile_size(call));
}

static Node *lane_mask(Module *module, const Node *call) {
    Node *lanes = build_unsigned(module, UINT32_MAX >> (WARP - tile_size(call)), call->position);
    return tile_size(call) == WARP ? lanes : build_binary(module, OP_SHIFT_LEFT, lanes, first_lane(module, call));
}

// The intrinsic, with the tile's mask in the place of the tile.
static Node *over_lanes(Module *module, BuiltinId intrinsic, const Type *result, const Node *call) {
    Node *lowered = build_builtin(module, intrinsic, result, call->position);
    node_append(module, lowered, lane_mask(module, call));
    for (uint32_t i = 1; i < call->children.count; i++) node_append(module, lowered, ARGUMENT(call, i));
    return lowered;
}

static Node *shuffle(Module *module, BuiltinId intrinsic, const Node *call) {
    if (!type_is_number(call->type)) return NULL;
    const Type *moved = type_promoted(module, call->type);
    Node *lowered = over_lanes(module, intrinsic, moved, call);
    ARGUMENT(lowered, 1) = build_convert(module, ARGUMENT(lowered, 1), moved);
    if (intrinsic == BUILTIN___shfl_xor_sync)
        ARGUMENT(lowered, 2) = build_convert(module, ARGUMENT(lowered, 2), type_scalar(module, TYPE_INT));
    node_append(module, lowered, build_int(module, tile_size(call), call->position));
    return lowered;
}

// The tile's own lanes, of those that the intrinsic gives.
static Node *poll(Module *module, BuiltinId intrinsic, const Node *call) {
    Node *lanes = over_lanes(module, intrinsic, type_scalar(module, TYPE_UINT), call);
    return build_binary(module, OP_BIT_AND, lanes, lane_mask(module, call));
}

static Node *lower_tile_member(const Ungrouper *u, const Node *call) {
    Module *module = u->module;
    Position at = call->position;
    if (u->has_partial_tile) return NULL;
    switch (call->builtin) {
    case BUILTIN___kjit_lane_mask: return lane_mask(module, call);
    case BUILTIN_cg_sync:
    case BUILTIN_tile_sync: return over_lanes(module, BUILTIN___syncwarp, call->type, call);
    case BUILTIN_tile_shfl: return shuffle(module, BUILTIN___shfl_sync, call);
    case BUILTIN_tile_shfl_up: return shuffle(module, BUILTIN___shfl_up_sync, call);
    case BUILTIN_tile_shfl_down: return shuffle(module, BUILTIN___shfl_down_sync, call);
    case BUILTIN_tile_shfl_xor: return shuffle(module, BUILTIN___shfl_xor_sync, call);
    case BUILTIN_tile_any: return build_with_int(module, OP_NOT_EQUAL, poll(module, BUILTIN___ballot_sync, call), 0);
    case BUILTIN_tile_all:
        return build_binary(module, OP_EQUAL, poll(module, BUILTIN___ballot_sync, call), lane_mask(module, call));
    case BUILTIN_tile_ballot:
        return build_binary(module, OP_SHIFT_RIGHT, poll(module, BUILTIN___ballot_sync, call),
                            first_lane(module, call));
    case BUILTIN_tile_match_any:
        return build_binary(module, OP_SHIFT_RIGHT, poll(module, BUILTIN___match_any_sync, call),
                            first_lane(module, call));
    case BUILTIN_tile_meta_group_rank:
        return u->has_other_parent ? NULL
                                   : build_with_int(module, OP_DIVIDE, rank_in_block(module, at), tile_size(call));
    case BUILTIN_tile_meta_group_size:
        return u->has_other_parent
                   ? NULL
                   : build_with_int(module, OP_DIVIDE, build_unsigned(module, u->threads, at), tile_size(call));
    default: return NULL;
    }
}

static Node *lower(void *data, Node *node) {
    const Ungrouper *u = data;
    if (node->kind != NODE_BUILTIN) return node;
    Node *group = node->children.count ? ARGUMENT(node, 0) : NULL, *lowered = NULL;
    if (!group || is_group(group, OPAQUE_BLOCK))
        lowered = lower_block_member(u, node);
    else if (is_group(group, OPAQUE_TILE))
        lowered = lower_tile_member(u, node);
    if (!lowered) return node;
    if (lowered->type != node->type) lowered = build_convert(u->module, lowered, node->type);
    return build_comma(u->module, group && has_side_effects(group) ? group : NULL, lowered);
}

void pass_ungroup(Compilation *compilation) {
    const Assumptions *assumptions = compilation->request->assumptions;
    if (assumptions->rewrite == REWRITE_NONE || !assumptions->block[0]) return;
    Ungrouper u = {.module = compilation->module, .threads = launched_block_threads(assumptions)};
    walk_with_callees(u.module, variant_kernel(compilation)->body, note_tile, &u);
    LIST_EACH (function, u.module->functions) rewrite((*function)->body, lower, &u);
}
