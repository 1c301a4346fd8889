// The __nv_cvt_ functions, written once for all formats. The includer has __kjit_to_NAME, which narrows a pair, and
// __kjit_from_NAME, which widens one.
#pragma once

// The functions that narrow one number and a pair. `make` is the type that __kjit_to_NAME takes, and `A` and `B` are
// those of the two choices. `attribute` ends each head, and `b` is what is passed on for the second choice.
#define __NARROWING(name, width, from, from2, __T, __T2, make, __A, __B, attribute, b) \
    __FUNCTION __nv_##width##_storage_t __nv_cvt_##from##_to_##name(__T __from, __A __a, __B __b) attribute { \
        return __kjit_to_##name(make(__from), make(__T()), __a, b); \
    } \
    __FUNCTION __nv_##width##x2_storage_t __nv_cvt_##from2##_to_##name##x2(__T2 __from, __A __a, __B __b) attribute { \
        return __kjit_to_##name(make(__T{__from.x}), make(__T{__from.y}), __a, b); \
    }
#define __NARROWING_TO_NUMBER(name, ...) \
    __NARROWING(name, name, float, float2, float, float2, float, __VA_ARGS__) \
    __NARROWING(name, name, double, double2, double, double2, double, __VA_ARGS__) \
    __NARROWING(name, name, halfraw, halfraw2, __half_raw, __half2_raw, __half, __VA_ARGS__) \
    __NARROWING(name, name, bfloat16raw, bfloat16raw2, __nv_bfloat16_raw, __nv_bfloat162_raw, __nv_bfloat16, \
                __VA_ARGS__)
#define __NARROWING_TO_SCALE(name, ...) \
    __NARROWING(name, fp8, float, float2, float, float2, float, __VA_ARGS__) \
    __NARROWING(name, fp8, double, double2, double, double2, double, __VA_ARGS__) \
    __NARROWING(name, fp8, bfloat16raw, bfloat162raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __nv_bfloat16, __VA_ARGS__)

// A format rounds toward zero and in one other way. CUDA gives no result for a third.
__FUNCTION cudaRoundMode __kjit_checked(cudaRoundMode __given, cudaRoundMode __other) {
    if (__given != __other && __given != cudaRoundZero)
        __assertfail("the format has this cudaRoundMode", __FILE__, __LINE__, "__nv_cvt", 1);
    return __given;
}
// A kernel that may trap is not rescheduled, so a valid constant gets overloads that have no check.
#define __WITH_ROUNDING(narrowing, name, __A, other) \
    narrowing(name, __A, cudaRoundMode, __attribute__((enable_if(__b == other || __b == cudaRoundZero, ""))), __b) \
    narrowing(name, __A, cudaRoundMode, , __kjit_checked(__b, other))

#define __WIDENING(name, __A) \
    __FUNCTION __half_raw __nv_cvt_##name##_to_halfraw(__nv_##name##_storage_t __from, __A __a) { \
        return __kjit_from_##name(__from, __a).x; \
    } \
    __FUNCTION __half2_raw __nv_cvt_##name##x2_to_halfraw2(__nv_##name##x2_storage_t __from, __A __a) { \
        return __kjit_from_##name(__from, __a); \
    }
