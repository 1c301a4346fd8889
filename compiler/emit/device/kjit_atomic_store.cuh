#ifndef __KJIT__
template <class T> static __device__ __forceinline__ void __kjit_atomic_store(T *address, T value, int order, int scope) {
#if __CUDA_ARCH__ >= 700
    // The fence releases too.
    if (order == kjit_seq_cst) __kjit_atomic_fence(order, scope);
#define KJIT_STORE(type, operand) \
    { \
        if (order == kjit_relaxed || order == kjit_seq_cst) \
            kjit_scoped("st.relaxed", type " [%0], %1;", : : "l"(address), operand); \
        else kjit_scoped("st.release", type " [%0], %1;", : : "l"(address), operand); \
    }
    if constexpr (sizeof(T) == 1) KJIT_STORE(".u8", "h"((unsigned short)value))
    else if constexpr (sizeof(T) == 2) KJIT_STORE(".b16", "h"(value))
    else if constexpr (sizeof(T) == 4) KJIT_STORE(".b32", "r"(value))
    else KJIT_STORE(".b64", "l"(value))
#undef KJIT_STORE
#else
    __kjit_atomic_fence(order, scope);
    *(volatile T *)address = value;
#endif
}
#endif
