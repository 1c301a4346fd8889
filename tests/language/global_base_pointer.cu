// launch: 1 1 0
struct A {
    int a;
};
struct B {
    int b;
};
struct C : A, B {};
__device__ C g{{1}, {2}};
__device__ B *pb = &g;
__global__ void k(const int *in, long long *out) { *out++ = (pb->b); }
