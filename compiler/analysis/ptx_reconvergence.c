#include "compiler/analysis/ptx_reconvergence.h"

#include "compiler/analysis/ptx_values.h"

#include <string.h>

// How many other tests may lie before the join. ptxas removes one that is constant, or whose arms do nothing.
// With two, ordinary kernels are suspected, some of the benchmarks among them.
enum { MOST_REMOVED_TESTS = 1 };

typedef struct Block {
    struct Block *next, *target; // either may be NULL
    uint32_t position;           // in the text; zero until it has been read
    const char *guard;           // of its last branch, if that is conditional
    const char *subject;         // of that guard
    bool is_uniform;             // unless that branch surely depends on the thread
    bool has_effect;             // ptxas sends no branch past such a block
    uint32_t seen_by;            // the latest search that reached it
} Block;

typedef LIST(Block *) Blocks;

typedef struct {
    Arena *arena;
    Blocks blocks; // the last is being read
    Blocks open;   // that a search has still to visit
    uint32_t searches;
    uint32_t last_loop; // the position of its last block
    Map labels;
    PtxValues values;
} Flow;

static Block *last_block(const Flow *flow) { return flow->blocks.items[flow->blocks.count - 1]; }

static Block *block_named(Flow *flow, const char *label) {
    Block *block = map_get(&flow->labels, bytes_of(label));
    if (!block) map_put(flow->arena, &flow->labels, bytes_of(label), block = ARENA_NEW(flow->arena, Block));
    return block;
}

static void start_block(Flow *flow, Block *block, bool falls_through) {
    if (falls_through) last_block(flow)->next = block;
    LIST_ADD(flow->arena, flow->blocks, block);
    block->position = flow->blocks.count;
}

// Inline PTX may bring the same label several times. Each has a block of its own, which also leads to the next of them.
static void read_label(Flow *flow, const char *label) {
    Block *block = block_named(flow, label);
    while (block->position) {
        if (!block->target) block->target = ARENA_NEW(flow->arena, Block);
        block = block->target;
    }
    start_block(flow, block, true);
    start_block(flow, ARENA_NEW(flow->arena, Block), true);
}

// A return has no label, and `guard` is NULL unless the branch is conditional.
static void read_branch(Flow *flow, const char *guard, const char *label) {
    Block *block = last_block(flow);
    if (label) block->target = block_named(flow, label);
    if (label && block->target->position) flow->last_loop = block->position;
    block->guard = guard;
    block->is_uniform = guard && !ptx_varies(&flow->values, guard);
    start_block(flow, ARENA_NEW(flow->arena, Block), guard);
}

static void read_line(Flow *flow, char *line) {
    char *rest, *word = strtok_r(line, " \t{", &rest);
    if (word && ends_with(word, ":")) {
        word[strlen(word) - 1] = '\0';
        read_label(flow, word);
        word = strtok_r(NULL, " \t{", &rest);
    }
    const char *guard = word && *word == '@' ? word + strspn(word, "@!") : NULL;
    if (guard) word = strtok_r(NULL, " \t", &rest);
    if (!word) return;
    if (starts_with(word, "st.global") || starts_with(word, "bar"))
        last_block(flow)->has_effect = true;
    else if (starts_with(word, "bra") || strcmp(word, "ret") == 0 || strcmp(word, "exit") == 0)
        read_branch(flow, guard, strtok_r(NULL, " \t", &rest));
    else
        ptx_read_value(&flow->values, word, rest);
}

// The next block with two successors, or NULL if an effect comes first. The count ends an endless loop.
static Block *next_test(const Flow *flow, Block *block) {
    for (uint32_t steps = 0; block && !block->has_effect && steps < flow->blocks.count; steps++) {
        if (block->guard || (block->target && block->next)) return block;
        block = block->target ? block->target : block->next;
    }
    return NULL;
}

// Whether some path from the start leads to `goal` without passing `avoided`.
static bool is_reached_around(Flow *flow, const Block *goal, Block *avoided) {
    flow->open.count = 0;
    avoided->seen_by = ++flow->searches;
    LIST_ADD(flow->arena, flow->open, flow->blocks.items[0]);
    while (flow->open.count) {
        Block *block = flow->open.items[--flow->open.count];
        if (!block || block->seen_by == flow->searches) continue;
        if (block == goal) return true;
        block->seen_by = flow->searches;
        LIST_ADD(flow->arena, flow->open, block->next);
        LIST_ADD(flow->arena, flow->open, block->target);
    }
    return false;
}

static bool is_skipped_join(Flow *flow, Block *branch, Block *join) {
    if (!join->subject || strcmp(branch->subject, join->subject) != 0 || join->position > flow->last_loop) return false;
    // Other threads must be able to come another way, and the branch must not just lead back to the head of its loop.
    return is_reached_around(flow, join, branch) && is_reached_around(flow, branch, join);
}

static bool may_skip_join(Flow *flow, Block *branch, const Block *after, int removed) {
    Block *tests[] = {next_test(flow, after->target), next_test(flow, after->next)};
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        if (!tests[i]) continue;
        if (is_skipped_join(flow, branch, tests[i])) return true;
        if (removed < MOST_REMOVED_TESTS && may_skip_join(flow, branch, tests[i], removed + 1)) return true;
    }
    return false;
}

static bool has_skipped_join(Arena *arena, PtxLines lines, const void *unused) {
    (void)unused;
    Flow flow = {.arena = arena, .values = {.arena = arena}};
    start_block(&flow, ARENA_NEW(arena, Block), false);
    LIST_EACH (line, lines) read_line(&flow, *line);
    LIST_EACH (block, flow.blocks)
        if ((*block)->guard) (*block)->subject = ptx_subject_of(&flow.values, (*block)->guard);
    LIST_EACH (block, flow.blocks)
        if ((*block)->is_uniform && may_skip_join(&flow, *block, *block, 0)) return true;
    return false;
}

bool ptx_add_reconvergence_suspects(Arena *arena, const char *ptx, Map *suspects) {
    return ptx_add_suspects(arena, ptx, has_skipped_join, NULL, suspects);
}
