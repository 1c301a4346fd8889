// launch: 1,1,1 32,1,1 0
#include <cuda_bf16.h>
#include <cuda_fp16.h>
__device__ half2 pair_sum;
__device__ __nv_bfloat16 counts[2];

__global__ void k(const int *in, long long *out) {
    int n = 0;
    half one = __float2half(in[1]), three = __int2half_rn(in[3]), mine = __int2half_rn(threadIdx.x);
    atomicAdd(&pair_sum, __halves2half2(mine, one)), atomicAdd(&counts[1], __float2bfloat16(0.5f));
    half next = __shfl_down_sync(~0u, mine, 3);
    __syncthreads();
    if (threadIdx.x) return;
    out[n++] = __half2int_rn(pair_sum.x), out[n++] = __high2float(pair_sum), out[n++] = (float)counts[1], out[n++] = (float)next;
    out[n++] = __half_as_ushort(one / three), out[n++] = __half_as_ushort(__float2half_ru(in[1] / 3.0f));
    out[n++] = __half_as_ushort(__float2half_rz(in[1] * 1e6f)), out[n++] = __half_as_ushort(__float2half(in[1] * 65520.0f));
    out[n++] = __half_as_ushort(__float2half(in[3] * 0x1p-25f)), out[n++] = __half_as_ushort(__double2half(in[1] + 0x1.0000001p-11));
    out[n++] = __half_as_ushort(__hmul(-one, __float2half(0))), out[n++] = __half_as_ushort(__hsub(three, three));
    out[n++] = __half_as_ushort(__hfma(one / three, three, -one)), out[n++] = __hlt(one, three) + 2 * (three >= one) + 4 * __hisinf(-one / (one - one));
    half step = three;
    step *= three, step++;
    out[n++] = __half2float(step) + __half2float(hsqrt(step - one)) + __half2float(__hmax(one, three));
    half2 both = __floats2half2_rn(in[2], in[5]);
    both = __hfma2(both, both, __lowhigh2highlow(both));
    out[n++] = __low2float(both) * 100 + __high2float(both), out[n++] = __half2short_rz(__float2half(-40000.0f * in[1]));
    __nv_bfloat162 wide = __floats2bfloat162_rn(in[257], in[3]);
    wide = wide * wide + wide;
    out[n++] = __bfloat162float(wide.x), out[n++] = __high2float(wide);
    out[n++] = __bfloat16_as_ushort(__float2bfloat16_rd(-in[257])), out[n++] = __bfloat16_as_ushort(__int2bfloat16_rn(0x1010001 * in[1]));
}
