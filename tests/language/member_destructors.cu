// launch: 1 1 0
#include "traced.cuh"
struct A {
    T t{1};
    __device__ ~A() { note(40); }
};
struct B {
    T u[2] = {2, 3};
};
struct C : A, B {
    T w{4};
    struct {
        int z;
    };
    __device__ ~C() {
        T l(5);
        if (w.v) return;
        note(41);
    }
};
__global__ void k(const int *in, long long *out) {
    {
        C c;
    }
    *out++ = trace;
}
