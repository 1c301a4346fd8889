// archs: 75 80 90
// Each width has its own macros. Without its conversions, a type has no conversion operators either.
// Each architecture tries another two of the six.
#if __CUDA_ARCH__ == 750
#define __CUDA_NO_FP8_CONVERSION_OPERATORS__
#define __CUDA_NO_FP6_CONVERSIONS__
constexpr int unread = 8, unmade = 6;
#elif __CUDA_ARCH__ == 800
#define __CUDA_NO_FP6_CONVERSION_OPERATORS__
#define __CUDA_NO_FP4_CONVERSIONS__
constexpr int unread = 6, unmade = 4;
#else
#define __CUDA_NO_FP4_CONVERSION_OPERATORS__
#define __CUDA_NO_FP8_CONVERSIONS__
constexpr int unread = 4, unmade = 8;
#endif
#include <cuda_fp4.h>

template <class To, class From> __device__ auto casts(int) -> decltype((To)From(), char());
template <class To, class From> __device__ long casts(long);
#define CASTS(To, From) (sizeof(casts<To, From>(0)) == 1)

#define PART(width, Small, Wide) \
    static_assert(CASTS(Small, Wide) == (width != unmade), ""); \
    static_assert(CASTS(Wide, Small) == (width != unmade && width != unread), "");
#define PARTS(width, name) \
    PART(width, __nv_fp##width##_##name, int) \
    PART(width, __nv_fp##width##x2_##name, float2) \
    PART(width, __nv_fp##width##x4_##name, float4)
PARTS(8, e4m3)
PARTS(8, e5m2)
PARTS(8, e8m0)
PARTS(6, e2m3)
PARTS(6, e3m2)
PARTS(4, e2m1)

__global__ void k(__nv_fp6_e2m3 *p, float x) { p->__x = __nv_cvt_float_to_fp6(x, __NV_E2M3, cudaRoundZero); }
