// launch: 2,1,1 64,1,1 0
__device__ unsigned long long wide[6] = {0, 0, ~0ull, 0, 0, 5};
__device__ long long extremes[2];
__device__ float real;
__device__ unsigned arrived;

__global__ void k(const int *in, long long *out) {
    __shared__ int local[4];
    __shared__ bool is_last;
    long long t = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x < 4) local[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd_block(&local[0], 2), atomicSub_block(&local[1], 1), atomicMax_block(&local[2], (int)threadIdx.x);
    atomicCAS_block(&local[3], 0, 9);
    atomicAdd_system(&wide[0], t << 32), atomicOr(&wide[1], 1ull << t % 50), atomicAnd_system(&wide[2], ~(1ull << t % 60));
    atomicXor(&wide[3], t * t << 20), atomicExch_system(&wide[4], 77ull), atomicCAS(&wide[5], 5ull, 1ull << 50);
    atomicMin(&extremes[0], -(t << 33)), atomicMax_system(&extremes[1], t << 34), atomicAdd_system(&real, 0.25f);
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) is_last = atomicInc(&arrived, gridDim.x) == gridDim.x - 1;
    __syncthreads();
    if (!is_last || threadIdx.x) return;
    __threadfence();
    for (int i = 0; i < 4; i++) out[i] = local[i];
    for (int i = 0; i < 6; i++) out[4 + i] = wide[i];
    out[10] = extremes[0], out[11] = extremes[1], out[12] = real;
}
