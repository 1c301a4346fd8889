// launch: 1 1 0
__device__ int one(int x) { return x + 1; }
__device__ int two(int x) { return x * 2; }
__global__ void k(const int *in, long long *out) {
    constexpr auto p = true ? one : two;
    out[0] = p(in[7]);
}
