#include "compiler/analysis/ptx_offsets.h"

#include "compiler/analysis/ptx_sums.h"

static bool misleads(Sum sum) {
    sum.constant = 0;
    Range range = range_of_sum(sum);
    // NVRTC knows nothing below -2^32, but the PTX may hide that two terms cancel, as in `x / 3 * 4 + x % 3`.
    if (range.most >= UINT32_MAX || range.least < (__int128)3 * INT32_MIN) return false;
    for (uint32_t i = 0; i < sum.count; i++)
        if (sum.terms[i].weight < 0 && sum.terms[i].leaf->traits & (IS_NARROWED | IS_MASKED)) return true;
    return range.least < INT32_MIN;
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
    for (const Term *term = sum.terms; term < sum.terms + sum.count; term++)
        if (term->leaf->deficit && term->weight && (__int128)sum.constant / term->weight >= term->leaf->deficit)
            return true;
    return false;
}

typedef enum { MISLEADS = 1, LEAVES_STEP = 2, COVERS_DEFICIT = 4 } Danger;

static unsigned dangers_of_offset(Sum sum) {
    return (leaves_step(sum) ? LEAVES_STEP : 0) | (covers_deficit(sum) ? COVERS_DEFICIT : 0);
}

static unsigned dangers_of(InstructionSums sums) {
    return (misleads(sums.widened) ? MISLEADS : 0) | dangers_of_offset(sums.address) | dangers_of_offset(sums.added);
}

static bool has_danger(Arena *arena, PtxLines lines, const uint32_t grid[3], unsigned sought) {
    Map registers = ptx_first_registers(arena, grid);
    LIST_EACH (line, lines)
        if (dangers_of(ptx_read_instruction(arena, &registers, arena_string(arena, *line))) & sought) return true;
    return false;
}

// NVRTC makes its mistake before it uses what it is told of the grid. But a sum that cannot wrap takes no harm.
static bool has_wrong_offset(Arena *arena, PtxLines lines, const void *grid) {
    return has_danger(arena, lines, (uint32_t[3]){0}, MISLEADS | COVERS_DEFICIT) ||
           has_danger(arena, lines, grid, LEAVES_STEP);
}

bool ptx_add_offset_suspects(Arena *arena, const char *ptx, const uint32_t grid[3], Map *suspects) {
    return ptx_add_suspects(arena, ptx, has_wrong_offset, grid, suspects);
}
