// Part of ../narrow.h.
#define __UNARY(name, result) \
    __FUNCTION __ONE h##name(__ONE __x) { float __a = __x; return result; } \
    __FUNCTION __TWO h2##name(__TWO __a) { return {h##name(__a.x), h##name(__a.y)}; }
__UNARY(sqrt, sqrtf(__a)) __UNARY(rsqrt, rsqrtf(__a)) __UNARY(rcp, 1 / __a) __UNARY(exp, expf(__a)) __UNARY(exp2, exp2f(__a))
__UNARY(exp10, exp10f(__a)) __UNARY(log, logf(__a)) __UNARY(log2, log2f(__a)) __UNARY(log10, log10f(__a)) __UNARY(sin, sinf(__a))
__UNARY(cos, cosf(__a)) __UNARY(tanh, tanhf(__a)) __UNARY(ceil, ceilf(__a)) __UNARY(floor, floorf(__a)) __UNARY(rint, rintf(__a))
__UNARY(trunc, truncf(__a))
