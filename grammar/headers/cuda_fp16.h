#pragma once
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#define __ONE __half
#define __TWO __half2
#define __ONE_RAW __half_raw
#define __TWO_RAW __half2_raw
#define __OTHER __nv_bfloat16
#define __FORMAT 0
#define __UNIT 0x3c00
#define __INFINITE 0x7c00
#define __NAMED(a, b) a##half##b
#define __DOUBLED __half2half2
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __WITH_CONVERSIONS
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __WITH_OPERATORS
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __WITH_PAIR_OPERATORS
#endif
#include "kjit/narrow.h"

#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
typedef __half nv_half, __nv_half;
typedef __half2 nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

// A value's bits as a place, which is how inline PTX names it.
#define __HALF_TO_US(value) *(unsigned short *)&(value)
#define __HALF_TO_CUS(value) *(const unsigned short *)&(value)
#define __HALF2_TO_UI(value) *(unsigned *)&(value)
#define __HALF2_TO_CUI(value) *(const unsigned *)&(value)
