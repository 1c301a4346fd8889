// launch: 1,1,1 32,1,1 0 sm_80
// Each count is of elements that differ from a plain product.
#include <cuda_bf16.h>
#include <mma.h>
using namespace nvcuda::wmma;

template <int M, int N, int K, class Kind, class T, class Sum> __device__ int wrong_elements(const int *in) {
    __shared__ __align__(32) T a[M * K], b[K * N];
    __shared__ __align__(32) Sum c[M * N];
    for (int i = threadIdx.x; i < M * K; i += 32) a[i] = (T)(float)(in[i] % 7 - 2);
    for (int i = threadIdx.x; i < K * N; i += 32) b[i] = (T)(float)(in[i] % 5 - 1);
    for (int i = threadIdx.x; i < M * N; i += 32) c[i] = (Sum)(float)(i % 3);
    __syncthreads();
    fragment<matrix_a, M, N, K, Kind, row_major> left;
    fragment<matrix_b, M, N, K, Kind, col_major> right;
    fragment<accumulator, M, N, K, Sum> sum;
    load_matrix_sync(left, a, K), load_matrix_sync(right, b, K), load_matrix_sync(sum, c, N, mem_row_major);
    mma_sync(sum, left, right, sum);
    __syncthreads();
    store_matrix_sync(c, sum, M, mem_col_major);
    __syncthreads();
    int wrong = 0;
    for (int i = 0; i < M * N; i++) {
        float expected = i % 3;
        for (int k = 0; k < K; k++) expected += (float)a[i / N * K + k] * (float)b[i % N * K + k];
        wrong += expected != (float)c[i % N * M + i / N];
    }
    return wrong;
}

__global__ void k(const int *in, long long *out) {
    int wrong[] = {wrong_elements<32, 8, 16, half, half, half>(in), wrong_elements<8, 32, 16, __nv_bfloat16, __nv_bfloat16, float>(in),
                   wrong_elements<32, 8, 16, signed char, signed char, int>(in), wrong_elements<16, 16, 8, precision::tf32, float, float>(in),
                   wrong_elements<8, 8, 4, double, double, double>(in)};
    if (threadIdx.x < 5) out[threadIdx.x] = wrong[threadIdx.x];
}
