// Part of shuffles.h.
#define __UNMASKED(__T, two, name, __Lane) \
    __FUNCTION __T name(__T __a, __Lane __lane, int __width = 32) { \
        __RETURN_BITS(two, name((unsigned)__BITS(two, __a), __lane, __width)); \
    }
#define __ALL_UNMASKED(__T, two) \
    __UNMASKED(__T, two, __shfl, int) \
    __UNMASKED(__T, two, __shfl_up, unsigned) \
    __UNMASKED(__T, two, __shfl_down, unsigned) \
    __UNMASKED(__T, two, __shfl_xor, int)
__ALL_UNMASKED(__ONE, )
__ALL_UNMASKED(__TWO, 2)
