// cuda::barrier, and the copies that complete on one.
#pragma once
#include <kjit/async/copies.h>
#include <kjit/async/phases.h>
#define __NO_CLOCKS __KJIT_UNAVAILABLE("waits with a time limit are not supported")
namespace cuda {
template <thread_scope __Scope, class __F = __kjit_phases::__nothing> class barrier {
    // The scopes are numbered as in grammar/builtins/atomics.def.
    using __atomics = __kjit_phases::__atomics<__Scope == thread_scope_system ? 4 : __Scope == thread_scope_device ? 3 : 1>;
    using __shared_barrier = __kjit_phases::__shared_barrier;

  public:
    using arrival_token = unsigned long;
    static constexpr bool __may_be_native = __Scope == thread_scope_block && __is_same(__F, __kjit_phases::__nothing);
    mutable unsigned long __word;
    [[no_unique_address]] __F __completion;

    // Atomics would garble the word of another block's barrier, so to use that traps, as with NVIDIA's.
    bool __is_native() const {
        if (!__may_be_native) return false;
        if (__isShared(&__word)) return true;
#if KJIT_HAS(clusters)
        if (__isClusterShared(&__word)) __kjit_barrier_refuse_remote();
#endif
        return false;
    }
    // The phase is to wait for the copies that this thread has begun.
    void __await_copies() {
        if (__is_native()) __shared_barrier::__await_copies(&__word);
        else __pipeline_commit(), __pipeline_wait_prior(0);
    }

    barrier() = default;
    barrier(const barrier &) = delete;
    barrier &operator=(const barrier &) = delete;
    barrier(ptrdiff_t __count, __F __complete = __F()) : __completion(__complete) { __start(__count); }
    ~barrier() {
        if (__is_native()) __shared_barrier::__invalidate(&__word);
    }
    friend void init(barrier *__barrier, ptrdiff_t __count, __F __complete) {
        if constexpr (!__is_empty(__F)) __builtin_memcpy(&__barrier->__completion, &__complete, sizeof __complete);
        __barrier->__start(__count);
    }
    friend void init(barrier *__barrier, ptrdiff_t __count) { init(__barrier, __count, __F()); }
    static constexpr ptrdiff_t max() { return __may_be_native ? (1 << 20) - 1 : 0x7fffffff; }

    arrival_token arrive(ptrdiff_t __count = 1) {
        return __is_native() ? __shared_barrier::__arrive(&__word, __count) : __atomics::__arrive(&__word, __count, false, __completion);
    }
    void arrive_and_drop() {
        if (__is_native()) __shared_barrier::__drop(&__word);
        else __atomics::__arrive(&__word, 1, true, __completion);
    }
    void wait(arrival_token &&__token) const {
        while (!(__is_native() ? __shared_barrier::__test(&__word, __token) : __atomics::__test(&__word, __token))) {}
    }
    void wait_parity(bool __parity) const {
        while (!(__is_native() ? __shared_barrier::__test_parity(&__word, __parity) : __atomics::__test_parity(&__word, __parity))) {}
    }
    void arrive_and_wait() { wait(arrive()); }
    __NO_CLOCKS bool try_wait_for(...);
    __NO_CLOCKS bool try_wait_until(...);
    __NO_CLOCKS bool try_wait_parity_for(...);
    __NO_CLOCKS bool try_wait_parity_until(...);

  private:
    void __start(ptrdiff_t __count) {
        if (__is_native()) __shared_barrier::__init(&__word, __count);
        else __atomics::__init(&__word, __count);
    }
};

template <class __G, class __T, class __U, class __Size, thread_scope __Scope, class __F>
async_contract_fulfillment memcpy_async(const __G &__group, __T *__to, const __U *__from, __Size __bytes, barrier<__Scope, __F> &__barrier) {
    constexpr size_t __alignment = __promised_alignment<__T, __U, __Size>;
    if constexpr (barrier<__Scope, __F>::__may_be_native)
        if (__copy_in_bulk<__alignment, false>(__group, __to, __from, __bytes, &__barrier.__word)) return async_contract_fulfillment::async;
    async_contract_fulfillment __how = __copy_words<__alignment>(__group, __to, __from, __bytes);
    if (__alignment >= 4 && __is_inward(__to, __from)) __barrier.__await_copies();
    return __how;
}
template <class __T, class __U, class __Size, thread_scope __Scope, class __F>
async_contract_fulfillment memcpy_async(__T *__to, const __U *__from, __Size __bytes, barrier<__Scope, __F> &__barrier) {
    return cuda::memcpy_async(__one_thread(), __to, __from, __bytes, __barrier);
}

namespace device {
using __block_barrier = barrier<thread_scope_block>;
inline unsigned long *barrier_native_handle(__block_barrier &__barrier) { return &__barrier.__word; }
inline void barrier_expect_tx(__block_barrier &__barrier, ptrdiff_t __bytes) { __kjit_barrier_expect<0>(&__barrier.__word, __bytes); }
inline unsigned long barrier_arrive_tx(__block_barrier &__barrier, ptrdiff_t __count, ptrdiff_t __bytes) {
    if (__count == 1) return __kjit_barrier_arrive_expecting<0>(&__barrier.__word, __bytes);
    barrier_expect_tx(__barrier, __bytes);
    return __kjit_barrier_arrive_many<0>(&__barrier.__word, __count);
}
template <class __T, size_t __Alignment>
async_contract_fulfillment memcpy_async_tx(__T *__to, const __T *__from, aligned_size_t<__Alignment> __bytes, __block_barrier &__barrier) {
    static_assert(__Alignment >= 16, "memcpy_async_tx needs a cuda::aligned_size_t of at least 16");
    __kjit_bulk_load(__to, __from, __bytes, &__barrier.__word);
    return async_contract_fulfillment::async;
}
}
}
