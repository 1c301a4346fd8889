// archs: 75 90
// cuda_bf16.h brings cuda_fp16.h with it.
#include <cuda_bf16.h>

template <class One, class Two, class Raw, class RawPair, class Other> __device__ void use(char *p) {
    static_assert(sizeof(One) == 2 && alignof(One) == 2 && sizeof(Raw) == 2 && alignof(Raw) == 2, "");
    static_assert(sizeof(Two) == 4 && alignof(Two) == 4 && sizeof(RawPair) == 4 && alignof(RawPair) == 4, "");
    static_assert(__is_trivially_copyable(One) && __is_standard_layout(One), "");
    constexpr One least(Raw{1});
    constexpr Two both(least, least);
    static_assert(least && !One(Raw{0x8000}) && both.y, "");

    One &one = *(One *)p;
    Raw &raw = *(Raw *)p;
    volatile One &watched = *(volatile One *)p;
    volatile Raw &watched_raw = *(volatile Raw *)p;
    one = raw;
    raw = one;
    one = watched;
    raw = watched;
    watched = one;
    watched = raw;
    watched = watched_raw;
    watched = (&watched)[1];
    one = One(watched);
    one = One(*(Other *)p);
    static_assert(Same<decltype(one = raw), One &>::value && Same<decltype(one = 1.0), One &>::value, "");

    Two &two = *(Two *)p;
    RawPair &pair = *(RawPair *)p;
    two = pair;
    pair = two;
    two = Two(pair);
    two = {one, one};
    two.x = two.y;
    pair.x = pair.y;
}

__global__ void k(char *p) {
    use<half, half2, __half_raw, __half2_raw, nv_bfloat16>(p);
    use<nv_bfloat16, nv_bfloat162, __nv_bfloat16_raw, __nv_bfloat162_raw, half>(p);
}
