#ifndef __KJIT__
template <int Format, class Bits> static __device__ __forceinline__ Bits __kjit_narrow_add(Bits *address, Bits value) {
    Bits old;
    if constexpr (Format == 0 && sizeof(Bits) == 2) asm volatile("atom.add.noftz.f16 %0, [%1], %2;" : "=h"(old) : "l"(address), "h"(value) : "memory");
    else if constexpr (Format == 0) asm volatile("atom.add.noftz.f16x2 %0, [%1], %2;" : "=r"(old) : "l"(address), "r"(value) : "memory");
#if __CUDA_ARCH__ >= 900
    else if constexpr (sizeof(Bits) == 2) asm volatile("atom.add.noftz.bf16 %0, [%1], %2;" : "=h"(old) : "l"(address), "h"(value) : "memory");
    else asm volatile("atom.add.noftz.bf16x2 %0, [%1], %2;" : "=r"(old) : "l"(address), "r"(value) : "memory");
#else
    else
        for (Bits expected = *(volatile Bits *)address;; expected = old) {
            old = atomicCAS(address, expected, __kjit_narrow_fma<1>(expected, Bits(0x3f803f80), value));
            if (old == expected) break;
        }
#endif
    return old;
}
#endif
