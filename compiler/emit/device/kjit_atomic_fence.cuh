#ifndef __KJIT__
enum { kjit_relaxed, kjit_consume, kjit_acquire, kjit_release, kjit_acq_rel, kjit_seq_cst };
static __device__ __forceinline__ void __kjit_atomic_fence(int order, int scope) {
    if (order == kjit_relaxed) return;
#if __CUDA_ARCH__ >= 700
    if (order == kjit_seq_cst) kjit_scoped("fence.sc", ";", : :);
    else kjit_scoped("fence.acq_rel", ";", : :);
#else
    if (scope <= 1) __threadfence_block();
    else if (scope <= 3) __threadfence();
    else __threadfence_system();
#endif
}
#endif
