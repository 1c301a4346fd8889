// launch: 1 2
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    int left = 1 - t;
    out[t] = 7u % left; // error: integer division by zero ('left') | thread (1, 0, 0)
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    int big = in[1000] * 2000000;
    out[0] = big * 2; // error: signed overflow: 2000000000 * 2 does not fit in int ('big')
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    long long most = LLONG_MAX - t;
    most++; // error: signed overflow
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    out[0] = (INT_MIN + t) / -in[1]; // error: signed overflow
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    out[0] = -(INT_MIN + t); // error: signed overflow
}
