// launch: 1 1 0
#include "traced.cuh"
__device__ T f(int x) {
    T t(x);
    t.v++;
    return t;
}
__device__ T g(int x) {
    T a(1), b(2);
    if (x) return a;
    return b;
}
__device__ T h(T t) { return t; }
__device__ T n(int x) { return x ? f(1) : T(2); }
__global__ void k(const int *in, long long *out) {
    {
        T a = f(in[1]);
        *out++ = a.v;
        T b = g(in[1]);
        *out++ = b.v;
        T c = h(T(4));
        *out++ = c.v;
        T d = n(in[0]);
        *out++ = d.v;
    }
    *out++ = trace;
}
