// archs: 75 90
// With these, a program may give the names its own meanings.
#define __CUDA_NO_HALF_CONVERSIONS__
#define __CUDA_NO_HALF_OPERATORS__
#define __CUDA_NO_HALF2_OPERATORS__
#define __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __CUDA_NO_BFLOAT16_OPERATORS__
#define __CUDA_NO_BFLOAT162_OPERATORS__
#define CUDA_NO_HALF
#define CUDA_NO_BFLOAT16
#include <cuda_bf16.h>
#include <cuda_fp16.h>

typedef int half, half2, nv_half, nv_bfloat16, nv_bfloat162;

template <class To, class From> __device__ auto casts(int) -> decltype((To)From(), char());
template <class To, class From> __device__ long casts(long);
#define CASTS(To, From) (sizeof(casts<To, From>(0)) == 1)

#define OWN_OPERATORS(T) \
    __device__ char operator+(const T &, const T &) { return 1; } \
    __device__ char operator-(const T &) { return 1; } \
    __device__ char operator*=(T &, const T &) { return 1; } \
    __device__ char operator++(T &) { return 1; } \
    __device__ char operator<(const T &, const T &) { return 1; } \
    __global__ void use##T(T *p, int *out) { *out = (*p + *p) + -*p + (*p *= *p) + ++*p + (*p < *p); } \
    static_assert(!CASTS(float, T) && !CASTS(short, T) && !CASTS(int, T) && !CASTS(bool, T), ""); \
    static_assert(!CASTS(T, float) && !CASTS(T, double) && !CASTS(T, int), "");
OWN_OPERATORS(__half)
OWN_OPERATORS(__half2)
OWN_OPERATORS(__nv_bfloat16)
OWN_OPERATORS(__nv_bfloat162)
static_assert(CASTS(__half, __half_raw) && CASTS(__half_raw, __half) && !CASTS(__half, __nv_bfloat16), "");

// NVIDIA's header has this only from sm_80.
#if __CUDA_ARCH__ < 800
__device__ int __hfma(__nv_bfloat16, __nv_bfloat16, __nv_bfloat16) { return 0; }
__global__ void k(__nv_bfloat16 *p, int *out) { *out = __hfma(p[0], p[1], __hadd(p[2], p[3])); }
#endif
