// launch: 1,1,1 64,1,1 0
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>

__global__ void k(const int *in, long long *out) {
    __shared__ __mbarrier_t gate;
    __shared__ int staged[64];
    int t = threadIdx.x;
    if (t == 0) __mbarrier_init(&gate, 64);
    __syncthreads();
    __pipeline_memcpy_async(&staged[t], in + 2 * t, sizeof(int));
    __pipeline_arrive_on(&gate);
    __mbarrier_token_t token = __mbarrier_arrive(&gate);
    while (!__mbarrier_test_wait(&gate, token)) {}
    out[t] = staged[63 - t];
    __syncthreads();
    if (t == 0) __mbarrier_inval(&gate);
}
