// launch: 1,1,1 64,1,1 0
// One has a completion function, and one is in global memory.
#include <cuda/barrier>
#pragma nv_diag_suppress static_var_with_dynamic_init

struct Total {
    int *parts, *sum;
    __device__ void operator()() const noexcept {
        for (int i = 0; i < 64; i++) *sum += parts[i];
    }
};
__device__ unsigned long long room;

__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block, Total> summing;
    __shared__ int parts[64], sum;
    auto *plain = (cuda::barrier<cuda::thread_scope_device> *)&room;
    int t = threadIdx.x;
    if (t == 0) sum = 0, init(&summing, 64, Total{parts, &sum}), init(plain, 64);
    __syncthreads();
    long long seen = 0;
    for (int round = 0; round < 3; round++) {
        cuda::memcpy_async(&parts[t], in + round * 64 + t, sizeof(int), summing);
        summing.arrive_and_wait();
        seen += sum + parts[63 - t];
        if (round == 1 && t >= 32) {
            plain->arrive_and_drop();
            summing.arrive_and_drop();
            break;
        }
        plain->arrive_and_wait();
    }
    out[t] = seen;
}
