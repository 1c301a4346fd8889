// launch: 1 64
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    __shared__ int s[64];
    s[t] = 0;
    __syncthreads();
    s[t] = t;
    if (t >= 32) out[t] = s[63 - t]; // error: data race | shared variable 's' | k.cu:7
    
}
// ----
// launch: 1 32
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    __shared__ int s[32];
    s[t] = t;
    out[t] = s[t ^ 1]; // error: data race | k.cu:5
}
// ----
// launch: 2 1
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    out[0] = blockIdx.x; // error: data race | parameter 'out' | by block (0, 0, 0)
}
// ----
// launch: 2 1
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    if (blockIdx.x == 0) out[1] = out[0];
    else out[0] = 5; // error: this write after the read at | k.cu:4
}
// ----
// launch: 1 32
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    __shared__ int count;
    if (t == 0) count = 0;
    atomicAdd(&count, 1); // error: data race | 'count'
}
// ----
// launch: 1 2
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    __shared__ char bytes[4];
    bytes[t] = 1;
    bytes[3] = t; // error: data race on byte 3
}
// ----
// launch: 2 1
__device__ int done;
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    out[blockIdx.x] = 1;
    if (atomicAdd(&done, 1) == 1) out[2] = out[0]; // error: data race | 'out'
}
// ----
// launch: 1 64
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    out[0] = 7; // warning: stores of the same value race
}
// ----
// launch: 2 1
#include <cuda/atomic>
__device__ cuda::atomic<int> done{0};
__global__ void k(const int *in, long long *out) {
    out[blockIdx.x] = 1;
    if (done.fetch_add(1, cuda::memory_order_acquire) == 1) out[2] = out[0]; // error: data race | 'out'
}
// ----
// launch: 2 1
#include <cuda/atomic>
__device__ cuda::atomic<int> done{0};
__global__ void k(const int *in, long long *out) {
    out[blockIdx.x] = 1;
    cuda::atomic_thread_fence(cuda::memory_order_seq_cst, cuda::thread_scope_block);
    if (done.fetch_add(1, cuda::memory_order_relaxed) == 1) out[2] = out[0]; // error: data race | 'out'
}
// ----
// launch: 2 1
__global__ void k(const int *in, long long *out) {
    if (blockIdx.x == 0) __nv_atomic_store_n(out, 1, __NV_ATOMIC_SEQ_CST);
    else out[1] = out[0]; // error: data race | 'out' | k.cu:3
}
