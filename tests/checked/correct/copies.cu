// launch: 1 64
#include <cuda/pipeline>
__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ int own[64], common[64];
    int t = threadIdx.x;
    if (t == 0) init(&gate, 64);
    __syncthreads();
    auto pipe = cuda::make_pipeline();
    cuda::memcpy_async(own + t, in + t, sizeof(int), pipe);
    pipe.producer_commit();
    cuda::memcpy_async(common + t, in + t, sizeof(int), gate);
    pipe.consumer_wait();
    out[t] = own[t];
    gate.arrive_and_wait();
    out[t] += common[63 - t];
}
