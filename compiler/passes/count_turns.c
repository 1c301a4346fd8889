// Threads that share a loop start at different places, and NVRTC cannot see that they all go round equally often. It
// then leaves a loop and its remainders, whose loads wait for each other.
//
//     for (int j = lane; j < 768; j += 32) ...        for (int j = lane, turn = 0; turn < 24; j += 32, turn++) ...
#include "compiler/analysis/ranges.h"
#include "compiler/ir/build.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

enum { MOST_TURNS = 128, MOST_COPIES = 32 };

typedef struct {
    Compilation *compilation;
    Ranges ranges;
    NodeList blocks; // each of a counter's declaration and its loop
} Counter;

static bool is_small_constant(const Ranges *ranges, const Node *value, int64_t *constant) {
    Range range = range_of(ranges, value);
    *constant = (int64_t)range.least;
    return range.least == range.most && range.least > 0 && range.least < INT32_MAX / 2 && !has_side_effects(value);
}

// Gives zero unless the start varies and the number of turns does not.
static int64_t turns_of(const Ranges *ranges, const Node *block) {
    Counting counting;
    int64_t limit, step;
    if (block->kind != NODE_BLOCK || block->children.count != 2 || FOR_DECLARATION(block)->kind != NODE_DECLARE)
        return 0;
    const Node *declaration = FOR_DECLARATION(block), *loop = FOR_LOOP(block);
    if (!loop_counts(loop, ranges->uses, &counting) || !loop_only_loads(loop)) return 0;
    if (counting.counter != declaration->variable || !INITIAL(declaration) || !counting.rises || !counting.step)
        return 0;
    if (!is_small_constant(ranges, counting.limit, &limit) || !is_small_constant(ranges, counting.step, &step))
        return 0;
    Range start = range_of(ranges, INITIAL(declaration));
    int64_t last = limit - counting.is_strict;
    if (start.least < 0 || start.least == start.most || start.most > last) return 0;
    int64_t turns = (last - (int64_t)start.least) / step + 1;
    return turns == (last - (int64_t)start.most) / step + 1 && turns <= MOST_TURNS ? turns : 0;
}

static void collect(void *data, Node *node) {
    Counter *c = data;
    if (turns_of(&c->ranges, node)) LIST_ADD(c->compilation->arena, c->blocks, node);
}

static void count_loop(Compilation *compilation, Node *block, int64_t turns) {
    Module *module = compilation->module;
    Node *loop = FOR_LOOP(block);
    Position at = loop->position;
    const Type *type = type_scalar(module, TYPE_INT);
    Variable *turn = variable_new(module, "turn", type, SPACE_LOCAL, at);
    Node *next = build_update(module, OP_ADD, build_variable(module, turn, at), build_integer(module, type, 1, at));
    CONDITION(loop) = build_binary(module, OP_LESS, build_variable(module, turn, at),
                                   build_integer(module, type, (uint64_t)turns, at));
    LOOP_STEP(loop) = build_comma(module, LOOP_STEP(loop), next);
    if (compilation->request->assumptions->is_sparse)
        loop->unroll = turns < MOST_COPIES ? (uint32_t)turns : MOST_COPIES;
    FOR_LOOP(block) = build_declare(module, turn, build_integer(module, type, 0, at));
    node_append(module, block, loop);
    NOTE(compilation, "counted: the loop at line %u has %d turns in every thread", at.line, (int)turns);
}

void pass_count_turns(Compilation *compilation) {
    Module *module = compilation->module;
    const Assumptions *assumptions = compilation->request->assumptions;
    if (assumptions->rewrite != REWRITE_NONE) return;
    Counter c = {compilation, ranges_of(module, uses_in_module(module), variant_kernel(compilation), assumptions), {0}};
    LIST_EACH (function, module->functions) walk((*function)->body, collect, &c);
    LIST_EACH (block, c.blocks) count_loop(compilation, *block, turns_of(&c.ranges, *block));
}
