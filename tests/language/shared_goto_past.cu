// launch: 1 1 0
struct V {
    int a;
    __device__ V() {}
};
__global__ void k(const int *in, long long *out) {
    if (in[0]) goto l;
    __shared__ V v;
    v.a = 3;
    *out++ = (v.a);
l:
    *out++ = (1);
}
