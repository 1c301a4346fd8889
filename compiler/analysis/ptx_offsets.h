// NVRTC 11.8, 12.4 and 13.0 move a constant out of a 32-bit sum that they widen without its sign, though it may wrap.
// They do so where the range of the other terms is known, and reaches below -2^31.
//
//     unsigned i = 20 - blockIdx.x - threadIdx.x;
//     if (i < n) x = a[i];                 p = a + (size_t)i;
//     if (i + 16 < n) y = a[i + 16];       if (i < n) x = p[0];
//                                          if (i + 16 < n) y = p[16];      // 2^32 elements too high if i wrapped
//
// The offset that this leaves may be of any size, so only the range shows the danger.
//
// They also do so where the other terms are all multiples of a power of two, their step, and the constant is not.
//
//     y = a[4 * u + 7 + 8 * v];            y = (a + (size_t)(4 * u + 8 * v))[7];      // too high if u is -1 and v is 0
//
// And where a sum cannot be negative, they may move one of its constants and leave another.
//
//     unsigned i = (threadIdx.y + 1) * 34 + threadIdx.x - 1;
//     y = a[i] + a[i + 16];                p = a + (size_t)(threadIdx.y * 34 + threadIdx.x - 1);
//                                          y = p[34] + p[50];              // too high in the first thread
//
// Or they move a negative constant out of a sum that is never as large, though the index then wraps.
//
//     y = a[(m & 1) - 1000 + (m & 1)];     y = (a + (size_t)(2 * (m & 1)))[-1000];     // 2^32 elements too low
//
// They also take an unsigned sum that is cast to int for one that cannot overflow.
//
//     y = a[(int)(m + 0x7ffffff0)];        y = (a + (int)m)[0x7ffffff0];                // too high after an overflow
//
// Sums of these four kinds are common, so there the offset must be seen as well.
#ifndef COMPILER_ANALYSIS_PTX_OFFSETS_H
#define COMPILER_ANALYSIS_PTX_OFFSETS_H

#include "compiler/analysis/ptx_suspects.h"

// Notes each kernel of the PTX that widens such a sum, and returns whether one is new. `grid` is the most blocks along
// each axis, or 0 where that is not known.
bool ptx_add_offset_suspects(Arena *arena, const char *ptx, const uint32_t grid[3], Map *suspects);

#endif
