// launch: 1 1 0
__constant__ int table[4] = {10, 20, 30, 40};
__device__ const int *cursor = &table[2];
__global__ void k(const int *in, long long *out) { out[0] = cursor - table; }
