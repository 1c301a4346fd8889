#ifndef __KJIT__
// An `atom` in the caller's `order`. Before sm_70 it has no orders, and stands between fences.
#if __CUDA_ARCH__ >= 700
#define kjit_ordered(...) \
    do { \
        if (order == kjit_seq_cst) __kjit_atomic_fence(order, scope); \
        if (order == kjit_relaxed) kjit_scoped("atom.relaxed", __VA_ARGS__); \
        else if (order == kjit_release) kjit_scoped("atom.release", __VA_ARGS__); \
        else if (order == kjit_acq_rel) kjit_scoped("atom.acq_rel", __VA_ARGS__); \
        else kjit_scoped("atom.acquire", __VA_ARGS__); \
    } while (0)
#else
#define kjit_ordered(...) \
    do { \
        if (order >= kjit_release) __kjit_atomic_fence(order, scope); \
        kjit_scoped("atom", __VA_ARGS__); \
        if (order != kjit_release) __kjit_atomic_fence(order, scope); \
    } while (0)
#endif
#endif
