// launch: 1 1 0
#include "traced.cuh"
struct B {
    int v;
    __device__ B(int a, int b = 5) : v(a * 10 + b) {}
    template <class X> __device__ B(X *p, X &&r) : v(*p + r) {}
};
struct A {
    int q = 9;
};
struct E : A, B {
    using B::B;
    int w = v + 1;
};
struct F : E {
    using E::E;
    T t{3};
};
__global__ void k(const int *in, long long *out) {
    {
        F f(in[1]);
        *out++ = f.w;
        *out++ = f.q;
        int x = 3;
        F h(&x, 4);
        *out++ = h.w;
    }
    *out++ = trace;
}
