// NVIDIA's libraries, as peers for the tuned samples. Each call queues its work on the default stream.
#include <cub/device/device_reduce.cuh>
#include <cublas_v2.h>

static cublasHandle_t blas() {
    static cublasHandle_t handle;
    if (!handle) cublasCreate(&handle);
    return handle;
}

extern "C" int peer_sum(const void *x, void *room, void *total, int n) {
    size_t room_bytes = 1 << 20;
    return cub::DeviceReduce::Sum(room, room_bytes, (const float *)x, (float *)total, n);
}

// cuBLAS is column-major, so the operands change places.
extern "C" int peer_sgemm(const void *a, void *b, void *c, int n) {
    float one = 1, zero = 0;
    return cublasSgemm(blas(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, (const float *)b, n, (const float *)a, n, &zero, (float *)c, n);
}

extern "C" int peer_hgemm(const void *a, void *b, void *c, int n) {
    float one = 1, zero = 0;
    return cublasGemmEx(blas(), CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &one, b, CUDA_R_16F, n, a, CUDA_R_16F, n, &zero, c, CUDA_R_16F, n,
                        CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

// `b` has `columns` rows of `depth` if it is transposed, as a layer's weights do.
extern "C" int peer_product(const void *a, const void *b, void *c, int rows, int columns, int depth, bool is_transposed) {
    float one = 1, zero = 0;
    return cublasSgemm(blas(), is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N, columns, rows, depth, &one, (const float *)b,
                       is_transposed ? depth : columns, (const float *)a, depth, &zero, (float *)c, columns);
}
