// launch: 1 1 0
struct V {
    int a;
    V() = default;
    __device__ V(const V &o) : a(o.a + 1) {}
    __device__ V(V &&o) : a(o.a + 100) {}
};
__device__ V f(int x) {
    __shared__ V s;
    s.a = x;
    return s;
}
__global__ void k(const int *in, long long *out) { *out++ = (f(in[1]).a); }
