// archs: 75 90 90a 100f 103a
#ifdef __CUDA_ARCH_SPECIFIC__
#define SPECIFIC __CUDA_ARCH_SPECIFIC__
#else
#define SPECIFIC 0
#endif
static_assert(__CUDA_HAS_ARCH_SPECIFIC(90) == (SPECIFIC == 900) && !__CUDA_HAS_ARCH_SPECIFIC(100), "");
static_assert(__CUDA_HAS_ARCH_FAMILY_SPECIFIC(100) == (__CUDA_ARCH__ >= 1000), "");
static_assert(__CUDA_HAS_ARCH_FAMILY_SPECIFIC(103) == (__CUDA_ARCH__ == 1030), "");
static_assert(!__CUDA_HAS_ARCH_FAMILY_SPECIFIC(101), "");
#if __CUDA_ARCH_HAS_FEATURE__(SM90_ALL) != (SPECIFIC == 900) || NV_IS_DEVICE
#error
#endif

constexpr __device__ int branches() {
    int a = 0, b = 0, c = 0, d = 0;
    NV_IF_TARGET(NV_PROVIDES_SM_80, (a = 1, b = 2;))
    NV_IF_TARGET(NV_IS_HOST, (no such thing), a += 4;)
    NV_IF_ELSE_TARGET(NV_HAS_FEATURE_SM_90a, c = 10;, (NV_IF_TARGET(NV_IS_DEVICE, (c = 20;))))
    NV_DISPATCH_TARGET(NV_IS_EXACTLY_SM_75, (d = 100;), NV_PROVIDES_SM_100, (d = 200;), NV_ANY_TARGET, (d = 300;))
    NV_DISPATCH_TARGET(NV_NO_TARGET, (d = 0;))
    return a + b + c + d;
}
static_assert(branches() == (__CUDA_ARCH__ == 750 ? 124 : __CUDA_ARCH__ > 900 ? 227 : SPECIFIC ? 317 : 327), "");

__inline_hint__ __device__ int hinted() { return 1; }
__global__ void k(int *p) { *p = hinted(); }
