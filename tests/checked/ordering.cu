// launch: 2 1
__global__ void k(const int *in, long long *out) {
    atomicAdd_block((int *)out, 1); // error: data race | block scope is not atomic for another block
}
// ----
// launch: 2 64
__global__ void k(const int *in, long long *out) {
    if (blockIdx.x == 0 && threadIdx.x == 0) atomicAdd_block((int *)out, 1);
    atomicAdd((int *)out, 1); // error: block scope is not atomic | k.cu:3
}
// ----
// launch: 2 1
__device__ int data, flag;
__global__ void k(const int *in, long long *out) {
    if (!blockIdx.x) {
        data = 5, atomicExch(&flag, 1), __threadfence();
        return;
    }
    while (!atomicAdd(&flag, 0)) {}
    __threadfence();
    out[0] = data; // error: data race | 'data'
}
// ----
// launch: 3 1
__device__ int data[2], flags[2];
__global__ void k(const int *in, long long *out) {
    if (blockIdx.x < 2) {
        data[blockIdx.x] = 5, __threadfence(), atomicExch(&flags[blockIdx.x], 1);
        return;
    }
    while (!atomicAdd(&flags[1], 0)) {}
    __threadfence();
    out[1] = data[1];
    out[0] = data[0]; // error: data race on byte 0 | 'data'
}
// ----
// launch: 3 1
__device__ int data, flag;
__global__ void k(const int *in, long long *out) {
    if (blockIdx.x == 0) data = 5, __threadfence(), atomicExch(&flag, 1);
    if (blockIdx.x == 1) *(volatile int *)&flag = 2;
    if (blockIdx.x < 2) return;
    while (atomicAdd(&flag, 0) != 2) {}
    __threadfence();
    out[0] = data; // error: data race | 'data'
}
// ----
// launch: 1 64
__global__ void k(const int *in, long long *out) {
    __shared__ int s;
    int t = threadIdx.x;
    if (!t) s = 1;
    __syncthreads();
    out[t] = s;
    __syncwarp();
    if (t == 63) s = 2; // error: this write after the read | thread (31, 0, 0)
}
// ----
// launch: 1 32
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    out[t] = out[32];
    if (t > 0) __syncwarp(~1u);
    if (t == 31) out[32] = 2; // error: this write after the read | thread (0, 0, 0)
}
// ----
// launch: 9 1
__device__ int data, readers;
__global__ void k(const int *in, long long *out) {
    if (blockIdx.x < 8) {
        out[blockIdx.x] = data;
        if (blockIdx.x != 3) __threadfence(), atomicAdd(&readers, 1);
        return;
    }
    while (atomicAdd(&readers, 0) < 7) {}
    __threadfence();
    data = 1; // error: this write after the read | by block (3, 0, 0)
}
// ----
// launch: 2 1
__device__ int taken;
__global__ void k(const int *in, long long *out) {
    while (atomicCAS(&taken, 0, 1)) {}
    *out += 1; // warning: data race | needs a fence after that
    __threadfence();
    atomicExch(&taken, 0);
}
// ----
// launch: 2 1
__device__ int taken;
__global__ void k(const int *in, long long *out) {
    while (atomicCAS(&taken, 0, 1)) {}
    blockIdx.x ? __threadfence() : __threadfence_block();
    *out = blockIdx.x; // warning: possible data race | take their lock in the other order
    __threadfence();
    atomicExch(&taken, 0);
}
// ----
// launch: 1 32
__global__ void k(const int *in, long long *out) {
    __shared__ volatile int s[32];
    s[threadIdx.x] = 1;
    out[threadIdx.x] = s[threadIdx.x ^ 1]; // warning: data race | volatile does not order accesses
}
// ----
// launch: 1 64
#include <cuda_pipeline.h>
__global__ void k(const int *in, long long *out) {
    __shared__ int s;
    if (!threadIdx.x) __pipeline_memcpy_async(&s, in, 4), __pipeline_commit();
    __syncthreads();
    if (!threadIdx.x) __pipeline_wait_prior(0);
    if (threadIdx.x == 32) out[0] = s; // error: data race | 's'
}
// ----
// launch: 2 32
__global__ void k(const int *in, long long *out) {
    atomicAdd((int *)out, 1);
    __syncthreads();
    if (blockIdx.x && !threadIdx.x) out[1] = *(int *)out; // error: data race | by block (0, 0, 0)
}
// ----
// launch: 1 3
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    if (t == 0) out[1] = out[0];
    if (t == 1) out[2] = out[0];
    if (t == 2) out[3] = out[0];
    if (t != 1) __syncwarp(5);
    if (t == 2) out[0] = 1; // error: this write after the read | thread (1, 0, 0)
}
// ----
// launch: 512 256
__device__ int words[512 * 256];
__global__ void k(const int *in, long long *out) {
    __threadfence();
    atomicAdd(&words[blockIdx.x * 256 + threadIdx.x], 1); // warning: too many flags to follow
}
