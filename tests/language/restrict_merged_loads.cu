// launch: 1 2 0
// No pointers meet here, but NVRTC makes one read-only load of the two in each choice.
__global__ void k(const int *in, long long *out) {
    int *work = (int *)out, t = threadIdx.x, at = 2 * t + in[0];
    int before = t ? work[at] : in[at];
    work[2 * t] = 7;
    int after = t ? work[at] : in[at];
    work[2 * t + 1] = 0;
    work[4 + 2 * t] = 10 * after + before + 1;
    work[5 + 2 * t] = 0;
}
