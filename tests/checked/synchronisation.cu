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
