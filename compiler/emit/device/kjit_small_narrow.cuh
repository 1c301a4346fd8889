#ifndef __KJIT__
template <int Way> static __device__ __forceinline__ unsigned short __kjit_small_narrow(float low, float high) {
    unsigned short pair;
    if constexpr (Way == 0) asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;" : "=h"(pair) : "f"(high), "f"(low));
    else if constexpr (Way == 1) asm("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %2;" : "=h"(pair) : "f"(high), "f"(low));
    else if constexpr (Way == 2) asm("cvt.rn.satfinite.e2m3x2.f32 %0, %1, %2;" : "=h"(pair) : "f"(high), "f"(low));
    else if constexpr (Way == 3) asm("cvt.rn.satfinite.e3m2x2.f32 %0, %1, %2;" : "=h"(pair) : "f"(high), "f"(low));
    else if constexpr (Way == 4)
        asm("{ .reg .b8 byte; cvt.rn.satfinite.e2m1x2.f32 byte, %1, %2; cvt.u16.u8 %0, byte; }"
            : "=h"(pair) : "f"(high), "f"(low));
    else if constexpr (Way == 5) asm("cvt.rz.ue8m0x2.f32 %0, %1, %2;" : "=h"(pair) : "f"(high), "f"(low));
    else if constexpr (Way == 6) asm("cvt.rz.satfinite.ue8m0x2.f32 %0, %1, %2;" : "=h"(pair) : "f"(high), "f"(low));
    else if constexpr (Way == 7) asm("cvt.rp.ue8m0x2.f32 %0, %1, %2;" : "=h"(pair) : "f"(high), "f"(low));
    else asm("cvt.rp.satfinite.ue8m0x2.f32 %0, %1, %2;" : "=h"(pair) : "f"(high), "f"(low));
    return pair;
}
template <int Format> static __device__ __forceinline__ unsigned short __kjit_small_narrow(unsigned halves) {
    unsigned short pair;
    if constexpr (Format == 0) asm("cvt.rn.satfinite.e4m3x2.f16x2 %0, %1;" : "=h"(pair) : "r"(halves));
    else asm("cvt.rn.satfinite.e5m2x2.f16x2 %0, %1;" : "=h"(pair) : "r"(halves));
    return pair;
}
#endif
