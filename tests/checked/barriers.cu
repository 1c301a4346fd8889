// launch: 1 64
#include <cuda/barrier>
__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ alignas(16) int data[64];
    int t = threadIdx.x;
    if (t == 0) init(&gate, 64);
    gate.arrive_and_wait(); // error: data race | 'gate'
}
// ----
// launch: 1 64
#include <cuda/barrier>
__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ alignas(16) int data[64];
    int t = threadIdx.x;
    if (t == 0) init(&gate, 64);
    __syncthreads();
    auto token = gate.arrive();
    data[t] = t;
    gate.wait(static_cast<decltype(token) &&>(token));
    out[t] = data[63 - t]; // error: data race | 'data'
}
// ----
// launch: 1 64
#include <cuda/barrier>
__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ alignas(16) int data[64];
    int t = threadIdx.x;
    if (t == 0) init(&gate, 64);
    __syncthreads();
    gate.arrive_and_wait();
    data[t] = 2;
    if (t) (void)gate.arrive();
    gate.wait_parity(false);
    out[t] = data[t ^ 1]; // error: data race | 'data'
}
// ----
// launch: 1 64
#include <cuda/barrier>
__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ alignas(16) int data[64];
    int t = threadIdx.x;
    if (t == 0) init(&gate, 64);
    __syncthreads();
    cuda::memcpy_async(&data[t], in + t, sizeof(int), gate);
    __syncthreads();
    out[t] = data[t]; // error: 'data' is used before the wait for the copy at | k.cu:9
}
// ----
// launch: 1 64
#include <cuda/barrier>
__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ alignas(16) int data[64];
    int t = threadIdx.x;
    if (t == 0) init(&gate, 64);
    __syncthreads();
    if (t == 0) cuda::memcpy_async(data, in, cuda::aligned_size_t<16>(sizeof data), gate);
    auto token = gate.arrive();
    __syncthreads();
    if (t < 32) gate.wait_parity(false);
    out[t] = data[t]; // error: data race | 'data' | k.cu:9
}
// ----
// launch: 1 64
#include <cuda/barrier>
__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ alignas(16) int data[64];
    int t = threadIdx.x;
    if (t == 0) init(&gate, 64);
    __syncthreads();
    for (int round = 0; round < 2; round++) {
        if (t == 63) cuda::memcpy_async(data, in, cuda::aligned_size_t<16>(sizeof data), gate); // error: 'data'
        gate.arrive_and_wait();
        out[t] += data[t];
    }
}
// ----
// launch: 1 64
#include <cuda/barrier>
__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ alignas(16) int data[64];
    int t = threadIdx.x;
    if (t == 0) init(&gate, 64);
    __syncthreads();
    if (t) gate.arrive_and_wait(); // error: deadlock
}
// ----
// launch: 1 64
#include <cuda/barrier>
__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ alignas(16) int data[64];
    int t = threadIdx.x;
    if (t == 0) init(&gate, 64);
    __syncthreads();
    if (t == 0) cuda::device::barrier_expect_tx(gate, 16);
    gate.arrive_and_wait(); // error: deadlock
}
// ----
// launch: 1 64
#include <cuda/barrier>
__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ alignas(16) int data[64];
    int t = threadIdx.x;
    if (t == 0) init(&gate, 64);
    __syncthreads();
    (void)gate.arrive(5); // error: more arrivals than the 64
}
// ----
// launch: 1 64
#include <cuda/barrier>
__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ alignas(16) int data[64];
    int t = threadIdx.x;
    data[t] = t;
    __syncthreads();
    if (t == 0) cuda::device::experimental::cp_async_bulk_shared_to_global(out, data, sizeof data); // error: may miss the write | k.cu:7 | proxy fence
}
// ----
// launch: 1 64
#include <cuda/barrier>
__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ alignas(16) int data[64];
    int t = threadIdx.x;
    data[t] = t;
    cuda::ptx::fence_proxy_async();
    __syncthreads();
    if (t) return;
    cuda::device::experimental::cp_async_bulk_shared_to_global(out, data, sizeof data);
    cuda::device::experimental::cp_async_bulk_commit_group();
    cuda::device::experimental::cp_async_bulk_wait_group_read<1>();
    data[5] = 0; // error: 'data' is overwritten before the wait | k.cu:11
}
// ----
// launch: 1 64
#include <cuda/barrier>
__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ alignas(16) int data[64];
    int t = threadIdx.x;
    if (t == 0) init(&gate, 64);
    __syncthreads();
    if (t == 0) cuda::device::experimental::cp_async_bulk_global_to_shared(data, in + 1, 16, gate); // error: misaligned read
}
// ----
// launch: 1 64
#include <cuda/barrier>
__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ alignas(16) int data[64];
    int t = threadIdx.x;
    if (t == 0) init(&gate, 64);
    __syncthreads();
    if (t == 0) cuda::device::experimental::cp_async_bulk_global_to_shared(data, in, 24, gate); // error: a multiple of 16 bytes, not 24
}
