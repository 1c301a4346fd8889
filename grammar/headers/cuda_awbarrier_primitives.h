#pragma once
#include <kjit/async/phases.h>
#define _CUDA_AWBARRIER_PRIMITIVES_H_
typedef unsigned long __mbarrier_t, __mbarrier_token_t;

#define __SHARED_BARRIER __kjit_phases::__shared_barrier
constexpr unsigned __mbarrier_maximum_count() { return (1 << 14) - 1; }
inline void __mbarrier_init(__mbarrier_t *__barrier, unsigned __count) { __SHARED_BARRIER::__init(__barrier, __count); }
inline void __mbarrier_inval(__mbarrier_t *__barrier) { __SHARED_BARRIER::__invalidate(__barrier); }
inline __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *__barrier) { return __SHARED_BARRIER::__arrive(__barrier, 1); }
inline __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *__barrier) { return __SHARED_BARRIER::__drop(__barrier); }
inline bool __mbarrier_try_wait(__mbarrier_t *__barrier, __mbarrier_token_t __token, unsigned) {
    return __SHARED_BARRIER::__test(__barrier, __token);
}
inline bool __mbarrier_try_wait_parity(__mbarrier_t *__barrier, bool __parity, unsigned) {
    return __SHARED_BARRIER::__test_parity(__barrier, __parity);
}
#if KJIT_HAS(barrier_hardware)
inline bool __mbarrier_test_wait(__mbarrier_t *__barrier, __mbarrier_token_t __token) { return __kjit_barrier_test(__barrier, __token); }
inline bool __mbarrier_test_wait_parity(__mbarrier_t *__barrier, bool __parity) { return __kjit_barrier_test_parity(__barrier, __parity); }
#else
inline bool __mbarrier_test_wait(__mbarrier_t *__barrier, __mbarrier_token_t __token) { return __mbarrier_try_wait(__barrier, __token, 0); }
inline bool __mbarrier_test_wait_parity(__mbarrier_t *__barrier, bool __parity) { return __mbarrier_try_wait_parity(__barrier, __parity, 0); }
#endif
inline void __pipeline_arrive_on(__mbarrier_t *__barrier) { __SHARED_BARRIER::__await_copies(__barrier); }
__KJIT_UNAVAILABLE("CUDA has deprecated it") unsigned __mbarrier_token_pending_count(__mbarrier_token_t);
#undef __SHARED_BARRIER
