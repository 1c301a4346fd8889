template <unsigned Pending, class Group> static __device__ __forceinline__ void kjit_wait_prior(Group group) {
#if __CUDA_ARCH__ >= 800
    // The hardware counts few stages, and waiting for more of them than was asked is always right.
    asm volatile("cp.async.wait_group %0;" ::"n"(Pending < 8 ? Pending : 8) : "memory");
#endif
    group.sync();
}
