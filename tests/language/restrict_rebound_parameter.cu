// launch: 1 1 0
__global__ void k(const int *in, long long *out) {
    int *work = (int *)out;
    if (in[1]) in = work;
    work[0] = in[0] + 5;
    work[2] = in[0];
    work[1] = work[3] = 0;
}
