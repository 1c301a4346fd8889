// launch: 1 1 0
__global__ void k(const int *in, long long *out) {
    const int *from = in[1] ? (const int *)out : in;
    int before = from[0];
    out[0] = 7;
    out[1] = from[0];
    out[2] = before;
}
