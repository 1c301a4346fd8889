// The rest of cuBLAS's version does not follow from CUDA's.
#pragma once
#define CUBLAS_VER_MAJOR __CUDACC_VER_MAJOR__
typedef struct cublasContext *cublasHandle_t;
