// launch: 1 1 0
#include <cuda_bf16.h>
#include <cuda_fp16.h>

struct Mixed { short whole; unsigned char byte; __half_raw raw; double wide; half same; };
enum Large { large = 0x1010001 };

__global__ void k(const int *in, long long *out) {
    int n = 0;
    half three = __float2half(in[3]), big = __float2half(40000.f * in[1]);
    nv_bfloat16 vast = __float2bfloat16(-1e30f * in[1]);
    // Conversions to integers saturate, however they are asked for.
    out[n++] = (unsigned char)__float2half(300.f * in[1]);
    out[n++] = (short)big;
    signed char least = vast;
    out[n++] = least;
    int most = CUDART_INF_BF16;
    out[n++] = most;
    out[n++] = (unsigned)vast;
    out[n++] = (long long)vast;
    out[n++] = (bool)CUDART_NAN_FP16 + 2 * (bool)CUDART_NEG_ZERO_FP16 + 4 * !CUDART_MIN_DENORM_BF16;
    float2 pair = {three, three};
    out[n++] = pair.x + pair.y;
    Mixed mixed = {big, big, three, big, three};
    out[n++] = mixed.whole;
    out[n++] = mixed.byte;
    out[n++] = mixed.raw.x;
    out[n++] = mixed.wide;
    __half_raw raws[2] = {three, big};
    out[n++] = raws[1].x;
    out[n++] = __bfloat16_as_ushort(large);

    __half_raw raw = __float2half((float)in[1]);
    out[n++] = raw.x;
    out[n++] = (int)half(raw);
    __nv_bfloat162_raw raw_pair = __floats2bfloat162_rn(in[1], in[2]);
    out[n++] = raw_pair.y;
    out[n++] = __high2float(nv_bfloat162(raw_pair));

    __shared__ half shared[3];
    volatile half *watched = shared;
    watched[0] = three;
    watched[1] = raw;
    watched[2] = watched[0];
    half read;
    read = watched[2];
    out[n++] = __half2int_rn(read + half(watched[1]));

    const half halves[] = {CUDART_ZERO_FP16, CUDART_NEG_ZERO_FP16, CUDART_MIN_DENORM_FP16, CUDART_ONE_FP16,
                           CUDART_MAX_NORMAL_FP16, CUDART_INF_FP16, CUDART_NAN_FP16};
    const nv_bfloat16 bfloats[] = {CUDART_ZERO_BF16, CUDART_NEG_ZERO_BF16, CUDART_MIN_DENORM_BF16, CUDART_ONE_BF16,
                                   CUDART_MAX_NORMAL_BF16, CUDART_INF_BF16, CUDART_NAN_BF16};
    for (int i = 0; i < 7; i++) {
        out[n++] = __half_as_ushort(halves[i]);
        out[n++] = __bfloat16_as_ushort(bfloats[i]);
    }
}
