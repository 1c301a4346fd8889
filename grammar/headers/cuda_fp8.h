#pragma once
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__
#include "kjit/small/functions.h"
#include "kjit/small/numbers.h"
#include "kjit/small/scale.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

typedef __kjit_small_number<0, 4, 3, 0x7e> __kjit_e4m3;
typedef __kjit_small_number<1, 5, 2, 0x7b> __kjit_e5m2;

template <class __T>
__FUNCTION unsigned __kjit_to_fp8(__T __low, __T __high, __nv_saturation_t __limit,
                                  __nv_fp8_interpretation_t __format) {
    if (__format == __NV_E5M2) return __kjit_e5m2::__narrow(__low, __high, __limit == __NV_SATFINITE);
    return __kjit_e4m3::__narrow(__low, __high, __limit == __NV_SATFINITE);
}
__FUNCTION __half2 __kjit_from_fp8(unsigned __pair, __nv_fp8_interpretation_t __format) {
    return __format == __NV_E5M2 ? __kjit_e5m2::__to_halves(__pair) : __kjit_e4m3::__to_halves(__pair);
}
__NARROWING_TO_NUMBER(fp8, __nv_saturation_t, __nv_fp8_interpretation_t, , __b)
__WIDENING(fp8, __nv_fp8_interpretation_t)

template <class __T>
__FUNCTION unsigned __kjit_to_e8m0(__T __low, __T __high, __nv_saturation_t __limit, cudaRoundMode __rounding) {
    return __kjit_e8m0::__narrow(__low, __high, __limit == __NV_SATFINITE, __rounding == cudaRoundPosInf);
}
__WITH_ROUNDING(__NARROWING_TO_SCALE, e8m0, __nv_saturation_t, cudaRoundPosInf)
__FUNCTION __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t __a) {
    return __kjit_e8m0::__to_bfloats(__a).x;
}
__FUNCTION __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t __a) {
    return __kjit_e8m0::__to_bfloats(__a);
}

#define __STORAGE(count) __nv_fp8##count##_storage_t
#ifndef __CUDA_NO_FP8_CONVERSIONS__
#define __WITH_CONVERSIONS
#endif
#ifndef __CUDA_NO_FP8_CONVERSION_OPERATORS__
#define __WITH_OPERATORS
#endif

#define __ONE __nv_fp8_e4m3
#define __TWO __nv_fp8x2_e4m3
#define __FOUR __nv_fp8x4_e4m3
#define __FORMAT __kjit_e4m3
#include "kjit/small/types.h"

#define __ONE __nv_fp8_e5m2
#define __TWO __nv_fp8x2_e5m2
#define __FOUR __nv_fp8x4_e5m2
#define __FORMAT __kjit_e5m2
#include "kjit/small/types.h"

#define __ONE __nv_fp8_e8m0
#define __TWO __nv_fp8x2_e8m0
#define __FOUR __nv_fp8x4_e8m0
#define __FORMAT __kjit_e8m0
#define __IS_SCALE
#include "kjit/small/types.h"

#undef __STORAGE
#undef __WITH_CONVERSIONS
#undef __WITH_OPERATORS
