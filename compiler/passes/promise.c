// Tells NVRTC what it cannot see of the launch. For a block of 256, and a loop that walks along an aligned `x`:
//
//     void k(float *x) { ... }        __launch_bounds__(256) void k(float *x) {
//                                         __builtin_assume(threadIdx.x < 256);
//                                         __builtin_assume_aligned(x, 16); ...
#include "compiler/ir/build.h"
#include "compiler/ir/origins.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

static void promise_below(Module *module, Function *kernel, BuiltinId index, unsigned axis, uint32_t size) {
    Position at = kernel->position;
    if (size <= 1) return;
    Node *promise = build_builtin(module, BUILTIN___builtin_assume, type_scalar(module, TYPE_VOID), at),
         *value = build_launch_index(module, index, axis, at);
    node_append(module, promise, build_binary(module, OP_LESS, value, build_integer(module, value->type, size, at)));
    function_begin_with(module, kernel, promise);
}

static void promise_aligned(Module *module, Function *kernel, Variable *pointer) {
    Position at = kernel->position;
    const Type *nothing = type_scalar(module, TYPE_VOID);
    Node *promise = build_builtin(module, BUILTIN___builtin_assume_aligned, type_pointer(module, nothing, 0), at);
    node_append(
        module, promise,
        build_convert(module, build_variable(module, pointer, at), type_pointer(module, nothing, QUALIFIER_CONST)));
    node_append(module, promise, build_integer(module, type_scalar(module, TYPE_ULONG), WIDEST_ACCESS, at));
    function_begin_with(module, kernel, promise);
}

typedef struct {
    Pointers pointers;
    Origins walked;
} Walks;

// Knowing the alignment lets NVRTC merge a loop's neighbouring accesses, but costs the pointer its read-only loads.
static void note_walk(void *data, Node *node) {
    Walks *walks = data;
    Counting counting;
    if (!loop_counts(node, walks->pointers.uses, &counting) || node->unroll == 1) return;
    if (counting.step && (counting.step->kind != NODE_INTEGER || counting.step->integer != 1)) return;
    Accesses accesses = tree_accesses(&walks->pointers, node);
    walks->walked |= accesses.read | accesses.written;
}

void pass_promise(Compilation *compilation) {
    Module *module = compilation->module;
    const Assumptions *assumptions = compilation->request->assumptions;
    Function *kernel = variant_kernel(compilation);
    const Artifact *artifact = &compilation->artifact;
    if (artifact->threads) {
        promise_below(module, kernel, BUILTIN_threadIdx, 0, artifact->threads);
        promise_below(module, kernel, BUILTIN_blockIdx, 0, artifact->blocks);
        return;
    }
    uint32_t lanes = artifact->lanes;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t blocks = assumptions->grid[axis];
        promise_below(module, kernel, BUILTIN_threadIdx, axis, assumptions->block[axis]);
        promise_below(module, kernel, BUILTIN_blockIdx, axis, axis ? blocks : (blocks + lanes - 1) / lanes);
    }
    Walks walks = {pointers_of(module, uses_in_module(module)), 0};
    walk_with_callees(module, kernel->body, note_walk, &walks);
    for (uint32_t i = 0; i < kernel->parameters.count && i < MAX_ASSUMED_PARAMETERS; i++)
        if (assumptions->aligned & walks.walked & ORIGIN(i))
            promise_aligned(module, kernel, kernel->parameters.items[i]);
    // Launch bounds would override a cap on registers.
    if (kernel->launch_bounds[0] || has_register_cap(compilation, kernel)) return;
    kernel->launch_bounds[0] = launched_block_threads(assumptions);
    kernel->launch_bounds[1] = assumptions->is_sparse && !(kernel->effects & EFFECT_COOPERATIVE);
}
