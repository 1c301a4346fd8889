// launch: 1 1 0
__global__ void k(const int *in, long long *out) {
    __shared__ int s[2];
    s[1] = 1;
    [=]() mutable { s[1] = in[5]; }();
    *out++ = (s[1]);
}
