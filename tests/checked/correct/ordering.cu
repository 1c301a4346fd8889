// launch: 2 64
__device__ volatile int across;
__device__ int data;
__global__ void k(const int *in, long long *out) {
    __shared__ volatile int within;
    if (!threadIdx.x) within = 0;
    __syncthreads();
    if (!blockIdx.x && threadIdx.x == 32) data = 5, __threadfence_block(), within = 1;
    if (threadIdx.x) return;
    while (blockIdx.x ? !across : !within) {}
    __threadfence();
    if (blockIdx.x) out[0] = data;
    else across = 1;
}
// ----
// launch: 16 4
__device__ volatile long long partials[16];
__device__ unsigned count;
__global__ void k(const int *in, long long *out) {
    __shared__ bool is_last;
    if (!threadIdx.x) partials[blockIdx.x] = 1, __threadfence(), is_last = atomicInc(&count, 16) == 15;
    __syncthreads();
    if (is_last) out[threadIdx.x] = partials[threadIdx.x];
}
// ----
// launch: 2 32
__device__ volatile int found;
__device__ bool is_over() { return found; }
__global__ void k(const int *in, long long *out) {
    for (int i = 0; i < 4 && !is_over(); i++)
        if (in[threadIdx.x + i] % 7 == 0) found = 1;
}
// ----
// launch: 3 40
#include <cuda/atomic>
__device__ cuda::atomic<int, cuda::thread_scope_device> taken{0};
__global__ void k(const int *in, long long *out) {
    for (int free = 0; !taken.compare_exchange_weak(free, 1, cuda::memory_order_acquire);) free = 0;
    out[0] += 1;
    taken.store(0, cuda::memory_order_release);
}
// ----
// launch: 2 1
__device__ int state, data;
__global__ void k(const int *in, long long *out) {
    if (atomicCAS(&state, 0, 1) == 0) {
        data = 1, __threadfence(), atomicCAS(&state, 1, 2);
        return;
    }
    while (atomicCAS(&state, 2, 3) != 2) {}
    __threadfence();
    out[0] = data;
}
// ----
// launch: 1 32
__global__ void k(const int *in, long long *out) {
    int n = in[20], t = threadIdx.x, v = in[t];
    unsigned mask = __ballot_sync(~0u, t < n);
    if (t >= n) return;
    for (int gap = 16; gap; gap /= 2) {
        int other = __shfl_down_sync(mask, v, gap);
        if (t + gap < n) v += other;
    }
    if (!t) out[0] = v;
}
// ----
// launch: 1 16
__global__ void k(const int *in, long long *out) {
    float v = in[threadIdx.x];
    for (int gap = 8; gap; gap /= 2) v = fmaxf(v, __shfl_down_sync(0xffff, v, gap));
    if (!threadIdx.x) out[0] = v;
}
// ----
// launch: 8 32
__device__ unsigned count;
__global__ void k(const int *in, long long *out) {
    __shared__ bool is_last;
    if (!threadIdx.x) out[blockIdx.x] = 1, __threadfence(), is_last = atomicInc(&count, 8) == 7;
    __syncthreads();
    if (is_last && threadIdx.x == 5) __threadfence(), out[8] = out[0] + count, count = 0;
}
// ----
// launch: 5 1
__device__ int done;
__global__ void k(const int *in, long long *out) {
    if (blockIdx.x < 4) {
        out[blockIdx.x] = 1, __threadfence(), ((volatile char *)&done)[blockIdx.x] = 1;
        return;
    }
    while (*(volatile int *)&done != 0x01010101) {}
    __threadfence();
    out[4] = out[0] + out[3];
}
// ----
// launch: 1 2
__device__ int taken;
__global__ void k(const int *in, long long *out) {
    if (threadIdx.x) __syncwarp(3);
    while (atomicCAS(&taken, 0, 1)) {}
    *out += 1, __threadfence(), atomicExch(&taken, 0);
    if (!threadIdx.x) __syncwarp(3);
}
