#include <stdint.h>
#ifdef INCLUDES
#include "value.inc"
#endif
__global__ void plain(int *p) { *p = 1; }
__global__ void fast(int *p) { *p = 2; }
