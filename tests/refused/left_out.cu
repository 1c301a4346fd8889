__global__ void k(int *p) {
    p = new int; // error: 'new' is not supported
}
// ----
__global__ void k(int *p) {
    throw 1; // error: exceptions
}
// ----
__global__ void k(int *p) {
    try { *p = 1; } catch (...) {} // error: exceptions
}
// ----
__device__ int one(int) { return 1; }
__global__ void k(int *p) {
    int (*f)(int) = one; *p = f(1); // error: function pointers are not supported
}
// ----
__global__ void k(int *p) {
    *p = std::vector<int>().size(); // error: only the small parts of the C++ standard library
}
// ----
__global__ void child() {}
__global__ void k(int *p) {
    child<<<1, 1>>>(); // error: kernels cannot launch kernels
}
// ----
__global__ void child() {}
__global__ void k(int *p) {
    child(); // error: 'child' is a kernel
}
// ----
__global__ void k(int *p) {
    int a[*p]; a[0] = 1; // error: variable length arrays
}
// ----
__global__ void k(int *p) {
    *p = ({ while (*p) {} 1; }); // error: statement expressions
}
// ----
__global__ void k(int *p) {
    *p = *p ?: 2; // error: no middle operand
}
// ----
__global__ void k(int *p) {
    switch (*p) { case 1 ... 3: *p = 0; } // error: a range in a 'case'
}
// ----
__global__ void k(int *p) {
    *p = L"wide"[*p]; // error: wide strings
}
// ----
struct A { virtual int f() { return 1; } }; // error: virtual functions are not supported
__global__ void k(A *p) { p->f(); }
// ----
struct A { int n, tail[]; }; // error: flexible and zero-length
__global__ void k(A *p) { p->n = 1; }
// ----
__device__ int f(int, ...) { return 1; } // error: variable number of arguments
__global__ void k(int *p) { *p = f(1, 2); }
// ----
__global__ void k(int **p) {
    *p = (int *)malloc(4); // error: 'malloc' is refused: allocating memory in a kernel is not supported
}
// ----
__global__ void k(int **p) {
    cudaMalloc(p, 4); // error: 'cudaMalloc' is refused: kernels cannot call the CUDA runtime
}
// ----
__global__ void k(int *p) {
    *p = std::rand(); // error: 'rand' is refused: it runs only on the host
}
// ----
__global__ void k(int *p) {
    fprintf(stderr, "%d", *p); // error: is refused: kernels have no files; use printf
}
// ----
__global__ void k(int *p, cudaDeviceProp device) { // error: cudaDeviceProp is refused
    *p = device.major;
}
// ----
#include <cuda/std/cmath>
#include <cuda_fp16.h>
__global__ void k(half *p) {
    *p = cuda::std::sqrt(*p); // error: it is not supported on half or bfloat16
}
// ----
__global__ void k(double *p) {
    *p = std::numeric_limits<long double>::max(); // error: long double has other limits
}
// ----
#include <cuda/atomic>
__global__ void k(int4 *p) {
    cuda::atomic_ref<int4>(*p).store(p[1]); // error: an atomic may have at most 8 bytes
}
