// launch: 1 64
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    if (t < 32) __syncthreads(); // error: not all threads reach this barrier | thread (32, 0, 0)
    out[t] = 1;
}
// ----
// launch: 1 32
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    if (t % 2 == 0) __syncthreads(); // error: not all threads reach this barrier | k.cu:5
    else __syncthreads();
}
// ----
// launch: 1 32
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    if (t < 16) __syncwarp(); // error: deadlock | thread (16, 0, 0) waits at
    __syncthreads();
}
// ----
// launch: 2 32
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    while (*(volatile long long *)out == -1) {} // error: deadlock | 'out'
}
// ----
// launch: 2 1
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    if (blockIdx.x) cg::this_grid().sync(); // error: deadlock | grid barrier
}
// ----
// launch: 1 32
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    if (t < 16) out[t] = __shfl_down_sync(0xffff, t, 1); // error: reads lane 16, which is outside the mask 0xffff | thread (15, 0, 0)
}
// ----
// launch: 1 32
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    out[t] = __ballot_sync(1, t); // error: lane 1 calls __ballot_sync, but is not in its mask
}
// ----
// launch: 1 20
__device__ int add(int a, int b) { return a + b; }
__global__ void k(const int *in, long long *out) {
    int v = in[threadIdx.x];
    for (int gap = 16; gap; gap /= 2) v = add(v, __shfl_down_sync(0xfffff, v, gap)); // error: outside the mask | is used at | k.cu:6
    if (!threadIdx.x) out[0] = v;
}
// ----
// launch: 1 16
__global__ void k(const int *in, long long *out) {
    int v = __shfl_down_sync(0xffff, 1, 1); // error: reads lane 16 | is used at | k.cu:4
    if (v > 5) out[threadIdx.x] = 1;
}
// ----
// launch: 1 16
__global__ void k(const int *in, long long *out) {
    int2 pair = make_int2(0, __shfl_down_sync(0xffff, 1, 1)), copy = pair; // error: reads lane 16 | is used at | k.cu:5
    out[threadIdx.x] = copy.x;
    ((int2 *)out)[16 + threadIdx.x] = copy;
}
