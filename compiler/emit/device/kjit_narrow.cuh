#ifndef __KJIT__
template <int Way> static __device__ __forceinline__ unsigned short __kjit_narrow(float x) {
    unsigned short narrow;
    if constexpr (Way == 0) asm("cvt.rn.f16.f32 %0, %1;" : "=h"(narrow) : "f"(x));
    else if constexpr (Way == 1) asm("cvt.rz.f16.f32 %0, %1;" : "=h"(narrow) : "f"(x));
    else if constexpr (Way == 2) asm("cvt.rp.f16.f32 %0, %1;" : "=h"(narrow) : "f"(x));
    else if constexpr (Way == 3) asm("cvt.rm.f16.f32 %0, %1;" : "=h"(narrow) : "f"(x));
#if __CUDA_ARCH__ >= 800
    else if constexpr (Way == 4) asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(narrow) : "f"(x));
#endif
    else {
        // A bfloat16 is the high half of a float, so rounding is an add that may carry into it.
        unsigned bits = __float_as_uint(x), outward = Way == 6 + (bits >> 31) ? 0xffff : 0;
        narrow = x != x ? 0x7fff : (bits + (Way == 4 ? 0x7fff + (bits >> 16 & 1) : outward)) >> 16;
    }
    return narrow;
}
#endif
