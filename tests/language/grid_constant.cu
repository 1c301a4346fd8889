// launch: 1 2 0
// Every thread sees a grid constant at one address, which is not its own memory.
__device__ __noinline__ int third(const int *const *in) { return (*in)[3]; }

__global__ void k(const int *const __grid_constant__ in, long long *const __grid_constant__ out) {
    __shared__ const int *const *published;
    if (threadIdx.x == 1) published = &in;
    __syncthreads();
    if (threadIdx.x) return;
    out[0] = third(published);
    out[1] = published == &in;
    out[2] = __isGridConstant(&in) != 0;
    out[3] = __isGridConstant(in) != 0;
    out[4] = __isLocal(&in) != 0;
}
