// Part of ../narrow.h.
// NVIDIA's give the nearest value. So does a float that is rounded again, but for the few inputs that
// put it beside a tie on one device or the other. `ties` is a list of __TIE(input, result), as bits.
#define __TIE(input, result) __a.__x == input ? result :
#define __UNARY(name, expression, ties) \
    __FUNCTION __ONE h##name(__ONE __a) { \
        float __x = __WIDE(__a); \
        unsigned short __rounded = __kjit_narrow<4 * __FORMAT>(expression); \
        __RETURN_BITS(, ties __rounded); \
    } \
    __EACH(name)
#define __EACH(name) \
    __FUNCTION __TWO h2##name(__TWO __a) { return __TWO(h##name(__a.x), h##name(__a.y)); }

__UNARY(ceil, ceilf(__x), )
__UNARY(floor, floorf(__x), )
__UNARY(rint, rintf(__x), )
__UNARY(trunc, truncf(__x), )
__UNARY(rcp, 1 / __x, )
__UNARY(sqrt, sqrtf(__x), )
__UNARY(rsqrt, rsqrtf(__x), )
__UNARY(log2, log2f(__x), )
__UNARY(tanh, tanhf(__x), )
#if __FORMAT == 0
__UNARY(exp, expf(__x), __TIE(0x1f79, 0x3c07) __TIE(0x25cf, 0x3c17))
__UNARY(exp2, exp2f(__x), __TIE(0x11c5, 0x3c01) __TIE(0x9bf2, 0x3bfb) __TIE(0xa86d, 0x3bd0))
__UNARY(exp10, exp10f(__x), __TIE(0x9766, 0x3bf7) __TIE(0x9972, 0x3bf4))
__UNARY(log, logf(__x), __TIE(0x1935, 0xc5f9) __TIE(0x1d78, 0xc53b))
__UNARY(log10, log10f(__x),
        __TIE(0x338f, 0xb903) __TIE(0x33f8, 0xb8d5) __TIE(0x57e1, 0x4033) __TIE(0x69d0, 0x42f3) __TIE(0x719d, 0x440f))
__UNARY(sin, sinf(__x),
        __TIE(0x32b3, 0x32a7) __TIE(0xb2b3, 0xb2a7) __TIE(0x5cb0, 0xbbff) __TIE(0xdcb0, 0x3bff))
__UNARY(cos, cosf(__x), __TIE(0x2b7c, 0x3bfd) __TIE(0xab7c, 0x3bfd))
#else
__UNARY(exp, expf(__x), )
__UNARY(exp2, exp2f(__x), )
__UNARY(exp10, exp10f(__x), __TIE(0xbc95, 0x3f75))
__UNARY(log, logf(__x), )
__UNARY(log10, log10f(__x), )
__UNARY(sin, sinf(__x), )
__UNARY(cos, cosf(__x), )
#endif

#if __CUDA_ARCH__ >= (__FORMAT == 0 ? 750 : 900)
__FUNCTION __ONE htanh_approx(__ONE __a) { __RETURN_BITS(, __kjit_narrow_tanh<__FORMAT>(__a.__x)); }
#else
__FUNCTION __ONE htanh_approx(__ONE __a) { return htanh(__a); }
#endif
__EACH(tanh_approx)
