#ifndef __KJIT__
template <int Format> static __device__ __forceinline__ unsigned __kjit_small_widen(unsigned short pair) {
    unsigned wide;
    if constexpr (Format == 0) asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(wide) : "h"(pair));
    else if constexpr (Format == 1) asm("cvt.rn.f16x2.e5m2x2 %0, %1;" : "=r"(wide) : "h"(pair));
    else if constexpr (Format == 2) asm("cvt.rn.f16x2.e2m3x2 %0, %1;" : "=r"(wide) : "h"(pair));
    else if constexpr (Format == 3) asm("cvt.rn.f16x2.e3m2x2 %0, %1;" : "=r"(wide) : "h"(pair));
    else if constexpr (Format == 4)
        asm("{ .reg .b8 byte; cvt.u8.u16 byte, %1; cvt.rn.f16x2.e2m1x2 %0, byte; }" : "=r"(wide) : "h"(pair));
    else asm("cvt.rn.bf16x2.ue8m0x2 %0, %1;" : "=r"(wide) : "h"(pair));
    return wide;
}
#endif
