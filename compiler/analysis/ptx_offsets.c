#include "compiler/analysis/ptx_offsets.h"

#include "compiler/analysis/ptx_sums.h"

#include <string.h>

// As in `(n >> 1) - (n & -2)`, which NVRTC may have known as one term.
static bool cancels_in_part(Sum sum) {
    for (const Term *a = sum.terms; a < sum.terms + sum.count; a++)
        for (const Term *b = sum.terms; b < sum.terms + sum.count; b++)
            if (a->weight > 0 && b->weight < 0 && a->leaf->source && a->leaf->source == b->leaf->source) return true;
    return false;
}

static bool misleads(Sum sum) {
    sum.constant = 0;
    Range range = range_of_sum(sum);
    if (range.least <= INT32_MIN && cancels_in_part(sum)) return true;
    // NVRTC knows nothing below -2^32, but the PTX may hide that two terms cancel, as in `x / 3 * 4 + x % 3`.
    if (range.most >= UINT32_MAX || range.least < (__int128)3 * INT32_MIN) return false;
    for (uint32_t i = 0; i < sum.count; i++)
        if (sum.terms[i].weight < 0 && sum.terms[i].leaf->traits & (IS_NARROWED | IS_MASKED)) return true;
    return range.least <= INT32_MIN;
}

// Whether the constant leads from a sum that may wrap into the middle of another step. NVRTC moves no whole number of
// steps, and nothing wraps within one.
static bool leaves_step(Sum sum) {
    for (const Term *term = sum.terms; term < sum.terms + sum.count; term++) {
        Range step = term->weight > 0 ? (Range){0, term->weight - 1} : (Range){term->weight + 1, 0};
        if (!(term->leaf->traits & MAY_WRAP) || !term->weight) continue;
        if (!range_holds(step, sum.constant) && (__int128)sum.constant % term->weight) return true;
    }
    return false;
}

// Whether the constant is enough to bring a widened sum that may be negative back to zero.
static bool covers_deficit(Sum sum) {
    for (const Term *term = sum.terms; term < sum.terms + sum.count; term++) {
        __int128 deficit = -term->leaf->unwrapped.least;
        if (deficit > 0 && term->weight && (__int128)sum.constant / term->weight >= deficit) return true;
    }
    return false;
}

// Whether the constant takes widened sums below zero whatever their values, where the index would have wrapped.
static bool stays_negative(Sum sum) {
    __int128 most = sum.constant;
    bool is_widened = false;
    for (const Term *term = sum.terms; term < sum.terms + sum.count; term++) {
        bool is_pointer = term->weight == 1 && (term->leaf->traits & IS_GUESS || term->leaf->range.most > UINT32_MAX);
        if (is_pointer) continue;
        if (term->weight < 0 || !(term->leaf->traits & IS_WIDENED)) return false;
        most += term->leaf->unwrapped.most * term->weight;
        is_widened = true;
    }
    return is_widened && most < 0;
}

// A sum that overflows an int can come back to within 2^30 of zero only with a constant this large.
static bool has_far_offset(InstructionSums sums) {
    int64_t far = (int64_t)(sums.size ? sums.size : 1) << 30;
    return sums.address.constant >= far || sums.address.constant <= -far;
}

typedef enum { MISLEADS = 1, LEAVES_STEP = 2, COVERS_DEFICIT = 4, STAYS_NEGATIVE = 8, FAR_OFFSET = 16 } Danger;

static unsigned dangers_of_offset(Sum sum) {
    return (leaves_step(sum) ? LEAVES_STEP : 0) | (covers_deficit(sum) ? COVERS_DEFICIT : 0) |
           (stays_negative(sum) ? STAYS_NEGATIVE : 0);
}

static unsigned dangers_of(InstructionSums sums) {
    return (misleads(sums.widened) ? MISLEADS : 0) | (has_far_offset(sums) ? FAR_OFFSET : 0) |
           dangers_of_offset(sums.address) | dangers_of_offset(sums.added);
}

static bool has_danger(Arena *arena, PtxLines lines, const uint32_t grid[3], unsigned sought) {
    Map registers = ptx_first_registers(arena, grid);
    LIST_EACH (line, lines)
        if (dangers_of(ptx_read_instruction(arena, &registers, arena_string(arena, *line))) & sought) return true;
    return false;
}

// NVRTC makes its mistake before it uses what it is told of the grid. But a sum that cannot wrap takes no harm.
static bool has_wrong_offset(Arena *arena, PtxLines lines, const void *grid) {
    static const uint32_t any_grid[3];
    bool is_grid_known = memcmp(grid, any_grid, sizeof any_grid) != 0;
    if (!is_grid_known) return has_danger(arena, lines, any_grid, ~0u);
    return has_danger(arena, lines, any_grid, ~(unsigned)LEAVES_STEP) || has_danger(arena, lines, grid, LEAVES_STEP);
}

bool ptx_add_offset_suspects(Arena *arena, const char *ptx, const uint32_t grid[3], Map *suspects) {
    return ptx_add_suspects(arena, ptx, has_wrong_offset, grid, suspects);
}
