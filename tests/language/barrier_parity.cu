// launch: 1,1,1 32,1,1 0 sm_90
#include <cuda/ptx>
namespace ptx = cuda::ptx;

// The number of the phase serves as its parity.
__global__ void k(const int *in, long long *out) {
    __shared__ unsigned long gate;
    __shared__ int data[2][32];
    int t = threadIdx.x;
    if (t == 0) ptx::mbarrier_init(&gate, 32);
    __syncthreads();
    for (unsigned phase = 0; phase < 5; phase++) {
        data[phase % 2][t] = t + phase;
        ptx::mbarrier_arrive(&gate);
        while (!ptx::mbarrier_try_wait_parity(&gate, phase)) {}
        out[t] = out[t] * 3 + data[phase % 2][31 - t];
    }
}
