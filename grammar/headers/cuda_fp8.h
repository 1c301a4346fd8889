// kjit has no 8-bit floats. Their names are here so that a kernel which uses one is told so.
#pragma once
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#define __NO_FP8(name) __KJIT_REFUSED(#name " is refused: 8-bit floats are not supported")
#define __FP8_TYPE(name, storage) \
    struct __NO_FP8(name) name { \
        storage __x; \
        name() = default; \
        template <class __T> explicit name(__T); \
        template <class __T> explicit operator __T() const; \
    };
#define __FP8_TYPES(count, storage) \
    typedef storage __nv_fp8##count##_storage_t; \
    __FP8_TYPE(__nv_fp8##count##_e4m3, storage) \
    __FP8_TYPE(__nv_fp8##count##_e5m2, storage) \
    __FP8_TYPE(__nv_fp8##count##_e8m0, storage)
__FP8_TYPES(, unsigned char)
__FP8_TYPES(x2, unsigned short)
__FP8_TYPES(x4, unsigned)
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

#define __FP8_CONVERSION(name) __KJIT_UNAVAILABLE("8-bit floats are not supported") int __nv_cvt_##name(...);
__FP8_CONVERSION(double_to_fp8)
__FP8_CONVERSION(float_to_fp8)
__FP8_CONVERSION(halfraw_to_fp8)
__FP8_CONVERSION(bfloat16raw_to_fp8)
__FP8_CONVERSION(fp8_to_halfraw)
__FP8_CONVERSION(double2_to_fp8x2)
__FP8_CONVERSION(float2_to_fp8x2)
__FP8_CONVERSION(halfraw2_to_fp8x2)
__FP8_CONVERSION(bfloat16raw2_to_fp8x2)
__FP8_CONVERSION(fp8x2_to_halfraw2)
__FP8_CONVERSION(double_to_e8m0)
__FP8_CONVERSION(float_to_e8m0)
__FP8_CONVERSION(bfloat16raw_to_e8m0)
__FP8_CONVERSION(e8m0_to_bf16raw)
__FP8_CONVERSION(double2_to_e8m0x2)
__FP8_CONVERSION(float2_to_e8m0x2)
__FP8_CONVERSION(bfloat162raw_to_e8m0x2)
__FP8_CONVERSION(e8m0x2_to_bf162raw)
