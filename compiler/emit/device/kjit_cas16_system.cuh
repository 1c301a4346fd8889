static __device__ __forceinline__ unsigned short kjit_cas16_system(unsigned short *address, unsigned short expected,
        unsigned short value) {
    asm volatile("atom.sys.cas.b16 %0, [%1], %0, %2;" : "+h"(expected) : "l"(address), "h"(value) : "memory");
    return expected;
}
