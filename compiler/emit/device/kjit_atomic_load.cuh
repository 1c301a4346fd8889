#ifndef __KJIT__
template <class T> static __device__ __forceinline__ T __kjit_atomic_load(const T *address, int order, int scope) {
    if (order == kjit_seq_cst) __kjit_atomic_fence(order, scope);
#if __CUDA_ARCH__ >= 700
#define KJIT_LOAD(Register, type, constraint) \
    { \
        Register value; \
        if (order == kjit_relaxed) kjit_scoped("ld.relaxed", type " %0, [%1];", : constraint(value) : "l"(address)); \
        else kjit_scoped("ld.acquire", type " %0, [%1];", : constraint(value) : "l"(address)); \
        return (T)value; \
    }
    if constexpr (sizeof(T) == 1) KJIT_LOAD(unsigned short, ".u8", "=h")
    else if constexpr (sizeof(T) == 2) KJIT_LOAD(T, ".b16", "=h")
    else if constexpr (sizeof(T) == 4) KJIT_LOAD(T, ".b32", "=r")
    else KJIT_LOAD(T, ".b64", "=l")
#undef KJIT_LOAD
#else
    T value = *(const volatile T *)address;
    __kjit_atomic_fence(order, scope);
    return value;
#endif
}
#endif
