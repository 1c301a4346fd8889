#pragma once
#include "kjit/narrow/half_too.h"
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#define __ONE __nv_bfloat16
#define __TWO __nv_bfloat162
#define __ONE_RAW __nv_bfloat16_raw
#define __TWO_RAW __nv_bfloat162_raw
#define __OTHER __half
#define __FORMAT 1
#define __UNIT 0x3f80
#define __INFINITE 0x7f80
#define __NAMED(a, b) a##bfloat16##b
#define __DOUBLED __bfloat162bfloat162
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __WITH_CONVERSIONS
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __WITH_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __WITH_PAIR_OPERATORS
#endif
#include "kjit/narrow.h"

#ifndef CUDA_NO_BFLOAT16
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

// A value's bits as a place, which is how inline PTX names it.
#define __BFLOAT16_TO_US(value) *(unsigned short *)&(value)
#define __BFLOAT16_TO_CUS(value) *(const unsigned short *)&(value)
#define __BFLOAT162_TO_UI(value) *(unsigned *)&(value)
#define __BFLOAT162_TO_CUI(value) *(const unsigned *)&(value)
