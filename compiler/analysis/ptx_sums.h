// Reads each register of some PTX as a sum of terms, in the order of the text, and estimates the range that NVRTC knew
// for each term.
#ifndef COMPILER_ANALYSIS_PTX_SUMS_H
#define COMPILER_ANALYSIS_PTX_SUMS_H

#include "base/map.h"
#include "compiler/analysis/ranges.h"

typedef enum {
    OF_BLOCK = 1,    // it follows from blockIdx.x
    IS_NARROWED = 2, // perhaps only after the mistake, when NVRTC used an assumption about blockIdx.x
    IS_HIGH = 4,     // the high half of a product
    IS_GUESS = 8,    // its range is small, so that it hides no danger in the other terms
    IS_MASKED = 16,  // NVRTC may have known only its mask, which may have been wider then
    MAY_WRAP = 32,   // it counts the steps of a widened sum that may wrap, and whose terms are all even
    IS_WIDENED = 64, // it counts the steps of a widened sum whose range is known
} Trait;

// A value that is no sum.
typedef struct Leaf {
    Range range;
    unsigned traits;
    Range unwrapped;           // if it IS_WIDENED, the steps that the sum counts before it wraps
    const struct Leaf *source; // the first term of what a shift, mask, widening or high product made it from
} Leaf;

typedef struct {
    Leaf *leaf;
    int64_t weight;
} Term;

enum { MOST_TERMS = 8 };

typedef struct {
    Term terms[MOST_TERMS];
    uint32_t count;
    int64_t constant;
} Sum;

// Each is zero if the instruction has none.
typedef struct {
    Sum address; // that it accesses
    Sum widened; // from 32 bits, with zeros
    Sum added;   // the result of a 64-bit addition, which may be an address
    int size;    // of its operands, in bytes
} InstructionSums;

// What a function starts with. `grid` is the most blocks along each axis, or 0 where that is not known.
Map ptx_first_registers(Arena *arena, const uint32_t grid[3]);
// Such as `mad.lo.s32 %r6, %r2, -80, %r5`. It is cut up in place.
InstructionSums ptx_read_instruction(Arena *arena, Map *registers, char *text);
// Of the exact sum, which may wrap.
Range range_of_sum(Sum sum);

#endif
