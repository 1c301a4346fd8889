// launch: 1,1,1 4,1,1 0
// ptxas would fuse each extreme with the test that follows it, and get the test wrong.
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    unsigned other = in[2 * t];
    bool high, low;
    out[t] = __vibmax_u16x2(3, other, &high, &low);
    out[4 + t] = low;
    out[8 + t] = (unsigned short)__vmaxu2(3, other + 1) == 3;
    out[12 + t] = (unsigned short)__vmins2(4, other + 2) == 4;
    out[16 + t] = (unsigned short)__vimax_s16x2_relu(5, other + 3) == 5;
}
