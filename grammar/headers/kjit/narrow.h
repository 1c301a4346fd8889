// One 16-bit format and its pair, written once for both. The includer defines __ONE and __TWO, the types; __FORMAT;
// __UNIT, the bits of 1; __INFINITE, those of infinity; and __NAMED(a, b), which puts the format's name between a and b.
#define __FUNCTION static __forceinline__

struct __align__(2) __ONE {
    unsigned short __x;
    __ONE() = default;
    __ONE(float __f) : __x(__kjit_narrow<4 * __FORMAT>(__f)) {}
    template <class __T, class = typename __kjit_if<__is_arithmetic(__T), int>::type> __ONE(__T __v) : __ONE(__kjit_odd_float(__v)) {}
    operator float() const { return __kjit_widen<__FORMAT>(__x); }
};

struct __align__(4) __TWO {
    __ONE x, y;
    __TWO() = default;
    __KJIT_MARK("kjit.aggregate") __TWO(__ONE __x, __ONE __y) : x(__x), y(__y) {}
};

__FUNCTION __ONE __NAMED(__ushort_as_, )(unsigned short __bits) { __ONE __r; __r.__x = __bits; return __r; }
__FUNCTION __ONE __NAMED(__short_as_, )(short __bits) { return __NAMED(__ushort_as_, )(__bits); }
__FUNCTION unsigned short __NAMED(__, _as_ushort)(__ONE __a) { return __a.__x; }
__FUNCTION short __NAMED(__, _as_short)(__ONE __a) { return __a.__x; }
__FUNCTION unsigned __kjit_bits(__TWO __a) { return *(const unsigned *)&__a; }
__FUNCTION unsigned short __kjit_bits(__ONE __a) { return __a.__x; }
__FUNCTION __TWO __kjit_like(__TWO __a, unsigned __bits) { *(unsigned *)&__a = __bits; return __a; }
__FUNCTION __ONE __kjit_like(__ONE, unsigned __bits) { return __NAMED(__ushort_as_, )(__bits); }

__FUNCTION float __NAMED(__, 2float)(__ONE __a) { return __a; }
__FUNCTION __ONE __NAMED(__float2, )(float __a) { return __a; }
__FUNCTION __ONE __NAMED(__double2, )(double __a) { return __a; }

__FUNCTION __TWO __NAMED(make_, 2)(__ONE __a, __ONE __b) { return {__a, __b}; }
__FUNCTION __TWO __NAMED(__halves2, 2)(__ONE __a, __ONE __b) { return {__a, __b}; }
__FUNCTION __TWO __NAMED(__floats2, 2_rn)(float __a, float __b) { return {__a, __b}; }
__FUNCTION __TWO __NAMED(__float2, 2_rn)(float __a) { return {__a, __a}; }
__FUNCTION __TWO __NAMED(__float22, 2_rn)(float2 __a) { return {__a.x, __a.y}; }
__FUNCTION __TWO __DOUBLED(__ONE __a) { return {__a, __a}; }
__FUNCTION float2 __NAMED(__, 22float2)(__TWO __a) { return {(float)__a.x, (float)__a.y}; }
__FUNCTION float __low2float(__TWO __a) { return __a.x; }
__FUNCTION float __high2float(__TWO __a) { return __a.y; }
__FUNCTION __ONE __NAMED(__low2, )(__TWO __a) { return __a.x; }
__FUNCTION __ONE __NAMED(__high2, )(__TWO __a) { return __a.y; }
__FUNCTION __TWO __NAMED(__low2, 2)(__TWO __a) { return {__a.x, __a.x}; }
__FUNCTION __TWO __NAMED(__high2, 2)(__TWO __a) { return {__a.y, __a.y}; }
__FUNCTION __TWO __NAMED(__lows2, 2)(__TWO __a, __TWO __b) { return {__a.x, __b.x}; }
__FUNCTION __TWO __NAMED(__highs2, 2)(__TWO __a, __TWO __b) { return {__a.y, __b.y}; }
__FUNCTION __TWO __lowhigh2highlow(__TWO __a) { return {__a.y, __a.x}; }

