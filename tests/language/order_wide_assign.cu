// launch: 1 1 0
__global__ void k(const int *in, long long *out) {
    __int128 w = in[1], q[3] = {};
    q[w++] = w;
    *out++ = (q[1]);
}
