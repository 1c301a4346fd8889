// launch: 6,1,1 96,1,1 0
// Threads that wait for each other with no barrier: across lanes, warps and blocks.
__device__ int lock, total, turn = 5;
__device__ long long order;

__global__ void k(const int *in, long long *out) {
    __shared__ volatile int flag;
    __shared__ int note;
    if (threadIdx.x == 0) flag = 0;
    __syncthreads();
    if (threadIdx.x == 95) note = in[42], __threadfence_block(), flag = 1;
    while (!flag) {}
    __threadfence_block();
    int seen = note;

    if (threadIdx.x % 8 == 0) {
        while (atomicCAS(&lock, 0, 1)) {}
        __threadfence();
        total = *(volatile int *)&total + seen;
        __threadfence();
        atomicExch(&lock, 0);
    }
    __syncthreads();
    if (threadIdx.x) return;
    // The last block goes first.
    while (atomicAdd(&turn, 0) != blockIdx.x) {}
    __threadfence();
    order = order * 10 + blockIdx.x;
    if (blockIdx.x == 0) out[0] = order, out[1] = total;
    __threadfence();
    atomicSub(&turn, 1);
}
