// launch: 1 2 0
// NVRTC makes one read-only load of the two in each choice, and only then works out that `work` is always chosen.
__device__ int work[4];

__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x, before, after;
    const char *text = "abc";
    bool is_own = (text + 3 - text) & 6;
    work[t] = 1;
    if (is_own) before = work[t];
    else before = in[t];
    work[t + in[0]] = 2;
    if (is_own) after = work[t];
    else after = in[t];
    out[t] = 10 * before + after;
}
