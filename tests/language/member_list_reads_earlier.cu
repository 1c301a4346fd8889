// launch: 1 1 0
struct P {
    int a, b;
};
struct S {
    P p;
    int t[3];
    __device__ S(int x) : p{x, p.a + 1}, t{x, t[0] + 1, t[1] + 1} {}
};
__global__ void k(const int *in, long long *out) {
    S s(in[3]);
    *out++ = (s.p.b);
    *out++ = (s.t[2]);
}
