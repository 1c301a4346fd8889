// Part of ../narrow.h.
__BINARY(__hmax_nan, __hmax2_nan, __a != __a || __b != __b ? __a + __b : fmaxf(__a, __b))
__BINARY(__hmin_nan, __hmin2_nan, __a != __a || __b != __b ? __a + __b : fminf(__a, __b))
__BINARY(__hadd_sat, __hadd2_sat, __saturatef(__hadd(__x, __y))) __BINARY(__hsub_sat, __hsub2_sat, __saturatef(__hsub(__x, __y)))
__BINARY(__hmul_sat, __hmul2_sat, __saturatef(__hmul(__x, __y)))
__FUNCTION __ONE __hfma_sat(__ONE __a, __ONE __b, __ONE __c) { return __saturatef(__hfma(__a, __b, __c)); }
__FUNCTION __ONE __hfma_relu(__ONE __a, __ONE __b, __ONE __c) { return __hmax_nan(__hfma(__a, __b, __c), 0.0f); }
__FUNCTION __TWO __hfma2_sat(__TWO __a, __TWO __b, __TWO __c) { return {__hfma_sat(__a.x, __b.x, __c.x), __hfma_sat(__a.y, __b.y, __c.y)}; }
__FUNCTION __TWO __hfma2_relu(__TWO __a, __TWO __b, __TWO __c) { return {__hfma_relu(__a.x, __b.x, __c.x), __hfma_relu(__a.y, __b.y, __c.y)}; }
