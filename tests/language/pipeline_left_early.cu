// launch: 1,1,1 64,1,1 0
#include <cooperative_groups.h>
#include <cuda/pipeline>
#pragma nv_diag_suppress static_var_with_dynamic_init
namespace cg = cooperative_groups;

// Each search ends on another lap, with one stage committed and unconsumed, and in odd rounds with one more begun.
__global__ void k(const int *in, long long *out) {
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> states[6];
    __shared__ alignas(16) int data[6][2][64];
    cg::thread_block block = cg::this_thread_block();
    for (int round = 0; round < 6; round++) {
        auto pipe = cuda::make_pipeline(block, &states[round]);
        auto fetch = [&](int i) {
            pipe.producer_acquire();
            cuda::memcpy_async(block, data[round][i % 2], in + 64 * i, cuda::aligned_size_t<16>(256), pipe);
        };
        fetch(0), pipe.producer_commit();
        for (int i = 0; i <= round; i++) {
            fetch(i + 1), pipe.producer_commit();
            pipe.consumer_wait();
            out[threadIdx.x] += data[round][i % 2][63 - threadIdx.x];
            pipe.consumer_release();
        }
        if (round % 2) fetch(round + 2);
    }
}
