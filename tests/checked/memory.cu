// launch: 1 1
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    out[0] = *(const long long *)(in + 1); // error: misaligned read of 8 bytes | 'in'
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    __shared__ int4 quads[2];
    *(int4 *)((int *)quads + 1) = int4{}; // error: misaligned write of 16 bytes | 'quads'
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    char bytes[8] = {};
    out[0] = *(int *)(bytes + 1); // error: misaligned read | local variable 'bytes'
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    int *none = 0;
    *none = 1; // error: the null address | 'none'
}
// ----
// launch: 1 1
__constant__ int limit = 3;
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    *(int *)&limit = 1; // error: read-only | 'limit'
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    extern __shared__ float rest[];
    rest[0] = 1; // error: shared variable 'rest', which has 0 bytes
}
// ----
// launch: 1 4
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    __shared__ int s[8];
    s[t] = t;
    __syncthreads();
    out[t] = s[t + 1]; // error: uninitialised | at byte 16 of the shared variable 's' | thread (3, 0, 0)
}
// ----
// launch: 1 1
__device__ int deeper(int n) {
    return 1 + deeper(n + 1); // error: stack overflow
}
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    out[0] = deeper(1);
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    printf("%s", (const char *)out); // error: out-of-bounds read
}
// ----
// launch: 1 32
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    __shared__ int s[32];
    auto block = cg::this_thread_block();
    cg::memcpy_async(block, s, in, 128);
    block.sync();
    out[t] = s[t]; // error: 's' is used before the wait | k.cu:9
}
// ----
// launch: 1 32
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    __shared__ int s[2][32];
    auto block = cg::this_thread_block();
    cg::memcpy_async(block, s[0], in, 128), cg::memcpy_async(block, s[1], in, 128);
    cg::wait_prior<1>(block);
    out[t] = s[0][t];
    out[t] += s[1][t]; // error: before the wait
}
// ----
// launch: 1 32
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    __shared__ __align__(16) int s[32];
    cg::memcpy_async(cg::this_thread_block(), s, in + 1, cuda::aligned_size_t<16>(64)); // error: aligned_size_t<16> is a false promise | source ('in')
}
// ----
// launch: 1 1
__global__ void k(const int *in, long long *out) {
    float4 zero = {}, v = in[1] ? *(const float4 *)(in + in[1]) : zero; // error: misaligned read of 16 bytes
    out[0] = v.x + v.w;
}
