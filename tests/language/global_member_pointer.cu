// launch: 1 1 0
struct V {
    int x, y;
};
__device__ V g{1, 2};
__device__ int *py = &g.y;
__global__ void k(const int *in, long long *out) { *out++ = (*py); }
