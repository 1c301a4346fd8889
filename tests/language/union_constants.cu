// launch: 1 1 0
union U {
    char c;
    long long l;
    float f;
    int a[2];
    __device__ constexpr U(long long l) : l(l) {}
    __device__ constexpr U(float f) : f(f) {}
    __device__ constexpr U(int x, int y) : a{x, y} {}
};
__device__ U g(1LL << 40);
__constant__ U t[3] = {U(2.f), U(5LL), U(1, 2)};
struct W {
    int x;
    U u;
};
__global__ void k(const int *in, long long *out) {
    *out++ = (g.l);
    *out++ = (t[0].f);
    *out++ = (t[1].l);
    *out++ = (t[2].a[1]);
    constexpr U l(3.f);
    *out++ = (l.f);
    constexpr W w{1, U(7, 8)};
    *out++ = (w.u.a[in[1]]);
}
