// launch: 1 1 0
__device__ int line(int l = __builtin_LINE()) { return l; }

__global__ void k(const int *in, long long *out) { *out++ = (line()); }
