// launch: 1 64 0
#include <cuda/pipeline>

__global__ void k(const int *in, long long *out) {
    __shared__ alignas(16) int stages[2][256];
    cuda::pipeline<cuda::thread_scope_thread> pipe = cuda::make_pipeline();
    int own = 4 * threadIdx.x;
    long long sum = 0;
    for (int step = 0; step <= 3; step++) {
        pipe.producer_acquire();
        if (step % 2) cuda::memcpy_async(&stages[1][own], &in[256 * step + own], 4 * sizeof(int), pipe);
        else cuda::memcpy_async(&stages[0][own], &in[256 * step + own], cuda::aligned_size_t<16>(16), pipe);
        pipe.producer_commit();
        if (!step) continue;
        pipe.consumer_wait();
        sum = sum * 1000 + stages[(step - 1) % 2][own + step];
        pipe.consumer_release();
    }
    cuda::pipeline_consumer_wait_prior<0>(pipe);
    out[threadIdx.x] = sum * 1000 + stages[1][own];
}
