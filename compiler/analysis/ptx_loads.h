// Where the read-only loads (ld.global.nc) of a compiled kernel get their addresses.
#ifndef COMPILER_ANALYSIS_PTX_LOADS_H
#define COMPILER_ANALYSIS_PTX_LOADS_H

#include "compiler/ir/origins.h"

// A symbol counts as ORIGIN_MODULE, and whatever else is not a pointer parameter as ORIGIN_UNKNOWN.
typedef struct {
    Origins mixed; // of the loads whose address may come from more than one
    Origins alone; // of the others, but for those of a symbol that never changes
} ReadOnlyLoads;

// A word in global memory or in a struct is taken for a pointer only if `loads_pointers`.
ReadOnlyLoads ptx_trace_read_only_loads(Arena *arena, const char *ptx, const char *symbol, const Function *kernel,
                                        bool loads_pointers, StringList changing_symbols);
// The origins of all such loads, in PTX that has one kernel, which takes no pointer from memory.
Origins ptx_read_only_loads(Arena *arena, const char *ptx, const char *symbol, const Function *kernel);

#endif
