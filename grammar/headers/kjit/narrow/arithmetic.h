// Part of ../narrow.h. Nearly all is a fused multiply-add, such as a * 1 + b or a * b - 0. So each
// rounds once, gives the one NaN that NVIDIA's do, and is fused no further by any compiler.
#define __RETURN_FMA(two, ...) __RETURN_BITS(two, __kjit_narrow_fma<__FORMAT>(__VA_ARGS__))

#define __ARITHMETIC(__T, two) \
    __FUSED_FUNCTION __T __hfma##two(__T __a, __T __b, __T __c) { \
        __RETURN_FMA(two, __BITS(two, __a), __BITS(two, __b), __BITS(two, __c)); \
    } \
    __FUNCTION __T __hadd##two(__T __a, __T __b) { \
        __RETURN_FMA(two, __BITS(two, __a), __SPLAT(two, __UNIT), __BITS(two, __b)); \
    } \
    __FUNCTION __T __hsub##two(__T __a, __T __b) { \
        __RETURN_FMA(two, __BITS(two, __b), __SPLAT(two, __UNIT | 0x8000), __BITS(two, __a)); \
    } \
    __FUNCTION __T __hmul##two(__T __a, __T __b) { \
        __RETURN_FMA(two, __BITS(two, __a), __BITS(two, __b), __SPLAT(two, 0x8000)); \
    } \
    __FUNCTION __T __hneg##two(__T __a) { \
        __RETURN_FMA(two, __BITS(two, __a), __SPLAT(two, __UNIT | 0x8000), __SPLAT(two, 0x8000)); \
    }
__ARITHMETIC(__ONE, )
__ARITHMETIC(__TWO, 2)

// Defines a function of two values from an expression of the floats __x and __y, and the same for pairs.
#define __BINARY(name, pair_name, result) \
    __FUNCTION __ONE name(__ONE __a, __ONE __b) { \
        float __x = __WIDE(__a), __y = __WIDE(__b); \
        __RETURN_BITS(, __kjit_narrow<4 * __FORMAT>(result)); \
    } \
    __FUNCTION __TWO pair_name(__TWO __a, __TWO __b) { return __TWO(name(__a.x, __b.x), name(__a.y, __b.y)); }
__BINARY(__hdiv, __h2div, __x / __y)
