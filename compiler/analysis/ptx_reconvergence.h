// ptxas 13.0 can send a branch straight past a later one that tests the same value. If that later one is where a warp
// was to come together again, the warp now stays apart for longer, but ptxas still treats it as whole.
//
//     if (threadIdx.x < 3) {               if (threadIdx.x < 3) {
//         if (n > 0) ...                       if (n <= 0) goto end; ...
//     } else ...                           } else ...
//     if (n > 0) for (...) p += 4;         if (n > 0) for (...) p += 4;    // each part of the warp runs this in turn
//                                          end:
//
// A warp has only one copy of a uniform register, so `p` is then advanced twice. This has been seen only where the
// whole warp tests the same value, and a loop follows or encloses the test.
#ifndef COMPILER_ANALYSIS_PTX_RECONVERGENCE_H
#define COMPILER_ANALYSIS_PTX_RECONVERGENCE_H

#include "compiler/analysis/ptx_suspects.h"

// Notes each kernel that has two such branches, and returns whether one is new.
bool ptx_add_reconvergence_suspects(Arena *arena, const char *ptx, Map *suspects);

#endif
