// launch: 1 1 0
__global__ void k(const int *in, long long *out) {
    __shared__ int s[4];
    auto w = [=](int i) { s[i] = i; };
    w(in[1]);
    *out++ = (s[1]);
}
