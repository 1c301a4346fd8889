#ifndef __KJIT__
template <int Format> static __device__ __forceinline__ unsigned short __kjit_narrow_tanh(unsigned short x) {
    if constexpr (Format == 0) asm("tanh.approx.f16 %0, %0;" : "+h"(x));
    else asm("tanh.approx.bf16 %0, %0;" : "+h"(x));
    return x;
}
#endif
