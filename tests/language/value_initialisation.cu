// launch: 1 1 0
struct A {
    int x;
    __device__ A() {}
};
struct N {
    int n = 4;
};
struct B {
    int y;
    N n;
    int z[3];
};
struct C : B {
    int q;
};
__global__ void k(const int *in, long long *out) {
    for (int i = 0; i < in[2]; i++) {
        C c = C();
        *out++ = c.y + c.z[2] + c.q + c.n.n;
        c.y = c.q = c.z[2] = 9;
        B a[3] = {};
        *out++ = a[2].y + a[2].n.n;
        a[2].y = 5;
        struct H {
            B b[2];
            __device__ H() : b() {}
        } h;
        *out++ = h.b[1].y;
        h.b[1].y = 8;
    }
}
