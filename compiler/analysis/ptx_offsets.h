// NVRTC 13.0 can split an index such as `271 - 80 * z - blockIdx.x` into its least value, which is near -2^31, and an
// unsigned rest. It then widens that least value without its sign, and the address is 2^32 elements too high:
//
//     mul.wide.u32  %rd44, %r428, 4;
//     add.s64       %rd45, %rd3, %rd44;
//     add.s64       %rd15, %rd45, 8589934724;      // should be -8589934460
#ifndef COMPILER_ANALYSIS_PTX_OFFSETS_H
#define COMPILER_ANALYSIS_PTX_OFFSETS_H

#include <stdbool.h>

// Whether the PTX adds a constant that could be such an offset. A right one may look the same.
bool ptx_has_huge_offset(const char *ptx);

#endif
