// NVRTC knows that these are under 2^31 along x, and that misleads it. See compiler/analysis/ptx_offsets.h.
template <class T> static __device__ __forceinline__ T kjit_unranged(T place) {
    asm("" : "+r"(place.x));
    return place;
}
#define blockIdx kjit_unranged(blockIdx)
#define gridDim kjit_unranged(gridDim)
