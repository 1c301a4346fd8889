// launch: 1 1 0
__global__ void k(const int *in, long long *out) {
    __shared__ int s;
    s = in[4];
    struct L {
        __device__ int f() { return s; }
    };
    *out++ = (L().f());
}
