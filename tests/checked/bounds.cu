// launch: 2 64
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    if (t == 63) out[t + blockIdx.x] = 1; // error: out-of-bounds write of 8 bytes | at byte 512 of the parameter 'out' | block (1, 0, 0), thread (63, 0, 0)
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    out[0] = in[t - 1]; // error: out-of-bounds read of 4 bytes | at byte -4 of the parameter 'in'
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    const int *row = in + 1000;
    row += 20;
    out[0] = row[4]; // error: at byte 4096 of the parameter 'in'
}
// ----
// launch: 1 33
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    __shared__ int tile[32], other[32];
    if (t < 32) other[t] = 0;
    tile[t] = t; // error: at byte 128 of the shared variable 'tile' | thread (32, 0, 0)
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    int few[2][2] = {};
    out[0] = few[in[2]][t]; // error: of the local variable 'few'
}
// ----
// launch: 1 1
__device__ int pick(const int *from, int i) {
    return from[i]; // error: at byte 4100 of the parameter 'in'
}
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    out[0] = pick(in + 1020, 5);
}
// ----
// launch: 1 1
__device__ int counts[4];
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    atomicAdd(&counts[in[4]], 1); // error: of the global variable 'counts'
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    out[in[100] << 20] += 1; // error: out-of-bounds | 'out'
}
// ----
// launch: 1 32
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x, sum = 0, r = in[2];
    for (int j = -r; j <= r; j++)
        for (int i = -r; i <= r; i++) sum += in[(j + 2) * 247 + t + 3 + i]; // error: at byte 4096 of the parameter 'in' | thread (31, 0, 0)
    out[t] = sum;
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    int stride = -in[3];
    for (int i = 20; i >= 0; i -= 4) {
        long long *row = out + 59;
        row[i * stride] = 0; // error: at byte -8 of the parameter 'out'
    }
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    __shared__ int tile[4][8];
    for (unsigned j = 0; j <= in[4] * 1u; j++) out[j] = 0;
    for (unsigned j = 0; j < 4; j++)
        for (int i = 0; i < 6 + j; i++) tile[j][i] = i; // error: at byte 128 of the shared variable 'tile'
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    __nv_atomic_add(out + 64, 1, __NV_ATOMIC_RELAXED); // error: out-of-bounds
}
// ----
// launch: 1 1
#include <utility>
__global__ void k(const int *in, long long *out) {
    std::swap(out[0], out[1]);
    std::swap(out[0], out[in[64]]); // error: out-of-bounds
}
