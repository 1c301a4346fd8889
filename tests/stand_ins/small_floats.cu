// archs: 75 90
#include <cuda_fp4.h>

// A program may declare the types itself.
struct __nv_fp8_e4m3;
struct __nv_fp4x2_e2m1;

template <class To, class From> __device__ auto casts(int) -> decltype((To)From(), char());
template <class To, class From> __device__ long casts(long);
#define CASTS(To, From) (sizeof(casts<To, From>(0)) == 1)
template <class To> __device__ char takes(To);
template <class To> __device__ long takes(...);
#define CONVERTS(To, From) (sizeof(takes<To>(From())) == 1)

#define LAYOUT(T, Storage, Bits) \
    static_assert(Same<decltype(T::__x), Storage>::value && Same<Storage, Bits>::value, ""); \
    static_assert(sizeof(T) == sizeof(Bits) && alignof(T) == sizeof(Bits), ""); \
    static_assert(__is_trivial(T) && __is_standard_layout(T), "");

enum Plain { PLAIN };
struct Wrapper { __device__ operator float() const { return 1; } };

#define FORMAT(width, name, Pair, Quad) \
    LAYOUT(__nv_##width##_##name, __nv_##width##_storage_t, unsigned char) \
    LAYOUT(__nv_##width##x2_##name, __nv_##width##x2_storage_t, Pair) \
    LAYOUT(__nv_##width##x4_##name, __nv_##width##x4_storage_t, Quad) \
    MEMBERS(__nv_##width##_##name, __nv_##width##x2_##name, __nv_##width##x4_##name)
#define MEMBERS(One, Two, Four) \
    static_assert(CASTS(One, char) && CASTS(One, bool) && CASTS(One, Plain) && CASTS(One, Wrapper), ""); \
    static_assert(CASTS(One, __half_raw) && CASTS(Two, __nv_bfloat162_raw), ""); \
    static_assert(!CONVERTS(One, float) && !CONVERTS(One, int) && !CONVERTS(One, __half), ""); \
    static_assert(!CONVERTS(float, One) && !CONVERTS(int, One) && !CONVERTS(bool, One) && !CONVERTS(__half, One), ""); \
    static_assert(!CONVERTS(Two, float2) && !CONVERTS(float2, Two) && !CONVERTS(Four, float4) && !CONVERTS(float4, Four), ""); \
    static_assert(!CASTS(Two, float) && !CASTS(Two, One) && !CASTS(Four, __half2) && !CASTS(double2, Two), "");
FORMAT(fp8, e4m3, unsigned short, unsigned)
FORMAT(fp8, e5m2, unsigned short, unsigned)
FORMAT(fp8, e8m0, unsigned short, unsigned)
FORMAT(fp6, e2m3, unsigned short, unsigned)
FORMAT(fp6, e3m2, unsigned short, unsigned)
FORMAT(fp4, e2m1, unsigned char, unsigned short)
static_assert(!CASTS(__nv_fp8_e4m3, __nv_fp8_e5m2) && !CASTS(__nv_bfloat162, __nv_fp8x2_e4m3), "");

static_assert(__NV_NOSAT == 0 && __NV_SATFINITE == 1 && __NV_E4M3 == 0 && __NV_E5M2 == 1, "");
static_assert(__NV_E2M3 == 0 && __NV_E3M2 == 1 && __NV_E2M1 == 0, "");
static_assert(cudaRoundNearest == 0 && cudaRoundZero == 1 && cudaRoundPosInf == 2 && cudaRoundMinInf == 3, "");

__global__ void k(__nv_fp8_e4m3 *p) {
    __shared__ __nv_fp8x4_e5m2 tile[4];
    __nv_fp8_e4m3 zero{};
    if (p[0]) p[1] = zero;
}
