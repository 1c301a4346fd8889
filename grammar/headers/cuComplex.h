#pragma once
typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;
// A quotient is scaled first, so that squaring the divisor cannot overflow.
#define __COMPLEX(C, T, f) \
    inline C make_##C(T __re, T __im) { return {__re, __im}; } \
    inline T cuCreal##f(C __a) { return __a.x; } \
    inline T cuCimag##f(C __a) { return __a.y; } \
    inline T cuCabs##f(C __a) { return hypot(__a.x, __a.y); } \
    inline C cuConj##f(C __a) { return {__a.x, -__a.y}; } \
    inline C cuCadd##f(C __a, C __b) { return {__a.x + __b.x, __a.y + __b.y}; } \
    inline C cuCsub##f(C __a, C __b) { return {__a.x - __b.x, __a.y - __b.y}; } \
    inline C cuCmul##f(C __a, C __b) { return {__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x}; } \
    inline C cuCfma##f(C __a, C __b, C __c) { return {__a.x * __b.x + __c.x - __a.y * __b.y, __a.x * __b.y + __c.y + __a.y * __b.x}; } \
    inline C cuCdiv##f(C __a, C __b) { \
        T __size = fmax(fabs(__b.x), fabs(__b.y)), __re = __b.x / __size, __im = __b.y / __size, __norm = __re * __re + __im * __im; \
        C __top = cuCmul##f(C{__a.x / __size, __a.y / __size}, C{__re, -__im}); \
        return {__top.x / __norm, __top.y / __norm}; \
    }
__COMPLEX(cuFloatComplex, float, f) __COMPLEX(cuDoubleComplex, double, )
inline cuComplex make_cuComplex(float __re, float __im) { return {__re, __im}; }
inline cuDoubleComplex cuComplexFloatToDouble(cuComplex __a) { return {__a.x, __a.y}; }
inline cuComplex cuComplexDoubleToFloat(cuDoubleComplex __a) { return {(float)__a.x, (float)__a.y}; }
