// With few threads, a loop whose length comes from data waits for memory once for each few turns, and once for each
// turn of an unrolled loop's remainder. Long strips and then short ones keep more loads in flight.
//
//     for (; t < n; t++) body            while (n - t >= 32) { 32 times: body, t++ }
//                                        while (n - t >= 8) { 8 times: body, t++ }
//                                        for (; t < n; t++) body
#include "compiler/analysis/ranges.h"
#include "compiler/ir/copy.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/normal/normal.h"
#include "compiler/passes/passes.h"

enum { LONG_STRIP = 32, SHORT_STRIP = 8, REMAINDER_COPIES = 4 };

typedef struct {
    Compilation *compilation;
    Ranges ranges;
    NodeList loops;
} Miner;

static void collect(void *data, Node *loop) {
    Miner *m = data;
    Counting counting;
    if (!loop_counts(loop, m->ranges.uses, &counting) || !loop_only_loads(loop)) return;
    if (counting.step && (counting.step->kind != NODE_INTEGER || counting.step->integer != 1)) return;
    // The distance between two such integers fits a long.
    if (!counting.rises || !counting.is_strict || counting.compared->kind != NODE_VARIABLE ||
        counting.counter->type->size != sizeof(int))
        return;
    const Node *limit = counting.limit;
    if (limit->kind != NODE_VARIABLE || limit->variable->space != SPACE_LOCAL) return;
    if (!use_is_fixed(&m->ranges.uses[limit->variable->id])) return;
    Range range = range_of(&m->ranges, limit);
    if (range.least < range.most && range.most >= LONG_STRIP) LIST_ADD(m->compilation->arena, m->loops, loop);
}

static Node *build_strips(Module *module, const Node *loop, int turns) {
    Position at = loop->position;
    const Type *wide = type_scalar(module, TYPE_LONG);
    Map renames = {0};
    Node *left =
        build_binary(module, OP_SUBTRACT, build_convert(module, node_clone(module, RIGHT(CONDITION(loop))), wide),
                     build_convert(module, node_clone(module, LEFT(CONDITION(loop))), wide));
    Node *turn = STATEMENT_OF(module, NODE_BLOCK, at, tree_copy(module, &renames, LOOP_BODY(loop)),
                              tree_copy(module, &renames, LOOP_STEP(loop)));
    Node *strip = build_counted_loop(module, new_local(module, "turn", type_scalar(module, TYPE_INT), at), turns, turn);
    FOR_LOOP(strip)->unroll = (uint32_t)turns;
    Node *strips =
        STATEMENT_OF(module, NODE_LOOP, at, build_with_int(module, OP_GREATER_EQUAL, left, turns), NULL, strip);
    strips->unroll = 1;
    return strips;
}

void pass_strip_mine(Compilation *compilation) {
    Module *module = compilation->module;
    const Assumptions *assumptions = compilation->request->assumptions;
    if (assumptions->rewrite != REWRITE_NONE || !assumptions->is_sparse) return;
    Miner m = {compilation, ranges_of(module, uses_in_module(module), variant_kernel(compilation), assumptions), {0}};
    LIST_EACH (function, module->functions) walk((*function)->body, collect, &m);
    LIST_EACH (each, m.loops) {
        Node *remainder = ARENA_NEW(module->arena, Node);
        *remainder = **each;
        remainder->unroll = REMAINDER_COPIES;
        **each = *STATEMENT_OF(module, NODE_BLOCK, remainder->position, build_strips(module, remainder, LONG_STRIP),
                               build_strips(module, remainder, SHORT_STRIP), remainder);
        NOTE(compilation, "unrolled: the loop at line %u in strips, since its length varies", remainder->position.line);
    }
}
