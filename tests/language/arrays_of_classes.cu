// launch: 1 1 0
#include "traced.cuh"
struct S {
    T t[2][2];
    int n[3];
    T u;
};
__global__ void k(const int *in, long long *out) {
    {
        S a{{{1, 2}, {3, 4}}, {5, 6, 7}, 8};
        S b = a;
        S c = static_cast<S &&>(a);
        b = c;
        *out++ = b.t[1][1].v;
        *out++ = b.n[2];
    }
    *out++ = trace;
}
