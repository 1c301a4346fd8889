// Part of operators.h. A relation holds if it does for both parts, and != is no exception.
#define __PAIR_RELATION(symbol) \
    __FUNCTION bool operator symbol(__TWO __a, __TWO __b) { \
        return __WIDE(__a.x) symbol __WIDE(__b.x) && __WIDE(__a.y) symbol __WIDE(__b.y); \
    }
__OPERATORS(__TWO, 2, __h2div, __PAIR_RELATION)
