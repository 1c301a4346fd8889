// launch: 1,1,1 96,1,1 0
// One warp produces and two consume. The second pipeline is split by a count.
#include <cooperative_groups.h>
#include <cuda/pipeline>
#pragma nv_diag_suppress static_var_with_dynamic_init
namespace cg = cooperative_groups;

__device__ long long stream(cuda::pipeline<cuda::thread_scope_block> &pipe, int (*stages)[64], const int *in) {
    int t = threadIdx.x;
    long long sum = 0;
    for (int turn = 0; turn < 7; turn++) {
        if (t < 32) {
            pipe.producer_acquire();
            cuda::memcpy_async(&stages[turn % 2][t], in + 32 * turn + t, sizeof(int), pipe);
            stages[turn % 2][32 + t] = turn;
            pipe.producer_commit();
        } else {
            pipe.consumer_wait();
            sum = 3 * sum + stages[turn % 2][t - 32];
            pipe.consumer_release();
        }
    }
    return sum;
}

__global__ void k(const int *in, long long *out) {
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> states[2];
    __shared__ int stages[2][2][64];
    cg::thread_block block = cg::this_thread_block();
    int t = threadIdx.x;
    auto by_role = cuda::make_pipeline(block, &states[0], t < 32 ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
    auto by_count = cuda::make_pipeline(block, &states[1], 32);
    long long sum = stream(by_role, stages[0], in);
    sum += 10 * stream(by_count, stages[1], in + 500);
    int last = __syncthreads_count(by_role.quit());
    if (t >= 32) out[t - 32] = sum + last;
}
