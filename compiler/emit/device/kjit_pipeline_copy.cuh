// `bytes` is 4, 8 or 16, and both addresses are aligned to it. The last `zeros` of them are cleared instead of copied.
static __device__ __forceinline__ void kjit_pipeline_copy(void *to, const void *from, size_t bytes, size_t zeros) {
#if __CUDA_ARCH__ >= 800
    unsigned shared = (unsigned)__cvta_generic_to_shared(to), copied = (unsigned)(bytes - zeros);
    size_t global = __cvta_generic_to_global(from);
    if (bytes == 16) asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared), "l"(global), "r"(copied) : "memory");
    else if (bytes == 8) asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(shared), "l"(global), "r"(copied) : "memory");
    else asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(shared), "l"(global), "r"(copied) : "memory");
#else
    if (zeros) for (size_t i = 0; i < bytes; i++) ((char *)to)[i] = i < bytes - zeros ? ((const char *)from)[i] : 0;
    else if (bytes == 16) *(uint4 *)to = *(const uint4 *)from;
    else if (bytes == 8) *(uint2 *)to = *(const uint2 *)from;
    else *(unsigned *)to = *(const unsigned *)from;
#endif
}
