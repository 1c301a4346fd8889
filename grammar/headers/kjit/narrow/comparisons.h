// Part of ../narrow.h.
#define __TRUTHS(low, high) __TWO(__FROM_BITS((low) ? __UNIT : 0), __FROM_BITS((high) ? __UNIT : 0))

__FUNCTION bool __hisnan(__ONE __a) { return (__a.__x & 0x7fff) > __INFINITE; }
__FUNCTION __TWO __hisnan2(__TWO __a) { return __TRUTHS(__hisnan(__a.x), __hisnan(__a.y)); }
__FUNCTION int __hisinf(__ONE __a) { return (__a.__x == __INFINITE) - (__a.__x == (__INFINITE | 0x8000)); }

#define __COMPARISON(name, result) \
    __FUNCTION bool __h##name(__ONE __a, __ONE __b) { \
        float __x = __WIDE(__a), __y = __WIDE(__b); \
        return result; \
    } \
    __FUNCTION bool __hb##name##2(__TWO __a, __TWO __b) { \
        return __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y); \
    } \
    __FUNCTION __TWO __h##name##2(__TWO __a, __TWO __b) { \
        return __TRUTHS(__h##name(__a.x, __b.x), __h##name(__a.y, __b.y)); \
    } \
    __FUNCTION unsigned __h##name##2_mask(__TWO __a, __TWO __b) { \
        return __h##name(__a.x, __b.x) * 0xffffu | __h##name(__a.y, __b.y) * 0xffff0000u; \
    }
__COMPARISON(eq, __x == __y)
__COMPARISON(ne, __x < __y || __x > __y)
__COMPARISON(lt, __x < __y)
__COMPARISON(le, __x <= __y)
__COMPARISON(gt, __x > __y)
__COMPARISON(ge, __x >= __y)
// These hold for a NaN too.
__COMPARISON(equ, !(__x < __y || __x > __y))
__COMPARISON(neu, __x != __y)
__COMPARISON(ltu, !(__x >= __y))
__COMPARISON(leu, !(__x > __y))
__COMPARISON(gtu, !(__x <= __y))
__COMPARISON(geu, !(__x < __y))
