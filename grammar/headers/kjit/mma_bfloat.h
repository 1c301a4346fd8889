#include <cuda_bf16.h>
#define __KJIT_MMA_BFLOAT
