// Part of ../narrow.h.
#define __LOAD(T, name) __FUNCTION T name(const T *__p) { return __kjit_like(T(), name((const decltype(__kjit_bits(*__p)) *)__p)); }
#define __STORE(T, name) __FUNCTION void name(T *__p, T __a) { name((decltype(__kjit_bits(__a)) *)__p, __kjit_bits(__a)); }
#define __HINTED(T) \
    __LOAD(T, __ldg) __LOAD(T, __ldca) __LOAD(T, __ldcg) __LOAD(T, __ldcs) __LOAD(T, __ldlu) __LOAD(T, __ldcv) \
    __STORE(T, __stwb) __STORE(T, __stcg) __STORE(T, __stcs) __STORE(T, __stwt)
__HINTED(__ONE) __HINTED(__TWO)
