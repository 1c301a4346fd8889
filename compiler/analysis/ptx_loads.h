// Where the read-only loads (ld.global.nc) of a compiled kernel get their addresses.
#ifndef COMPILER_ANALYSIS_PTX_LOADS_H
#define COMPILER_ANALYSIS_PTX_LOADS_H

#include "compiler/ir/origins.h"

// Gives the origins of each such load whose address may come from more than one. A symbol counts as ORIGIN_MODULE,
// and whatever else is not a pointer parameter as ORIGIN_UNKNOWN. A word in global memory or in a struct is taken for a
// pointer only if `loads_pointers`.
Origins ptx_mixed_read_only_loads(Arena *arena, const char *ptx, const char *symbol, const Function *kernel,
                                  bool loads_pointers);
// The origins of all such loads, in PTX that has one kernel, which takes no pointer from memory.
Origins ptx_read_only_loads(Arena *arena, const char *ptx, const char *symbol, const Function *kernel);

#endif
