#pragma once
#define __CUDA_FP4_H__
#define __CUDA_FP4_TYPES_EXIST__

// Two numbers share a byte.
typedef unsigned char __nv_fp4_storage_t;
typedef unsigned char __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;
enum __nv_fp4_interpretation_t { __NV_E2M1 };

typedef __kjit_small_number<4, 2, 1, 0x7> __kjit_e2m1;

template <class __T>
__FUNCTION unsigned __kjit_to_fp4(__T __low, __T __high, __nv_fp4_interpretation_t, cudaRoundMode __rounding) {
    return __kjit_e2m1::__narrow(__low, __high, true, __rounding == cudaRoundNearest);
}
__FUNCTION __half2 __kjit_from_fp4(unsigned __pair, __nv_fp4_interpretation_t) {
    return __kjit_e2m1::__to_halves(__pair);
}
__WITH_ROUNDING(__NARROWING_TO_NUMBER, fp4, __nv_fp4_interpretation_t, cudaRoundNearest)
__WIDENING(fp4, __nv_fp4_interpretation_t)

#define __STORAGE(count) __nv_fp4##count##_storage_t
#ifndef __CUDA_NO_FP4_CONVERSIONS__
#define __WITH_CONVERSIONS
#endif
#ifndef __CUDA_NO_FP4_CONVERSION_OPERATORS__
#define __WITH_OPERATORS
#endif

#define __ONE __nv_fp4_e2m1
#define __TWO __nv_fp4x2_e2m1
#define __FOUR __nv_fp4x4_e2m1
#define __FORMAT __kjit_e2m1
#include "kjit/small/types.h"

#undef __STORAGE
#undef __WITH_CONVERSIONS
#undef __WITH_OPERATORS
