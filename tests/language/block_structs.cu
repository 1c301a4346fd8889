// launch: 1 75 0
// The device library's reductions take any type that can be copied.
#include <cuda_fp16.h>
#include <kjit/device.h>

struct Best {
    int value;
    short at;
    __device__ Best(int value, int at) : value(value), at(at) {}
};
struct Pick { __device__ Best operator()(Best a, Best b) const { return b.value > a.value ? b : a; } };
struct Both { __device__ float2 operator()(float2 a, float2 b) const { return {a.x + b.x, fmaxf(a.y, b.y)}; } };

__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    Best own(in[t] * 7 % 71, t);
    Best best = kjit::block_reduce(own, Pick()), so_far = kjit::block_inclusive_scan(own, Pick());
    float2 before = kjit::block_exclusive_scan(make_float2(t, t % 50), Both(), make_float2(-5, -6));
    const int *last = kjit::block_reduce(in + t, kjit::maximum());
    half count = kjit::block_reduce(__float2half(1));
    if (t == 0) out[0] = before.x + before.y;
    if (t == 9) out[1] = so_far.at;
    if (t != 74) return;
    out[2] = best.value;
    out[3] = best.at;
    out[4] = before.x;
    out[5] = before.y;
    out[6] = *last;
    out[7] = (int)count;
}
