__global__ int k() { return 1; } // error: a kernel must return void

// ----
__global__ void k(int &x) {} // error: cannot be a reference

// ----
// flags: --kernel k
__global__ void k(int *p) {}
__global__ void k(float *p) {} // error: two kernels are named
// ----
struct Big { char bytes[32765]; }; __global__ void k(Big big) {} // error: 32764 bytes

// ----
__device__ int elsewhere(int);
__global__ void k(int *p) {
    *p = elsewhere(1); // error: 'elsewhere' has no body
}
// ----
int counter;
__global__ void k(int *p) {
    *p = counter; // error: 'counter' is a host variable
}
// ----
extern __device__ int table[4];
__global__ void k(int *p) {
    *p = table[1]; // error: declared but never defined
}
// ----
__global__ void k(int *p) {
    __shared__ int s = 1; // error: cannot have an initialiser
}
// ----
__global__ void k(int *p) {
    extern __shared__ int s[4]; // error: must be an array with no size
}
// ----
__global__ void k(int *p) {
    static int first = *p; *p = first; // error: must be made of constants
}
// ----
__global__ void k(int *p) {
    void *any = p; float *f = any; // error: CUDA needs a cast
}
// ----
__global__ void k(short *p) {
    atomicAdd(p, 1); // error: a type that CUDA offers it for
}
// ----
__global__ void k(int *p) {
    *p = undefined_name; // error: undeclared identifier 'undefined_name'
}
// ----
__global__ void k(int *p) {
    *p = __syncthread(); // error: did you mean '__syncthreads'
}
// ----
__global__ void k(__grid_constant__ int n) {} // error: __grid_constant__ belongs on a kernel's parameter that is const
// ----
__device__ int f(const __grid_constant__ int n) { return n; } // error: __grid_constant__ belongs on a kernel's parameter
__global__ void k(int *p) { *p = f(1); }
// ----
__global__ void k(int *p) {
    const __grid_constant__ int n = *p; // error: __grid_constant__ belongs on a kernel's parameter
}
