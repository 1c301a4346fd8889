// Part of ../narrow.h.
#define __LOAD(__T, two, name) \
    __FUNCTION __T name(const __T *__address) { \
        __T __a; \
        __RETURN_BITS(two, name((const __WORD(two) *)__address)); \
    }
#define __STORE(__T, two, name) \
    __FUNCTION void name(__T *__address, __T __a) { name((__WORD(two) *)__address, __BITS(two, __a)); }
#define __HINTED(...) \
    __LOAD(__VA_ARGS__, __ldg) __LOAD(__VA_ARGS__, __ldca) __LOAD(__VA_ARGS__, __ldcg) \
    __LOAD(__VA_ARGS__, __ldcs) __LOAD(__VA_ARGS__, __ldlu) __LOAD(__VA_ARGS__, __ldcv) \
    __STORE(__VA_ARGS__, __stwb) __STORE(__VA_ARGS__, __stcg) \
    __STORE(__VA_ARGS__, __stcs) __STORE(__VA_ARGS__, __stwt)
__HINTED(__ONE, )
__HINTED(__TWO, 2)
