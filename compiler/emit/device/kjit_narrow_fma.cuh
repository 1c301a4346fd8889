#ifndef __KJIT__
template <int Format>
static __device__ __forceinline__ unsigned short __kjit_narrow_fma(unsigned short x, unsigned short y, unsigned short z) {
    if constexpr (Format == 0) asm("fma.rn.f16 %0, %1, %2, %0;" : "+h"(z) : "h"(x), "h"(y));
#if __CUDA_ARCH__ >= 800
    else asm("fma.rn.bf16 %0, %1, %2, %0;" : "+h"(z) : "h"(x), "h"(y));
#else
    else {
        // An inexact float keeps an odd last bit, so that rounding it again gives what one rounding would.
        float a = __kjit_widen<1>(x), b = __kjit_widen<1>(y), c = __kjit_widen<1>(z);
        z = __kjit_narrow<4>(__uint_as_float(__float_as_uint(__fmaf_rz(a, b, c)) | (__fmaf_rd(a, b, c) != __fmaf_ru(a, b, c))));
    }
#endif
    return z;
}

template <int Format> static __device__ __forceinline__ unsigned __kjit_narrow_fma(unsigned x, unsigned y, unsigned z) {
    if constexpr (Format == 0) asm("fma.rn.f16x2 %0, %1, %2, %0;" : "+r"(z) : "r"(x), "r"(y));
#if __CUDA_ARCH__ >= 800
    else asm("fma.rn.bf16x2 %0, %1, %2, %0;" : "+r"(z) : "r"(x), "r"(y));
#else
    else {
        typedef unsigned short Part;
        z = __kjit_narrow_fma<1>(Part(x), Part(y), Part(z)) | (unsigned)__kjit_narrow_fma<1>(Part(x >> 16), Part(y >> 16), Part(z >> 16)) << 16;
    }
#endif
    return z;
}
#endif
