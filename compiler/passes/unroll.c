// With few threads, only the loads that each has in flight hide the memory's latency, and NVRTC unrolls too little.
//
//     for (k = 0; k < n; k++) sum += x[k];        #pragma unroll 64
//                                                 for (k = 0; k < n; k++) sum += x[k];
#include "compiler/ir/uses.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

enum { LARGEST_BODY = 80, COPIES = 64 };

static bool is_load(const Node *node) { return node->kind == NODE_INDEX || node->kind == NODE_DEREFERENCE; }

static bool is_obstacle(const Node *node) {
    // A store keeps the next turn's loads waiting.
    bool stores = node_changes_place(node) && !place_variable(TARGET(node));
    return stores || node_info[node->kind].role == ROLE_CONTROL || node->kind == NODE_CALL ||
           (node->kind == NODE_BUILTIN && builtins[node->builtin].effects);
}

bool loop_only_loads(const Node *loop) {
    const Node *body = LOOP_BODY(loop);
    return loop->unroll == UNROLL_UNSTATED && tree_size(body) <= LARGEST_BODY && tree_contains(body, is_load) &&
           !tree_contains(body, is_obstacle);
}

typedef struct {
    Compilation *compilation;
    const Use *uses;
} Unroller;

static void unroll_loop(void *data, Node *loop) {
    const Unroller *unroller = data;
    Counting counting;
    if (!loop_counts(loop, unroller->uses, &counting) || !loop_only_loads(loop)) return;
    loop->unroll = tree_size(LOOP_BODY(loop)) > LARGEST_BODY / 2 ? COPIES / 2 : COPIES;
    NOTE(unroller->compilation, "unrolled: the loop at line %u, since the grid is small", loop->position.line);
}

void pass_unroll(Compilation *compilation) {
    Module *module = compilation->module;
    // Where a warp shares a loop, each thread has few turns of it.
    if (!compilation->request->assumptions->is_sparse || variant_kernel(compilation)->effects & EFFECT_WARP) return;
    Unroller unroller = {compilation, uses_in_module(module)};
    LIST_EACH (function, module->functions) walk((*function)->body, unroll_loop, &unroller);
}
