// launch: 8 8 0
// Without the row that is added, the first thread's index would be -1.
__global__ void k(const int *in, long long *out) {
    unsigned corner = (threadIdx.y + 1) * 34 + threadIdx.x - 1;
    out[blockIdx.x * 8 + threadIdx.x] = in[corner] * 1000 + in[corner + 16];
}
