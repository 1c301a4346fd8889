// NVRTC's own __vibmax_s16x2 and its kin read `a` after writing their result. In a loop the two may share a register,
// and then both flags are always set. integers.def says why the extreme is permuted.
template <bool IsMax, bool IsSigned>
static __device__ __forceinline__ unsigned kjit_pair_extreme(unsigned a, unsigned b, bool *high_is_a, bool *low_is_a) {
    unsigned extreme;
    if constexpr (IsMax) extreme = IsSigned ? __vmaxs2(a, b) : __vmaxu2(a, b);
    else extreme = IsSigned ? __vmins2(a, b) : __vminu2(a, b);
    extreme = __byte_perm(extreme, 0, 0x3210);
    *high_is_a = extreme >> 16 == a >> 16;
    *low_is_a = (unsigned short)extreme == (unsigned short)a;
    return extreme;
}
