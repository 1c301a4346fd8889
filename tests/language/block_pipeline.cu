// launch: 1,1,1 64,1,1 0
#include <cooperative_groups.h>
#include <cuda/pipeline>
#pragma nv_diag_suppress static_var_with_dynamic_init
namespace cg = cooperative_groups;

__global__ void k(const int *in, long long *out) {
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 3> state;
    __shared__ alignas(16) int wide[3][64], narrow[3][64];
    cg::thread_block block = cg::this_thread_block();
    auto pipe = cuda::make_pipeline(block, &state);
    long long sum = 0;
    for (int fetched = 0, used = 0; used < 8; used++) {
        for (; fetched < 8 && fetched < used + 3; fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(block, wide[fetched % 3], in + 64 * fetched, cuda::aligned_size_t<16>(256), pipe);
            cuda::memcpy_async(block, narrow[fetched % 3], in + 100 * fetched + 1, 256, pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        sum = 2 * sum + wide[used % 3][63 - threadIdx.x] * narrow[used % 3][threadIdx.x ^ 33];
        pipe.consumer_release();
    }
    out[threadIdx.x] = sum;
}
