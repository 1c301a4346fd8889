// Part of ../narrow.h: making pairs, and taking them apart.
__FUNCTION __TWO __NAMED(make_, 2)(__ONE __a, __ONE __b) { return __TWO(__a, __b); }
__FUNCTION __TWO __NAMED(__halves2, 2)(__ONE __a, __ONE __b) { return __TWO(__a, __b); }
__FUNCTION __TWO __DOUBLED(__ONE __a) { return __TWO(__a, __a); }
__FUNCTION __TWO __NAMED(__floats2, 2_rn)(float __a, float __b) { return __TWO(__NEAREST(__a), __NEAREST(__b)); }
__FUNCTION __TWO __NAMED(__float22, 2_rn)(float2 __a) { return __TWO(__NEAREST(__a.x), __NEAREST(__a.y)); }
__FUNCTION __TWO __NAMED(__float2, 2_rn)(float __a) { return __DOUBLED(__NEAREST(__a)); }

__FUNCTION float2 __NAMED(__, 22float2)(__TWO __a) { return {__WIDE(__a.x), __WIDE(__a.y)}; }
__FUNCTION float __low2float(__TWO __a) { return __WIDE(__a.x); }
__FUNCTION float __high2float(__TWO __a) { return __WIDE(__a.y); }
__FUNCTION __ONE __NAMED(__low2, )(__TWO __a) { return __a.x; }
__FUNCTION __ONE __NAMED(__high2, )(__TWO __a) { return __a.y; }
__FUNCTION __TWO __NAMED(__low2, 2)(__TWO __a) { return __TWO(__a.x, __a.x); }
__FUNCTION __TWO __NAMED(__high2, 2)(__TWO __a) { return __TWO(__a.y, __a.y); }
__FUNCTION __TWO __NAMED(__lows2, 2)(__TWO __a, __TWO __b) { return __TWO(__a.x, __b.x); }
__FUNCTION __TWO __NAMED(__highs2, 2)(__TWO __a, __TWO __b) { return __TWO(__a.y, __b.y); }
__FUNCTION __TWO __lowhigh2highlow(__TWO __a) { return __TWO(__a.y, __a.x); }
