// Waits for no thread, but ptxas sends no branch past it. See compiler/analysis/ptx_reconvergence.h.
static __device__ __forceinline__ void kjit_fence_branch() { __syncwarp(__activemask()); }
