// launch: 1 1 0
struct S {
    int x;
    int t[3] = {x, t[0] + 1, t[1] + 1};
};
__global__ void k(const int *in, long long *out) {
    S s{in[3]};
    *out++ = (s.t[2]);
}
