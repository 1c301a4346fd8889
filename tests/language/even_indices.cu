// launch: 8 8 0
// The terms other than the constant are even, and add up to less than zero in some threads.
__global__ void k(const int *in, long long *out) {
    unsigned b = blockIdx.x, t = threadIdx.x, i = 899 - b * 6 + t * 4;
    out[b * 8 + t] = in[i] * 1000 + in[i - 1];
}
