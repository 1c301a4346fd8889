#ifndef __KJIT__
template <int Format> static __device__ __forceinline__ float __kjit_widen(unsigned short x) {
    float wide = __uint_as_float((unsigned)x << 16);
    if (Format == 0) asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x));
    return wide;
}
#endif
