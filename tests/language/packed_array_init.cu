// launch: 1 1 0
struct __attribute__((packed)) P {
    char c;
    int a[3];
    short s;
    __device__ P(int x) : c(1), a{x, 2}, s(4) {}
};
struct __attribute__((packed)) Q {
    char c;
    int a[2];
    int d = c + 1;
};
__global__ void k(const int *in, long long *out) {
    P p[2] = {in[3], in[4]};
    *out++ = (p[in[1]].a[0]);
    Q q[2] = {{1, {2, 3}}, {4, {in[5]}}};
    *out++ = (q[in[1]].a[0] + q[1].d);
}
