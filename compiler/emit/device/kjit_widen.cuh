#ifndef __KJIT__
// As PTX, so that NVRTC never folds an infinity into an undefined conversion to an integer.
template <int Format> static __device__ __forceinline__ float __kjit_widen(unsigned short x) {
    float wide;
    if constexpr (Format == 0) asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x));
    else asm("mov.b32 %0, {0, %1};" : "=f"(wide) : "h"(x));
    return wide;
}
#endif