// A sum is a * 1 + b and a product is a * b - 0, so each rounds once and no compiler fuses them further.
#define __ARITHMETIC(T, two) \
    __FUNCTION T __hfma##two(T __a, T __b, T __c) { return __kjit_like(__a, __kjit_narrow_fma<__FORMAT>(__kjit_bits(__a), __kjit_bits(__b), __kjit_bits(__c))); } \
    __FUNCTION T __hneg##two(T __a) { return __kjit_like(__a, __kjit_bits(__a) ^ 0x80008000); } \
    __FUNCTION T __habs##two(T __a) { return __kjit_like(__a, __kjit_bits(__a) & 0x7fff7fff); } \
    __FUNCTION T __hadd##two(T __a, T __b) { return __hfma##two(__a, __kjit_like(__a, __UNIT * 0x10001u), __b); } \
    __FUNCTION T __hsub##two(T __a, T __b) { return __hfma##two(__b, __kjit_like(__a, (__UNIT | 0x8000) * 0x10001u), __a); } \
    __FUNCTION T __hmul##two(T __a, T __b) { return __hfma##two(__a, __b, __kjit_like(__a, 0x80008000)); } \
    __FUNCTION T __hadd##two##_rn(T __a, T __b) { return __hadd##two(__a, __b); } \
    __FUNCTION T __hsub##two##_rn(T __a, T __b) { return __hsub##two(__a, __b); } \
    __FUNCTION T __hmul##two##_rn(T __a, T __b) { return __hmul##two(__a, __b); } \
    __FUNCTION T operator+(T __a) { return __a; } \
    __FUNCTION T operator-(T __a) { return __hneg##two(__a); } \
    __FUNCTION T atomicAdd(T *__p, T __a) { return __kjit_like(__a, __kjit_narrow_add<__FORMAT>((decltype(__kjit_bits(__a)) *)__p, __kjit_bits(__a))); }
__ARITHMETIC(__ONE, ) __ARITHMETIC(__TWO, 2)

#define __BINARY(name, name2, result) \
    __FUNCTION __ONE name(__ONE __x, __ONE __y) { float __a = __x, __b = __y; return (float)(result); } \
    __FUNCTION __TWO name2(__TWO __a, __TWO __b) { return {name(__a.x, __b.x), name(__a.y, __b.y)}; }
__BINARY(__hdiv, __h2div, __a / __b) __BINARY(__hmax, __hmax2, fmaxf(__a, __b)) __BINARY(__hmin, __hmin2, fminf(__a, __b))

__FUNCTION bool __hisnan(__ONE __a) { return (__a.__x & 0x7fff) > __INFINITE; }
__FUNCTION int __hisinf(__ONE __a) { return (__a.__x & 0x7fff) != __INFINITE ? 0 : __a.__x >> 15 ? -1 : 1; }
__FUNCTION __TWO __hisnan2(__TWO __a) { return {(float)__hisnan(__a.x), (float)__hisnan(__a.y)}; }

#define __COMPARISON(name, result) \
    __FUNCTION bool __h##name(__ONE __x, __ONE __y) { float __a = __x, __b = __y; return result; } \
    __FUNCTION bool __hb##name##2(__TWO __a, __TWO __b) { return __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y); } \
    __FUNCTION __TWO __h##name##2(__TWO __a, __TWO __b) { return {(float)__h##name(__a.x, __b.x), (float)__h##name(__a.y, __b.y)}; }
__COMPARISON(eq, __a == __b) __COMPARISON(ne, __a < __b || __a > __b) __COMPARISON(lt, __a < __b) __COMPARISON(le, __a <= __b)
__COMPARISON(gt, __a > __b) __COMPARISON(ge, __a >= __b) __COMPARISON(equ, !(__a < __b || __a > __b)) __COMPARISON(neu, __a != __b)
__COMPARISON(ltu, !(__a >= __b)) __COMPARISON(leu, !(__a > __b)) __COMPARISON(gtu, !(__a <= __b)) __COMPARISON(geu, !(__a < __b))

#define __OPERATOR(T, symbol, function) \
    __FUNCTION T operator symbol(T __a, T __b) { return function(__a, __b); } \
    __FUNCTION T &operator symbol##=(T &__a, T __b) { return __a = function(__a, __b); }
#define __RELATION(symbol, name) \
    __FUNCTION bool operator symbol(__ONE __a, __ONE __b) { return __h##name(__a, __b); } \
    __FUNCTION bool operator symbol(__TWO __a, __TWO __b) { return __hb##name##2(__a, __b); }
#define __STEP(symbol, function) \
    __FUNCTION __ONE &operator symbol(__ONE &__a) { return __a = function(__a, __ONE(1.0f)); } \
    __FUNCTION __ONE operator symbol(__ONE &__a, int) { __ONE __old = __a; symbol __a; return __old; }
__OPERATOR(__ONE, +, __hadd) __OPERATOR(__ONE, -, __hsub) __OPERATOR(__ONE, *, __hmul) __OPERATOR(__ONE, /, __hdiv)
__OPERATOR(__TWO, +, __hadd2) __OPERATOR(__TWO, -, __hsub2) __OPERATOR(__TWO, *, __hmul2) __OPERATOR(__TWO, /, __h2div)
__RELATION(==, eq) __RELATION(!=, neu) __RELATION(<, lt) __RELATION(<=, le) __RELATION(>, gt) __RELATION(>=, ge)
__STEP(++, __hadd) __STEP(--, __hsub)

#include "narrow/rounding.h"
#include "narrow/hints.h"
#include "narrow/shuffles.h"
#include "narrow/limits.h"
#include "narrow/maths.h"

#undef __ONE
#undef __TWO
#undef __FORMAT
#undef __UNIT
#undef __INFINITE
#undef __NAMED
#undef __DOUBLED
