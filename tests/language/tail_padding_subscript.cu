// launch: 1 1 0
struct B {
    int a;
    char c;
    __device__ B(int a, char c) : a(a), c(c) {}
};
struct E : B {
    char d;
    __device__ E() : B(1, 2), d(3) {}
};
__global__ void k(const int *in, long long *out) {
    E e;
    B *p = &e;
    p[0] = B(in[7], 8);
    *out++ = (e.d);
}
