#ifndef __KJIT__
template <int Operation, class T>
static __device__ __forceinline__ T __kjit_atomic_update(T *address, T value, int order, int scope) {
    constexpr bool is_real = T(0.5) != 0, is_signed = T(-1) < T(1);
    T old;
#define KJIT_UPDATE(name, constraint) \
    kjit_ordered(name " %0, [%1], %2;", : "=" constraint(old) : "l"(address), constraint(value))
#define KJIT_SIZED(name, narrow, wide) \
    { \
        if constexpr (sizeof(T) == 4) KJIT_UPDATE(name "32", narrow); \
        else KJIT_UPDATE(name "64", wide); \
    }
    if constexpr (is_real && Operation == 0) KJIT_SIZED(".add.f", "f", "d")
    else if constexpr (is_real) KJIT_SIZED(".exch.b", "f", "d")
    else if constexpr (Operation == 0) KJIT_SIZED(".add.u", "r", "l")
    else if constexpr (Operation == 1) KJIT_SIZED(".exch.b", "r", "l")
    else if constexpr (Operation == 2) KJIT_SIZED(".and.b", "r", "l")
    else if constexpr (Operation == 3) KJIT_SIZED(".or.b", "r", "l")
    else if constexpr (Operation == 4) KJIT_SIZED(".xor.b", "r", "l")
    else if constexpr (Operation == 5 && is_signed) KJIT_SIZED(".min.s", "r", "l")
    else if constexpr (Operation == 5) KJIT_SIZED(".min.u", "r", "l")
    else if constexpr (is_signed) KJIT_SIZED(".max.s", "r", "l")
    else KJIT_SIZED(".max.u", "r", "l")
#undef KJIT_SIZED
#undef KJIT_UPDATE
    return old;
}
#endif
