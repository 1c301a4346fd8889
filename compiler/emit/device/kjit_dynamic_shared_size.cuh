static __device__ __forceinline__ unsigned kjit_dynamic_shared_size() {
    unsigned size;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(size));
    return size;
}
