// launch: 1,1,1 64,1,1 0 sm_90
struct __align__(16) Pair { long long first, second; };
__device__ float4 quad;
__device__ float2 twin;
__device__ Pair pairs[2];

__global__ void k(const int *in, long long *out) {
    atomicAdd(&quad, make_float4(1, 2, 3, in[4])), atomicAdd_block(&twin, make_float2(0.5f, threadIdx.x));
    atomicCAS(&pairs[0], Pair{0, 0}, Pair{3, 4}), atomicExch_system(&pairs[1], Pair{5, 6});
    __syncthreads();
    if (threadIdx.x) return;
    out[0] = quad.x, out[1] = quad.w, out[2] = twin.x, out[3] = twin.y;
    out[4] = pairs[0].first * 10 + pairs[0].second, out[5] = pairs[1].first * 10 + pairs[1].second;
}
