// Finds the kernels of some PTX that one of NVIDIA's faults may have struck.
#ifndef COMPILER_ANALYSIS_PTX_SUSPECTS_H
#define COMPILER_ANALYSIS_PTX_SUSPECTS_H

#include "base/map.h"

#include <stdbool.h>

// A function's instructions, labels and directives. A judge may cut them up in place.
typedef LIST(char *) PtxLines;
typedef bool PtxJudge(Arena *arena, PtxLines lines, const void *data);

// Notes each kernel that the judge suspects, and returns whether one is new. Its code may be right all the same.
bool ptx_add_suspects(Arena *arena, const char *ptx, PtxJudge *judge, const void *data, Map *suspects);
bool is_suspect(const Map *suspects, const char *symbol);

#endif
