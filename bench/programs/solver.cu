// Conjugate gradients for Poisson's equation on a grid, with zero all round it. Every sum has a fixed order.
#include "solver.h"

static __device__ double block_sum(double value) {
    __shared__ double sums[SOLVER_BLOCK];
    sums[threadIdx.x] = value;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
        __syncthreads();
    }
    return sums[0];
}

static __device__ void partial_dot(const double *a, const double *b, double *partials, int n) {
    double sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += a[i] * b[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0) partials[blockIdx.x] = sum;
}

static __device__ double total_of(const double *partials, int count) {
    double sum = 0;
    for (int i = threadIdx.x; i < count; i += blockDim.x) sum += partials[i];
    return block_sum(sum);
}

extern "C" __global__ void apply_laplacian(Solver s) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= s.width || row >= s.height) return;
    int i = row * s.width + column;
    double sum = 4 * s.p[i];
    if (column > 0) sum -= s.p[i - 1];
    if (column < s.width - 1) sum -= s.p[i + 1];
    if (row > 0) sum -= s.p[i - s.width];
    if (row < s.height - 1) sum -= s.p[i + s.width];
    s.ap[i] = sum;
}

extern "C" __global__ void dot_p_ap(Solver s) { partial_dot(s.p, s.ap, s.partials, s.n); }

// One block.
extern "C" __global__ void find_alpha(Solver s) {
    double p_ap = total_of(s.partials, s.partial_count);
    if (threadIdx.x == 0) *s.alpha = *s.rr / p_ap;
}

extern "C" __global__ void update_solution(Solver s) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= s.n) return;
    double alpha = *s.alpha;
    s.x[i] += alpha * s.p[i];
    s.r[i] -= alpha * s.ap[i];
}

extern "C" __global__ void dot_r_r(Solver s) { partial_dot(s.r, s.r, s.partials, s.n); }

// One block.
extern "C" __global__ void find_beta(Solver s) {
    double rr = total_of(s.partials, s.partial_count);
    if (threadIdx.x == 0) {
        *s.beta = rr / *s.rr;
        *s.rr = rr;
    }
}

extern "C" __global__ void update_direction(Solver s) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < s.n) s.p[i] = s.r[i] + *s.beta * s.p[i];
}
