// launch: 1 1 0
struct V {
    int v;
    __device__ V &operator+=(int x) {
        v = v * 10 + x;
        return *this;
    }
    __device__ void operator=(int x) { v = x; }
};
__device__ void operator-=(int a, V b) {}
__device__ int seen;
__device__ void operator*=(V a, int b) { seen = a.v * 10 + b; }
__global__ void k(const int *in, long long *out) {
    V a[3] = {{1}, {2}, {3}};
    int i = in[0];
    a[i] += ++i;
    a[i++] = i;
    *out++ = a[0].v;
    *out++ = a[1].v;
    *out++ = a[2].v;
    V v{1};
    v *= v.v++;
    *out++ = seen;
}
