#include "compiler/analysis/ptx_reconvergence.h"

#include <string.h>

typedef struct Block {
    struct Block *next, *target; // either may be NULL
    uint32_t position;           // in the text; zero until it has been read
    const char *subject;         // of its last branch, if that is conditional
    bool is_uniform;             // unless that branch surely depends on the thread
    bool has_effect;             // ptxas sends no branch past such a block
    const struct Block *seen_by; // the latest search that reached it
} Block;

typedef LIST(Block *) Blocks;

typedef struct {
    Arena *arena;
    Blocks blocks;      // the last is being read
    Blocks open;        // that a search has still to visit
    uint32_t last_loop; // the position of its last block
    Map labels;
    Map subjects; // by predicate: the registers that it compares
    Map sources;  // by register or expression: the first register that held the same value
    Map varying;  // the registers that depend on the thread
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

static bool varies(const Flow *flow, const char *name, size_t length) {
    return starts_with(name, "%tid") || starts_with(name, "%lane") || map_get(&flow->varying, (Bytes){name, length});
}

// Such as `%r4, [%rd2+8]`. ptxas knows that some results are the same for a whole warp, whatever their operands.
static void read_result(Flow *flow, const char *opcode, const char *operands) {
    static const char ends[] = ",+]}| ";
    const char *result = operands + strspn(operands, " \t");
    if (*result != '%' || starts_with(opcode, "shfl") || starts_with(opcode, "vote") || starts_with(opcode, "redux"))
        return;
    for (const char *name = result; (name = strchr(name + 1, '%'));)
        if (varies(flow, name, strcspn(name, ends)))
            map_put(flow->arena, &flow->varying, (Bytes){result, strcspn(result, ends)}, flow);
}

static char *next_word(char **rest) { return strtok_r(NULL, " \t,", rest); }

// NVVM may compute a value from parameters and special registers again for each use. Such as `%r3, %r2, 1`.
static void read_recomputed(Flow *flow, const char *opcode, char **rest) {
    const char *result = next_word(rest), *value = opcode;
    bool is_constant = true;
    if (!result || *result != '%' || map_get(&flow->sources, bytes_of(result))) return;
    for (const char *operand; (operand = next_word(rest));) {
        is_constant &= *operand != '%' && *operand != '[';
        if (*operand == '%' && !strchr(operand, '.')) operand = map_get(&flow->sources, bytes_of(operand));
        if (!operand || starts_with(operand, "[%")) return;
        value = arena_printf(flow->arena, "%s %s", value, operand);
    }
    if (is_constant) return;
    if (!map_get(&flow->sources, bytes_of(value))) map_put(flow->arena, &flow->sources, bytes_of(value), result);
    map_put(flow->arena, &flow->sources, bytes_of(result), map_get(&flow->sources, bytes_of(value)));
}

// Such as `%p2, %r1, 3`. Constants are left out, since `n < 1` also decides `n < 2`.
static void read_comparison(Flow *flow, char **rest) {
    const char *predicate = next_word(rest), *sides[2];
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const char *operand = next_word(rest);
        sides[i] = operand && *operand == '%' ? operand : "";
        const char *source = map_get(&flow->sources, bytes_of(sides[i]));
        if (source) sides[i] = source;
    }
    bool is_swapped = strcmp(sides[0], sides[1]) > 0;
    const char *subject = arena_printf(flow->arena, "%s %s", sides[is_swapped], sides[!is_swapped]);
    if (predicate) map_put(flow->arena, &flow->subjects, bytes_of(predicate), subject);
}

// A return has no label, and `guard` is NULL unless the branch is conditional.
static void read_branch(Flow *flow, const char *guard, const char *label) {
    Block *block = last_block(flow);
    if (label) block->target = block_named(flow, label);
    if (label && block->target->position) flow->last_loop = block->position;
    if (guard) {
        const char *subject = map_get(&flow->subjects, bytes_of(guard));
        block->subject = subject ? subject : guard;
        block->is_uniform = !varies(flow, guard, strlen(guard));
    }
    start_block(flow, ARENA_NEW(flow->arena, Block), guard);
}

static void read_line(Flow *flow, char *line) {
    char *rest, *word = strtok_r(line, " \t", &rest);
    const char *guard = word && *word == '@' ? word + strspn(word, "@!") : NULL;
    if (guard) word = next_word(&rest);
    if (!word) return;
    read_result(flow, word, rest);
    if (ends_with(word, ":")) {
        word[strlen(word) - 1] = '\0';
        start_block(flow, block_named(flow, word), true);
    } else if (starts_with(word, "setp.")) {
        read_comparison(flow, &rest);
    } else if (starts_with(word, "st.global") || starts_with(word, "bar")) {
        last_block(flow)->has_effect = true;
    } else if (starts_with(word, "bra") || strcmp(word, "ret") == 0 || strcmp(word, "exit") == 0) {
        read_branch(flow, guard, next_word(&rest));
    } else {
        read_recomputed(flow, word, &rest);
    }
}

// The block of the next conditional branch, or NULL if an effect comes first. The count ends an endless loop.
static Block *next_test(const Flow *flow, Block *block) {
    for (uint32_t steps = 0; block && !block->has_effect && steps < flow->blocks.count; steps++) {
        if (block->subject) return block;
        block = block->target ? block->target : block->next;
    }
    return NULL;
}

// Whether some path from the start leads to `goal` without passing `avoided`.
static bool is_reached_around(Flow *flow, const Block *goal, Block *avoided) {
    flow->open.count = 0;
    const Block *search = ARENA_NEW(flow->arena, Block);
    avoided->seen_by = search;
    LIST_ADD(flow->arena, flow->open, flow->blocks.items[0]);
    while (flow->open.count) {
        Block *block = flow->open.items[--flow->open.count];
        if (!block || block->seen_by == search) continue;
        if (block == goal) return true;
        block->seen_by = search;
        LIST_ADD(flow->arena, flow->open, block->next);
        LIST_ADD(flow->arena, flow->open, block->target);
    }
    return false;
}

static bool may_skip_join(Flow *flow, Block *branch, Block *successor) {
    if (!branch->is_uniform) return false;
    Block *join = next_test(flow, successor);
    if (!join || join->position > flow->last_loop) return false;
    if (strcmp(branch->subject, join->subject) != 0) return false;
    // Other threads must be able to come another way, and the branch must not just lead back to the head of its loop.
    return is_reached_around(flow, join, branch) && is_reached_around(flow, branch, join);
}

static bool has_skipped_join(Arena *arena, PtxLines lines, const void *unused) {
    (void)unused;
    Flow flow = {.arena = arena};
    start_block(&flow, ARENA_NEW(arena, Block), false);
    LIST_EACH (line, lines) read_line(&flow, *line);
    LIST_EACH (block, flow.blocks)
        if (may_skip_join(&flow, *block, (*block)->target) || may_skip_join(&flow, *block, (*block)->next)) return true;
    return false;
}

bool ptx_add_reconvergence_suspects(Arena *arena, const char *ptx, Map *suspects) {
    return ptx_add_suspects(arena, ptx, has_skipped_join, NULL, suspects);
}
