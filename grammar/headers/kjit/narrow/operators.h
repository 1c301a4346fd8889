// Part of ../narrow.h.
#define __OPERATOR(__T, symbol, function) \
    __FUNCTION __T operator symbol(__T __a, __T __b) { return function(__a, __b); } \
    __FUNCTION __T &operator symbol##=(__T &__a, __T __b) { return __a = function(__a, __b); }
#define __STEP(__T, two, symbol, unit) \
    __FUNCTION __T &operator symbol(__T &__a) { \
        __RETURN_FMA(two, __BITS(two, __a), __SPLAT(two, __UNIT), __SPLAT(two, unit)); \
    } \
    __FUNCTION __T operator symbol(__T &__a, int) { \
        __T __old = __a; \
        symbol __a; \
        return __old; \
    }
#define __OPERATORS(__T, two, divide, relation) \
    __FUNCTION __T operator+(__T __a) { return __a; } \
    __FUNCTION __T operator-(__T __a) { return __hneg##two(__a); } \
    __OPERATOR(__T, +, __hadd##two) __OPERATOR(__T, -, __hsub##two) \
    __OPERATOR(__T, *, __hmul##two) __OPERATOR(__T, /, divide) \
    __STEP(__T, two, ++, __UNIT) __STEP(__T, two, --, __UNIT | 0x8000) \
    relation(==) relation(!=) relation(<) relation(<=) relation(>) relation(>=)

#ifdef __WITH_OPERATORS
#define __RELATION(symbol) \
    __FUNCTION bool operator symbol(__ONE __a, __ONE __b) { return __WIDE(__a) symbol __WIDE(__b); }
__OPERATORS(__ONE, , __hdiv, __RELATION)
#endif

#ifdef __WITH_PAIR_OPERATORS
#include "kjit/narrow/pair_operators.h"
#endif
