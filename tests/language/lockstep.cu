// launch: 1,1,1 64,1,1 0
// Lanes that part, meet again, leave early, and exchange values from different branches.
static __device__ int collatz(int n) { return n == 1 ? 0 : 1 + collatz(n % 2 ? 3 * n + 1 : n / 2); }

__global__ void k(const int *in, long long *out) {
    __shared__ int steps[64];
    int t = threadIdx.x, partner;
    steps[t] = collatz(in[t] + 1);
    __syncwarp();
    int neighbour = steps[t ^ 1];
    if (t % 2) partner = __shfl_sync(~0u, 100 + t, 0);
    else partner = __shfl_sync(~0u, 200 + t, 1);
    if (t >= 40) return;
    __syncthreads();
    unsigned half = t % 32 < 16 ? 0xffff : 0xffff0000;
    if (t < 32) out[t] = neighbour * 1000 + partner + 1000000ll * __reduce_add_sync(half, t);
}
