// launch: 4,1,1 64,1,1 0
// A lock and a flag order plain accesses, within a block and between blocks.
#include <cuda/atomic>

__device__ cuda::atomic<int, cuda::thread_scope_device> lock{0}, finished{0};
__device__ long long total, partial[4];

__global__ void k(const int *in, long long *out) {
    __shared__ int message, ready;
    cuda::atomic_ref<int, cuda::thread_scope_block> flag(ready);
    if (threadIdx.x == 0) flag.store(0, cuda::memory_order_relaxed);
    __syncthreads();
    if (threadIdx.x == 40) {
        message = in[blockIdx.x + 1];
        flag.store(1, cuda::memory_order_release);
        flag.notify_one();
    }
    if (threadIdx.x) return;
    flag.wait(0, cuda::memory_order_acquire);

    while (lock.exchange(1, cuda::memory_order_acquire)) {}
    total += message;
    lock.store(0, cuda::memory_order_release);

    partial[blockIdx.x] = message * message;
    cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_device);
    if (finished.fetch_add(1, cuda::memory_order_relaxed) != gridDim.x - 1) return;
    cuda::atomic_thread_fence(cuda::memory_order_acquire, cuda::thread_scope_device);
    out[0] = total;
    out[1] = partial[0] + partial[1] + partial[2] + partial[3];
}
