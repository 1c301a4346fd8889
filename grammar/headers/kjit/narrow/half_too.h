// NVIDIA's header for bfloat16 brings this one with it.
#include <cuda_fp16.h>
