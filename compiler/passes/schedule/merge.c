// Merging is jamming on the grid's axes: each hardware thread runs its namesake in several launched blocks. A barrier
// is then made once for all of them, and each gets its own copy of a shared variable, unless they would all hold the
// same. For two blocks along x:
//
//     row[t] = a[t], cell[t] = b[x][t];          row[t] = a[t], cell0[t] = b[x][t], cell1[t] = b[x + 1][t];
//     __syncthreads();                           __syncthreads();
//
// This file has what a kernel needs for that.
#include "compiler/ir/walk.h"
#include "compiler/passes/schedule/schedule.h"

typedef struct {
    Module *module;
    Variable *memory;
} Fixer;

static bool is_dynamic(const Node *node) {
    return node->kind == NODE_VARIABLE && node->variable->space == SPACE_DYNAMIC_SHARED;
}

static Node *read_fixed(void *data, Node *node) {
    const Fixer *fixer = data;
    Module *module = fixer->module;
    if (is_dynamic(node) && node->variable->alignment > fixer->memory->alignment)
        fixer->memory->alignment = node->variable->alignment;
    if (node->kind != NODE_DECAY || !is_dynamic(OPERAND(node))) return node;
    return build_convert(module, build_decay(module, build_variable(module, fixer->memory, node->position)),
                         node->type);
}

static bool asks_dynamic_size(const Node *node) {
    return node->kind == NODE_BUILTIN && node->builtin == BUILTIN___kjit_dynamic_shared_size;
}

const char *fix_shared_memory(Nest *nest) {
    Module *module = nest->module;
    Node *body = nest->kernel->body;
    uint64_t bytes = SHARED_WORD * (uint64_t)nest->assumptions->shared_words;
    if (bytes && tree_contains(body, is_dynamic)) {
        const Type *type = type_array(module, type_scalar(module, TYPE_UCHAR), bytes);
        rewrite(body, read_fixed,
                &(Fixer){module, variable_new(module, "dynamic", type, SPACE_SHARED, body->position)});
    }
    if (tree_contains(body, is_dynamic) || tree_contains(body, asks_dynamic_size))
        return "it uses dynamic shared memory other than as an array";
    LIST_EACH (variable, module->variables)
        if ((*variable)->space == SPACE_SHARED && (*variable)->alignment < WIDEST_ACCESS)
            (*variable)->alignment = WIDEST_ACCESS;
    return NULL;
}

// How values differ within a block, or within a warp.
static Variation variation_among_threads(Nest *nest, bool is_of_warp) {
    Variation variation = {.nest = nest};
    // A warp of a narrow block lies across its rows.
    is_of_warp &= nest->assumptions->block[0] % WARP == 0;
    for (uint32_t i = 0; i < nest->axis_count; i++) {
        int64_t weight = nest->axes[i].weight;
        if (!weight || (is_of_warp && weight % WARP == 0)) continue;
        variation.axes |= AXIS(i);
        if (is_of_warp && WARP % weight == 0 && nest->axes[i].extent * weight % WARP == 0)
            variation.tiles[i] = WARP / weight;
    }
    variation_solve(&variation);
    return variation;
}

static bool may_be_missed(const Variation *variation, const Node *node, bool (*is_collective)(const Node *)) {
    if (!node || node_is_expression(node)) return false;
    if ((node->kind == NODE_IF || node->kind == NODE_LOOP) && variation_of(variation, CONDITION(node)))
        return tree_contains(node, is_collective);
    LIST_EACH (child, node->children)
        if (may_be_missed(variation, *child, is_collective)) return true;
    return false;
}

static bool reads_atomic(const Node *node) {
    return node->kind == NODE_DECLARE && builtin_effects(INITIAL(node)) & EFFECT_ATOMIC;
}

const char *objection_to_merging(Nest *nest) {
    const Node *body = nest->kernel->body;
    Variation in_block = variation_among_threads(nest, false), in_warp = variation_among_threads(nest, true);
    if (may_be_missed(&in_block, body, joins_block)) return "not all of a block's threads are sure to reach a barrier";
    if (may_be_missed(&in_warp, body, joins_warp)) return "not all of a warp's threads are sure to reach a collective";
    return tree_contains(body, reads_atomic) ? "it reads an atomic's result, and so may wait for another block" : NULL;
}

typedef struct {
    bool *is_counted;
    const Variation *variation;
    const Schedule *schedule;
    uint64_t bytes;
} Tally;

// Along these, the last tile has blocks that were not launched, and they store nothing.
static AxisSet ragged_axes(const Tally *tally) {
    AxisSet ragged = 0;
    for (unsigned side = 0; side < 2; side++) {
        unsigned axis = tally->schedule->axes[side];
        if (tally->variation->nest->axes[axis].extent % tally->schedule->tile[side]) ragged |= AXIS(axis);
    }
    return ragged;
}

static void count_shared(void *data, Node *node) {
    Tally *tally = data;
    if (node->kind != NODE_VARIABLE || node->variable->space != SPACE_SHARED || tally->is_counted[node->variable->id])
        return;
    tally->is_counted[node->variable->id] = true;
    uint64_t copies =
        tally->variation
            ? (uint64_t)copies_in_tile(tally->schedule, variation_of(tally->variation, node) | ragged_axes(tally))
            : 1;
    tally->bytes += copies * round_up(node->variable->type->size, node->variable->alignment);
}

uint64_t shared_bytes(const Nest *nest, const Variation *variation, const Schedule *schedule) {
    Tally tally = {ARENA_ARRAY(nest->module->arena, bool, nest->module->variables.count), variation, schedule, 0};
    walk(nest->kernel->body, count_shared, &tally);
    return tally.bytes;
}
