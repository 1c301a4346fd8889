// The same value, in which NVRTC no longer sees a sum. See compiler/analysis/ptx_offsets.h.
// A constant stays known, which it would not through inline PTX. NVRTC sees through two shifts by 16.
template <class T> static __device__ __forceinline__ constexpr T kjit_unranged(T value) {
    unsigned bits = (unsigned)value;
    bits ^= bits >> 11;
    bits ^= bits >> 11;
    return (T)(bits ^ bits >> 22);
}
