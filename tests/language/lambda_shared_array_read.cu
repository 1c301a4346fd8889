// launch: 1 1 0
__global__ void k(const int *in, long long *out) {
    __shared__ int s[2];
    s[1] = 1;
    auto r = [=] { return s[1]; };
    s[1] = in[5];
    *out++ = (r());
}
