// Part of ../narrow.h.
#define __ATOMIC(__T, two) \
    __FUNCTION __T atomicAdd(__T *__address, __T __a) { \
        __RETURN_BITS(two, __kjit_narrow_add<__FORMAT>((__WORD(two) *)__address, __BITS(two, __a))); \
    }
__ATOMIC(__TWO, 2)
#if __CUDA_ARCH__ < 700
// It gives way to the program's own.
template <int = 0>
#endif
__ATOMIC(__ONE, )
