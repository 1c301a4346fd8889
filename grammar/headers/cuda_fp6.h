#pragma once
#define __CUDA_FP6_H__
#define __CUDA_FP6_TYPES_EXIST__

// Each number has a byte to itself.
typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned __nv_fp6x4_storage_t;
enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 };

typedef __kjit_small_number<2, 2, 3, 0x1f> __kjit_e2m3;
typedef __kjit_small_number<3, 3, 2, 0x1f> __kjit_e3m2;

template <class __T>
__FUNCTION unsigned __kjit_to_fp6(__T __low, __T __high, __nv_fp6_interpretation_t __format, cudaRoundMode __rounding) {
    bool __is_nearest = __rounding == cudaRoundNearest;
    if (__format == __NV_E3M2) return __kjit_e3m2::__narrow(__low, __high, true, __is_nearest);
    return __kjit_e2m3::__narrow(__low, __high, true, __is_nearest);
}
__FUNCTION __half2 __kjit_from_fp6(unsigned __pair, __nv_fp6_interpretation_t __format) {
    return __format == __NV_E3M2 ? __kjit_e3m2::__to_halves(__pair) : __kjit_e2m3::__to_halves(__pair);
}
__WITH_ROUNDING(__NARROWING_TO_NUMBER, fp6, __nv_fp6_interpretation_t, cudaRoundNearest)
__WIDENING(fp6, __nv_fp6_interpretation_t)

#define __STORAGE(count) __nv_fp6##count##_storage_t
#ifndef __CUDA_NO_FP6_CONVERSIONS__
#define __WITH_CONVERSIONS
#endif
#ifndef __CUDA_NO_FP6_CONVERSION_OPERATORS__
#define __WITH_OPERATORS
#endif

#define __ONE __nv_fp6_e2m3
#define __TWO __nv_fp6x2_e2m3
#define __FOUR __nv_fp6x4_e2m3
#define __FORMAT __kjit_e2m3
#include "kjit/small/types.h"

#define __ONE __nv_fp6_e3m2
#define __TWO __nv_fp6x2_e3m2
#define __FOUR __nv_fp6x4_e3m2
#define __FORMAT __kjit_e3m2
#include "kjit/small/types.h"

#undef __STORAGE
#undef __WITH_CONVERSIONS
#undef __WITH_OPERATORS
