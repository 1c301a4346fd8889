// The simplest schedule: neighbours along x are jammed, and the blocks keep their shape. It alone needs no bound grid,
// so it serves a kernel whose size changes at every launch.
//
//     int i = blockIdx.x * 256 + threadIdx.x;        int i = (blockIdx.x * 256 + threadIdx.x) * 4;
//     if (i < n) y[i] = x[i];                        if (i + 3 < n) *(float4 *)&y[i] = *(float4 *)&x[i]; else ...
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/schedule/schedule.h"

enum { DEEPEST_GATHER = 4 };
#define NOTHING_TO_WIDEN "it would widen no access: none is small, contiguous and aligned"

// Whether it is worked out from something that was loaded.
static bool depends_on_data(const Nest *nest, const Node *value, int depth) {
    const Use *use = value->kind == NODE_VARIABLE ? &nest->uses[value->variable->id] : NULL;
    if (use && use->declaration && INITIAL(use->declaration) && depth)
        return accessed_place(use->declaration) || depends_on_data(nest, INITIAL(use->declaration), depth - 1);
    LIST_EACH (operand, value->children)
        if (*operand && depends_on_data(nest, *operand, depth)) return true;
    return false;
}

// As many as make a whole access of the widest element that differs between them. A gather counts only if nothing else
// does, since most cannot be widened.
static uint8_t lanes_wanted(Nest *nest) {
    Variation variation = {.nest = nest, .axes = AXIS(0)};
    variation_solve(&variation);
    AccessList accesses = accesses_in(nest, nest->kernel->body);
    uint64_t widest[2] = {0, 1}, lanes = (uint64_t)nest->split_multiple;
    LIST_EACH (access, accesses) {
        const Node *place = widened_place(access->statement);
        if (!place || !variation_of(&variation, place)) continue;
        if (!place_can_widen(place, 1)) place = access->place;
        uint64_t *size = &widest[depends_on_data(nest, place, DEEPEST_GATHER)];
        if (place->type->size > *size) *size = place->type->size;
    }
    while (lanes * widest[!widest[0]] > WIDEST_ACCESS) lanes /= 2;
    return (uint8_t)lanes;
}

static Node *read_launched_blocks(void *data, Node *node) {
    const Nest *nest = data;
    const VariableList *parameters = &nest->kernel->parameters;
    BuiltinId builtin;
    unsigned axis;
    if (!is_launch_index(node, &builtin, &axis) || builtin != BUILTIN_gridDim || axis) return node;
    return build_variable(nest->module, parameters->items[parameters->count - 1], node->position);
}

static Node *hardware_index(const Nest *nest, unsigned dimension) {
    Module *module = nest->module;
    Position at = nest->kernel->position;
    const Type *type = nest->dimensions[dimension].whole->type;
    Node *block = build_convert(module, build_launch_index(module, BUILTIN_blockIdx, dimension, at), type);
    Node *thread = build_convert(module, build_launch_index(module, BUILTIN_threadIdx, dimension, at), type);
    return build_binary(module, OP_ADD, build_with_int(module, OP_MULTIPLY, block, nest->dimensions[dimension].size),
                        thread);
}

// A hardware block stands for `lanes` of the launched ones, whose number becomes the kernel's last parameter.
static void lay_out_as_launched(Nest *nest, int64_t lanes) {
    Module *module = nest->module;
    Function *kernel = nest->kernel;
    Variable *blocks = new_local(module, "launched_blocks", type_scalar(module, TYPE_UINT), kernel->position);
    blocks->type_name = "unsigned";
    LIST_ADD(module->arena, kernel->parameters, blocks);
    Node *work = rewrite(kernel->body, read_launched_blocks, nest);
    Node *body = kernel->body = node_statement(module, NODE_BLOCK, kernel->position);
    for (unsigned i = 0; i < COUNT_OF(nest->dimensions); i++) {
        Node *index = i ? hardware_index(nest, i) : build_with_int(module, OP_MULTIPLY, hardware_index(nest, i), lanes);
        node_append(module, body, build_declare(module, nest->dimensions[i].launched, index));
    }
    for (const Axis *axis = nest->axes; axis < nest->axes + nest->axis_count; axis++)
        node_append(module, body, build_declare(module, axis->variable, axis->digit));
    if (!nest->assumptions->grid[0] || nest->assumptions->grid[0] % lanes) {
        Node *first = build_variable(module, nest->dimensions[0].launched, kernel->position);
        Node *launched = build_convert(module, build_variable(module, blocks, kernel->position), first->type);
        Node *was_launched = build_binary(module, OP_LESS, first,
                                          build_with_int(module, OP_MULTIPLY, launched, nest->dimensions[0].size));
        work = build_if(module, was_launched, work, NULL);
    }
    node_append(module, body, work);
}

// Returns why it could not, or NULL.
static const char *coarsen(Compilation *compilation, Nest *nest) {
    uint32_t width = nest->assumptions->block[0];
    if (!width || width % 2) return "the width of its block is odd, or is not bound";
    // A tile must not hang over the end of an axis, or of a block.
    nest->split_multiple = (width | WIDEST_ACCESS) & -(width | WIDEST_ACCESS);
    const char *refusal = flatten(nest->module, nest->kernel);
    if (refusal) return refusal;
    if (threads_cooperate(nest->kernel))
        return "its threads are not independent: they share memory, synchronise or use atomics";
    refusal = normalise(nest);
    if (refusal) return refusal;
    Schedule schedule = {.axes = {0, 1}, .tile = {lanes_wanted(nest), 1}};
    if (schedule.tile[0] < 2) return NOTHING_TO_WIDEN;
    while (schedule.tile[0] > 1 && !tile_is_affordable(nest, schedule.tile[0])) schedule.tile[0] /= 2;
    if (schedule.tile[0] < 2) return "its code or its local arrays are too large to copy";
    nest->split_multiple = schedule.tile[0];
    split_axes(nest);
    if (!version_guards(nest, &schedule)) return "neighbouring threads may go round a loop a different number of times";
    unsigned widened = jam(nest, &schedule);
    if (!widened) return NOTHING_TO_WIDEN;
    lay_out_as_launched(nest, schedule.tile[0]);
    compilation->artifact.lanes = schedule.tile[0];
    NOTE(compilation, "coarsened: %u threads in one, with %u wide access%s", schedule.tile[0], widened,
         widened == 1 ? "" : "es");
    return NULL;
}

void pass_coarsen(Compilation *compilation) {
    const Assumptions *assumptions = compilation->request->assumptions;
    if (assumptions->rewrite != REWRITE_COARSEN) return;
    Nest nest = {.module = compilation->module, .kernel = variant_kernel(compilation), .assumptions = assumptions};
    const char *reason = compilation->must_keep_loops ? MUST_KEEP_LOOPS : coarsen(compilation, &nest);
    if (reason) decline_variant(compilation, "coarsened", reason);
}
