// launch: 1 32 0
// The functions that take a pointer or other lanes, with the conversions and operators turned off.
#define __CUDA_NO_HALF_OPERATORS__
#define __CUDA_NO_HALF_CONVERSIONS__
#include <cuda_bf16.h>
__device__ inline __half operator+(const __half &a, const __half &b) { return __hsub(a, b); }
__device__ unsigned words[32][4];

template <class T> __device__ unsigned long long bits(T value) {
    unsigned word = 0;
    memcpy(&word, &value, sizeof value);
    return word;
}

template <class T> __device__ void move(T value, T tiny, long long *out) {
    unsigned long long *digest = (unsigned long long *)out, weight = threadIdx.x + 1;
    atomicAdd(digest + 0, weight * bits(__shfl_sync(~0u, value, 35, 8)));
    atomicAdd(digest + 1, weight * bits(__shfl_up_sync(~0u, value, 3, 16)));
    atomicAdd(digest + 2, weight * bits(__shfl_down_sync(~0u, value, 5)));
    atomicAdd(digest + 3, weight * bits(__shfl_xor_sync(~0u, value, 6)));
    T *own = (T *)words[threadIdx.x];
    __stwb(own, value);
    __stcg(own + 1, tiny);
    __stcs(own + 2, value);
    __stwt(own + 3, tiny);
    __threadfence();
    atomicAdd(digest + 4, weight * (bits(__ldcv(own)) + 3 * bits(__ldlu(own + 1))));
    // Denormals are kept.
    atomicAdd(digest + 5, weight * bits(atomicAdd(own + 3, tiny)));
    atomicAdd(digest + 6, weight * bits(__ldcv(own + 3)));
    __threadfence();
}

__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    half a = __int2half_rn(t), least = __ushort_as_half(t);
    nv_bfloat16 b = __int2bfloat16_rn(t), tiny = __ushort_as_bfloat16(t);
    move(a, least, out);
    move(half2(a, least), half2(least, least), out + 8);
    move(b, tiny, out + 16);
    move(nv_bfloat162(b, tiny), nv_bfloat162(tiny, tiny), out + 24);
    if (t) return;
    out[32] = __half2int_rn(__int2half_rn(in[2]) + __int2half_rn(in[7]));
    const half *halves = (const half *)in;
    out[33] = bits(__ldg(halves + 2)) + 10 * bits(__ldca((const half2 *)in + 2)) +
              100 * bits(__ldcg((const nv_bfloat16 *)in + 6)) + 1000 * bits(__ldcs((const nv_bfloat162 *)in + 4));
}
