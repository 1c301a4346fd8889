// A barrier in one 64-bit word, as the hardware keeps it or as atomics do.
#pragma once
namespace __kjit_phases {
typedef unsigned long __word;
enum { __relaxed, __acquire = 2, __release, __acq_rel };

// The word has the phase in its top bit, the count that each phase starts with in the rest of its high half, and the
// arrivals that are still due in its low half. A token is the word as the arrival found it.
template <int __Scope> struct __atomics {
    static void __init(__word *__barrier, unsigned __count) { *__barrier = (__word)__count << 32 | __count; }
    static __word __add(__word *__barrier, __word __change, int __order) {
        if (!__isLocal(__barrier)) return __kjit_atomic_update<0>(__barrier, __change, __order, __Scope);
        return (*(volatile __word *)__barrier += __change) - __change;
    }
    // The last to arrive calls `__complete`, and then starts the next phase.
    template <class __F> static __word __arrive(__word *__barrier, unsigned __count, bool __drops, __F &__complete) {
        __word __change = -((__word)__drops << 32 | __count), __token = __add(__barrier, __change, __acq_rel);
        if ((unsigned)__token != __count) return __token;
        __complete();
        __add(__barrier, 1ul << 63 | ((__token + __change) >> 32 & 0x7fffffff), __release);
        return __token;
    }
    static bool __test_parity(__word *__barrier, bool __parity) {
        __word __now = __isLocal(__barrier) ? *(volatile __word *)__barrier
                                            : __kjit_atomic_load((unsigned long long *)__barrier, __acquire, __Scope);
        if (__now >> 63 != __parity) return true;
        return __kjit_barrier_pause(), false;
    }
    static bool __test(__word *__barrier, __word __token) { return __test_parity(__barrier, __token >> 63); }
};

struct __nothing {
    void operator()() const {}
};

// A block's barrier in its shared memory.
#if KJIT_HAS(barrier_hardware)
struct __shared_barrier {
    static void __init(__word *__barrier, unsigned __count) { __kjit_barrier_init(__barrier, __count); }
    static void __invalidate(__word *__barrier) { __kjit_barrier_invalidate(__barrier); }
    static __word __drop(__word *__barrier) { return __kjit_barrier_drop(__barrier); }
    static void __await_copies(__word *__barrier) { __kjit_barrier_await_copies(__barrier); }
#if KJIT_HAS(bulk_copies)
    static __word __arrive(__word *__barrier, unsigned __count) { return __kjit_barrier_arrive_many<0>(__barrier, __count); }
    static bool __test(__word *__barrier, __word __token) { return __kjit_barrier_try_wait<0>(__barrier, __token); }
    static bool __test_parity(__word *__barrier, bool __parity) { return __kjit_barrier_try_wait_parity<0>(__barrier, __parity); }
#else
    static __word __arrive(__word *__barrier, unsigned __count) {
        for (; __count > 1; __count--) __kjit_barrier_arrive(__barrier);
        return __kjit_barrier_arrive(__barrier);
    }
    static bool __test(__word *__barrier, __word __token) { return __kjit_barrier_test(__barrier, __token); }
    static bool __test_parity(__word *__barrier, bool __parity) { return __kjit_barrier_test_parity(__barrier, __parity); }
#endif
};
#else
// Copies are plain ones here, so they are done before the arrival.
struct __shared_barrier : __atomics<1> {
    static void __invalidate(__word *) {}
    static void __await_copies(__word *) { __pipeline_commit(), __pipeline_wait_prior(0); }
    static __word __arrive(__word *__barrier, unsigned __count, bool __drops = false) {
        __nothing __complete;
        return __atomics::__arrive(__barrier, __count, __drops, __complete);
    }
    static __word __drop(__word *__barrier) { return __arrive(__barrier, 1, true); }
};
#endif
}
