// launch: 1,1,1 64,1,1 0 sm_90
#include <cuda/barrier>
#include <cuda/std/utility>
#pragma nv_diag_suppress static_var_with_dynamic_init
namespace bulk = cuda::device::experimental;

__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ alignas(16) int first[64], second[64], third[64];
    __shared__ alignas(16) long long results[64];
    int t = threadIdx.x;
    if (t == 0) init(&gate, 65), bulk::fence_proxy_async_shared_cta();
    __syncthreads();
    if (t == 1) {
        cuda::device::barrier_expect_tx(gate, sizeof third);
        cuda::device::memcpy_async_tx(third, in + 800, cuda::aligned_size_t<16>(sizeof third), gate);
    }
    if (t == 0) {
        bulk::cp_async_bulk_global_to_shared(first, in + 4, sizeof first, gate);
        cuda::device::memcpy_async_tx(second, in + 400, cuda::aligned_size_t<16>(sizeof second), gate);
    }
    gate.wait(t ? gate.arrive() : cuda::device::barrier_arrive_tx(gate, 2, sizeof first + sizeof second));
    results[t] = first[t] * second[63 - t] + third[t ^ 1];
    bulk::fence_proxy_async_shared_cta();
    __syncthreads();
    if (t) return;
    bulk::cp_async_bulk_shared_to_global(out, results, sizeof results);
    bulk::cp_async_bulk_commit_group();
    bulk::cp_async_bulk_wait_group_read<0>();
    (&gate)->~barrier();
}
