// The same value, in which NVRTC no longer sees a sum. See compiler/analysis/ptx_offsets.h.
// A constant stays known, which it would not through inline PTX. The step undoes itself. It rotates, since NVRTC sees
// through a shift that leaves only bits that it knows.
template <class T> static __device__ __forceinline__ constexpr T kjit_unranged(T value) {
    unsigned bits = (unsigned)value;
    bits ^= (bits << 8 | bits >> 24) ^ (bits << 24 | bits >> 8);
    bits ^= (bits << 8 | bits >> 24) ^ (bits << 24 | bits >> 8);
    return (T)bits;
}
