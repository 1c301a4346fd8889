// launch: 1 1 0
struct V {
    int x, y[3];
};
__device__ V g[2] = {{1}, {2, {3, 4}}};
__device__ int *py = &g[1].y[1];
__device__ int m[2][3] = {{1}, {2, 3}};
__device__ int *pm = &m[1][1];
__device__ int *pz = m[1];
__global__ void k(const int *in, long long *out) {
    *out++ = (*py);
    *out++ = (*pm);
    *out++ = (*pz);
}
