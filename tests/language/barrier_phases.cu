// launch: 1,1,1 96,1,1 0
#include <cuda/barrier>
#include <cuda/std/utility>
#pragma nv_diag_suppress static_var_with_dynamic_init

__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ int ring[64];
    int t = threadIdx.x;
    if (t == 0) init(&gate, 96 + 2);
    __syncthreads();
    if (t >= 64) return gate.arrive_and_drop();
    int value = in[t];
    for (int round = 0; round < 5; round++) {
        ring[t] = value;
        auto token = gate.arrive(t == 5 ? 3 : 1);
        value += round;
        gate.wait(cuda::std::move(token));
        value += 3 * ring[(t + 1) % 64];
        (void)gate.arrive(t < 2 ? 2 : 1);
        gate.wait_parity(true);
    }
    out[t] = value;
}
