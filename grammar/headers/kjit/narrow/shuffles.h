// Part of ../narrow.h.
#define __SHUFFLE(T, name, L) __FUNCTION T name(unsigned __mask, T __a, L __lane, int __width = 32) { return __kjit_like(__a, name(__mask, (unsigned)__kjit_bits(__a), __lane, __width)); }
#define __SHUFFLES(T) __SHUFFLE(T, __shfl_sync, int) __SHUFFLE(T, __shfl_up_sync, unsigned) __SHUFFLE(T, __shfl_down_sync, unsigned) __SHUFFLE(T, __shfl_xor_sync, int)
__SHUFFLES(__ONE) __SHUFFLES(__TWO)
