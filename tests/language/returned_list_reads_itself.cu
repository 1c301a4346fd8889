// launch: 1 1 0
struct P {
    int a, b;
};
__global__ void k(const int *in, long long *out) {
    P p = in[1] ? P{in[3], p.a + 1} : P{};
    *out++ = (p.b);
}
