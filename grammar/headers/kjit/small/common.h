// What the formats of 8, 6 and 4 bits share. Each format is a class that converts a pair, as the GPU does, and one
// number is a pair whose high part is zero. Nothing here may use the parts of half and bfloat16 that can be turned off.
#pragma once

// The instructions came to sm_90 with CUDA 11.8, and to sm_89 with 12.1.
#define __CONVERTS_FP8 (__CUDA_ARCH__ >= 900 || (__CUDA_ARCH__ == 890 && KJIT_CUDA_VERSION >= 12010))
#if defined(__CUDA_ARCH_FAMILY_SPECIFIC__) && __CUDA_ARCH__ >= 1000 && __CUDA_ARCH__ < 1300
#define __CONVERTS_MICROSCALING true
#else
#define __CONVERTS_MICROSCALING false
#endif

// A float that narrows to the same bits as the argument.
__FUNCTION float __kjit_as_float(float __a) { return __a; }
__FUNCTION float __kjit_as_float(double __a) { return __kjit_odd_float(__a); }
__FUNCTION float __kjit_as_float(__half __a) { return __half2float(__a); }
__FUNCTION float __kjit_as_float(__nv_bfloat16 __a) { return __bfloat162float(__a); }
