#include "runtime/device/cpu/checker/clocks.h"

#include <stdbool.h>

enum { BRANCH_BITS = 3, BRANCHES = 1 << BRANCH_BITS, LEAF_BITS = 4, LEAF_TIMES = 1 << LEAF_BITS };

struct Clock {
    uint64_t references;
    union {
        Clock *branches[BRANCHES]; // a spare one keeps the next in the first of these
        uint32_t times[LEAF_TIMES];
    };
};

Clocks clocks_for(Arena *arena, uint64_t count) {
    Clocks clocks = {.arena = arena};
    for (uint64_t last = (count - 1) >> LEAF_BITS; last; last >>= BRANCH_BITS) clocks.height++;
    return clocks;
}

static unsigned branch_of(uint64_t key, unsigned height) {
    return key >> (LEAF_BITS + BRANCH_BITS * (height - 1)) & (BRANCHES - 1);
}

uint32_t clock_time(const Clocks *clocks, const Clock *clock, uint64_t key) {
    for (unsigned height = clocks->height; clock && height; height--) clock = clock->branches[branch_of(key, height)];
    return clock ? clock->times[key % LEAF_TIMES] : 0;
}

static Clock *hold(Clock *node) {
    if (node) node->references++;
    return node;
}

static void let_go(Clocks *clocks, Clock *node, unsigned height) {
    if (!node || --node->references) return;
    for (unsigned i = 0; height && i < BRANCHES; i++) let_go(clocks, node->branches[i], height - 1);
    node->branches[0] = clocks->spare;
    clocks->spare = node;
}

// It takes over the branches of `content`.
static Clock *node_like(Clocks *clocks, const Clock *content) {
    clocks->node_count += !clocks->spare;
    Clock *node = clocks->spare ? clocks->spare : ARENA_NEW(clocks->arena, Clock);
    clocks->spare = node->branches[0];
    *node = *content;
    node->references = 1;
    return node;
}

// Makes it a node that nothing else holds, and that may therefore be changed.
static void own(Clocks *clocks, Clock **node, unsigned height) {
    Clock *shared = *node;
    if (shared && shared->references == 1) return;
    *node = node_like(clocks, shared ? shared : &(Clock){0});
    for (unsigned i = 0; shared && height && i < BRANCHES; i++) hold(shared->branches[i]);
    if (shared) shared->references--;
}

// It holds its branches, and nothing holds it yet.
static Clock *new_node(Clocks *clocks, const Clock *content, unsigned height) {
    Clock *node = node_like(clocks, content);
    for (unsigned i = 0; height && i < BRANCHES; i++) hold(node->branches[i]);
    node->references = 0;
    return node;
}

static Clock *joined_leaves(Clocks *clocks, Clock *a, Clock *b) {
    Clock content = {0};
    uint32_t beyond_a = 0, beyond_b = 0;
    for (unsigned i = 0; i < LEAF_TIMES; i++) {
        content.times[i] = a->times[i] > b->times[i] ? a->times[i] : b->times[i];
        beyond_a |= content.times[i] ^ a->times[i];
        beyond_b |= content.times[i] ^ b->times[i];
    }
    return !beyond_b ? b : !beyond_a ? a : new_node(clocks, &content, 0);
}

// The two differ, and the caller must hold the result. Where one covers the other, it is the result itself, so that
// later joins find them the same.
static Clock *joined(Clocks *clocks, Clock *a, Clock *b, unsigned height) {
    clocks->work++;
    if (!height) return joined_leaves(clocks, a, b);
    Clock content = {0};
    bool is_a = true, is_b = true;
    for (unsigned i = 0; i < BRANCHES; i++) {
        Clock *of_a = a->branches[i], *of_b = b->branches[i];
        content.branches[i] = of_a;
        if (of_a == of_b) continue;
        if (of_b) content.branches[i] = of_a ? joined(clocks, of_a, of_b, height - 1) : of_b;
        is_a &= content.branches[i] == of_a;
        is_b &= content.branches[i] == of_b;
    }
    return is_b ? b : is_a ? a : new_node(clocks, &content, height);
}

static void replace(Clocks *clocks, Clock **clock, Clock *value) {
    let_go(clocks, *clock, clocks->height);
    *clock = value;
}

void clock_raise(Clocks *clocks, Clock **clock, uint64_t key, uint32_t time) {
    if (time <= clock_time(clocks, *clock, key)) return;
    for (unsigned height = clocks->height; height; height--) {
        own(clocks, clock, height);
        clock = &(*clock)->branches[branch_of(key, height)];
    }
    own(clocks, clock, 0);
    (*clock)->times[key % LEAF_TIMES] = time;
}

void clock_join(Clocks *clocks, Clock **clock, Clock *other) {
    if (!other || other == *clock) return;
    clock_assign(clocks, clock, *clock ? joined(clocks, *clock, other, clocks->height) : other);
}

void clock_assign(Clocks *clocks, Clock **clock, Clock *other) { replace(clocks, clock, hold(other)); }

void clock_clear(Clocks *clocks, Clock **clock) { replace(clocks, clock, NULL); }
