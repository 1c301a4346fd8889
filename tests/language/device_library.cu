// launch: 2,1,1 70,1,1 0
// The Philox values are the known-answer vectors of Random123, by D. E. Shaw Research.
#include <kjit/device.h>
__device__ float least = 100, most = -100;
__device__ double wide = -0.5;

__global__ void k(const int *in, long long *out) {
    int v = in[threadIdx.x] + 1, n = 0;
    int sum = kjit::block_reduce(v), upto = kjit::block_inclusive_scan(v), before = kjit::block_exclusive_scan(v);
    float top = kjit::block_reduce(-(float)(v * 7 % 23), kjit::minimum());
    if (blockIdx.x != 1) return;
    kjit::atomic_min(&least, v - 9.5f), kjit::atomic_max(&most, -v);
    __syncthreads();
    if (threadIdx.x != 64) return;
    out[n++] = sum, out[n++] = upto, out[n++] = before, out[n++] = top, out[n++] = least * 2, out[n++] = most;
    out[n++] = kjit::atomic_max(&wide, 3) * 2, out[n++] = wide;
    out[n++] = kjit::global_index(), out[n++] = kjit::grid_size(), out[n++] = kjit::lane_id();
    unsigned ones = ~in[0];
    uint4 vectors[] = {kjit::philox(in[0], 0), kjit::philox(uint4{ones, ones, ones, ones}, uint2{ones, ones}),
                       kjit::philox(uint4{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, uint2{0xa4093822, 0x299f31d0})};
    for (int i = 0; i < 3; i++) out[n++] = vectors[i].x, out[n++] = vectors[i].y, out[n++] = vectors[i].z, out[n++] = vectors[i].w;
    out[n++] = kjit::uniform(ones) < 1;
}
