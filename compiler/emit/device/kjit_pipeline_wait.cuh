// The instruction takes a constant. The hardware counts few stages, and waiting for more than was asked is always right.
template <unsigned Most = 8> static __device__ __forceinline__ void kjit_pipeline_wait(size_t pending) {
#if __CUDA_ARCH__ >= 800
    if (pending >= Most) asm volatile("cp.async.wait_group %0;" ::"n"(Most) : "memory");
    else if constexpr (Most > 0) kjit_pipeline_wait<Most - 1>(pending);
#endif
}
