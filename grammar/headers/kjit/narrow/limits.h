// Part of ../narrow.h: magnitudes, extremes, and the other forms of arithmetic.
#define __FORMS(__T, two) \
    __FUNCTION __T __habs##two(__T __a) { \
        __BITS(two, __a) &= __SPLAT(two, 0x7fff); \
        __RETURN_FMA(two, __BITS(two, __a), __SPLAT(two, __UNIT), __SPLAT(two, 0x8000)); \
    } \
    __FUNCTION __T __hadd##two##_rn(__T __a, __T __b) { return __hadd##two(__a, __b); } \
    __FUNCTION __T __hsub##two##_rn(__T __a, __T __b) { return __hsub##two(__a, __b); } \
    __FUNCTION __T __hmul##two##_rn(__T __a, __T __b) { return __hmul##two(__a, __b); }
__FORMS(__ONE, )
__FORMS(__TWO, 2)

__BINARY(__hmax, __hmax2, fmaxf(__x, __y))
__BINARY(__hmin, __hmin2, fminf(__x, __y))
__BINARY(__hmax_nan, __hmax2_nan, __x != __x || __y != __y ? __x + __y : fmaxf(__x, __y))
__BINARY(__hmin_nan, __hmin2_nan, __x != __x || __y != __y ? __x + __y : fminf(__x, __y))

__FUNCTION __ONE __kjit_saturated(__ONE __a) { return __NEAREST(__saturatef(__WIDE(__a))); }
__FUNCTION __TWO __kjit_saturated(__TWO __a) { return __TWO(__kjit_saturated(__a.x), __kjit_saturated(__a.y)); }

#define __CLAMPED(__T, two) \
    __FUNCTION __T __hadd##two##_sat(__T __a, __T __b) { return __kjit_saturated(__hadd##two(__a, __b)); } \
    __FUNCTION __T __hsub##two##_sat(__T __a, __T __b) { return __kjit_saturated(__hsub##two(__a, __b)); } \
    __FUNCTION __T __hmul##two##_sat(__T __a, __T __b) { return __kjit_saturated(__hmul##two(__a, __b)); } \
    __FUSED_FUNCTION __T __hfma##two##_sat(__T __a, __T __b, __T __c) { \
        return __kjit_saturated(__hfma##two(__a, __b, __c)); \
    } \
    __FUSED_FUNCTION __T __hfma##two##_relu(__T __a, __T __b, __T __c) { \
        return __hmax##two##_nan(__hfma##two(__a, __b, __c), __T()); \
    }
__CLAMPED(__ONE, )
__CLAMPED(__TWO, 2)

// Pairs as complex numbers. The products of a's real part are added first.
__FUSED_FUNCTION __TWO __hcmadd(__TWO __a, __TWO __b, __TWO __c) {
    __TWO __partial = __hfma2(__TWO(__a.x, __a.x), __b, __c);
    return __hfma2(__TWO(__hneg(__a.y), __a.y), __TWO(__b.y, __b.x), __partial);
}
