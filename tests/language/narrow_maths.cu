// launch: 2 128 0
// Each function's results for all 65,536 inputs, as one weighted sum.
#include <cuda_bf16.h>

template <class T> __device__ void add_sums(long long *out) {
    unsigned long long sums[12] = {};
    for (unsigned bits = blockIdx.x * 128 + threadIdx.x; bits < 65536; bits += 256) {
        T x;
        *(unsigned short *)&x = bits;
        T results[] = {hsqrt(x), hrsqrt(x), hrcp(x),   hexp(x), hexp2(x), hexp10(x),
                       hlog(x),  hlog2(x),  hlog10(x), hsin(x), hcos(x),  htanh(x)};
        for (int i = 0; i < 12; i++) sums[i] += (2ull * bits + 1) * *(unsigned short *)&results[i];
    }
    for (int i = 0; i < 12; i++) atomicAdd((unsigned long long *)out + i, sums[i]);
}

__global__ void k(const int *in, long long *out) {
    add_sums<half>(out);
    add_sums<nv_bfloat16>(out + 12);
}
