// NVRTC merges the last stores of two arms of a branch, even where that breaks up a wide one. It cannot merge this.
static __device__ __forceinline__ void kjit_keep_apart() { asm volatile(""); }
