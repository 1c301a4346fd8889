// Part of ../narrow.h.
#define __SHUFFLE(__T, two, name, __Lane) \
    __FUNCTION __T name(unsigned __mask, __T __a, __Lane __lane, int __width = 32) { \
        __RETURN_BITS(two, name(__mask, (unsigned)__BITS(two, __a), __lane, __width)); \
    }
#define __SHUFFLES(__T, two) \
    __SHUFFLE(__T, two, __shfl_sync, int) \
    __SHUFFLE(__T, two, __shfl_up_sync, unsigned) \
    __SHUFFLE(__T, two, __shfl_down_sync, unsigned) \
    __SHUFFLE(__T, two, __shfl_xor_sync, int)
__SHUFFLES(__ONE, )
__SHUFFLES(__TWO, 2)

#if KJIT_HAS(warp_unmasked)
#include "kjit/narrow/unmasked.h"
#endif
