// cuda::pipeline, and the copies that belong to its stages.
#pragma once
#include <kjit/async/barrier.h>
namespace cuda {
enum class pipeline_role { producer, consumer };

template <thread_scope __Scope> struct __stage { barrier<__Scope> __filled, __emptied; };

template <thread_scope __Scope, unsigned char __Count> struct pipeline_shared_state {
    __stage<__Scope> __stages[__Count];
    unsigned __members;
    pipeline_shared_state() = default;
    pipeline_shared_state(const pipeline_shared_state &) = delete;
    pipeline_shared_state &operator=(const pipeline_shared_state &) = delete;
};

// One that threads share is a ring of stages. A thread counts the stages that it has produced, and those that it has
// consumed, around the ring twice: which lap it is on is the parity of the phase that it waits for.
template <thread_scope __Scope> struct pipeline {
    __stage<__Scope> *__stages;
    unsigned *__members; // null once this thread has quit
    unsigned __count, __head = 0, __tail = 0;
    unsigned __producers;
    unsigned __in_bulk = 0; // a bit for each turn whose bulk copies may still be under way

    __stage<__Scope> &__at(unsigned __turn) const { return __stages[__turn < __count ? __turn : __turn - __count]; }
    unsigned __after(unsigned __turn) const { return __turn + 1 < 2 * __count ? __turn + 1 : 0; }

    pipeline(__stage<__Scope> *__ring, unsigned __length, unsigned *__present, unsigned __producing)
        : __stages(__ring), __members(__present), __count(__length), __producers(__producing) {}
    pipeline(pipeline &&__other)
        : __stages(__other.__stages), __members(__other.__members), __count(__other.__count), __head(__other.__head), __tail(__other.__tail),
          __producers(__other.__producers), __in_bulk(__other.__in_bulk) {
        __other.__members = nullptr;
    }
    ~pipeline() {
        if (__members) quit();
    }
    // A program may leave stages unconsumed, but a bulk copy must not outlive its barrier or its block.
    void __await_bulk_copies() {
        if (__in_bulk && __in_bulk >> __head & 1) producer_commit();
        for (; __in_bulk; __in_bulk &= __in_bulk - 1) {
            unsigned __turn = __ffs(__in_bulk) - 1;
            __at(__turn).__filled.wait_parity(__turn >= __count);
        }
    }
    // That wait is sure to end only if every producer has shared in the copy, and so will commit its stage.
    bool __may_copy_in_bulk(size_t __copiers) const { return __copiers == __producers && __count <= 16; }
    // The last to leave gives the barriers' memory back.
    bool quit() {
        __await_bulk_copies();
        constexpr int __scope = __Scope == thread_scope_block ? 1 : __Scope == thread_scope_device ? 3 : 4;
        bool __is_last = __kjit_atomic_update<0>(__members, ~0u, __kjit_phases::__acq_rel, __scope) == 1;
        for (unsigned __i = 0; __is_last && __i < __count; __i++) __stages[__i].~__stage();
        __members = nullptr;
        return __is_last;
    }
    void producer_acquire() { __at(__head).__emptied.wait_parity(__head < __count); }
    void producer_commit() {
        __at(__head).__filled.__await_copies();
        __at(__head).__filled.arrive();
        if (__in_bulk) __in_bulk &= ~(1u << (__head < __count ? __head + __count : __head - __count));
        __head = __after(__head);
    }
    void consumer_wait() { __at(__tail).__filled.wait_parity(__tail >= __count); }
    void consumer_release() {
        __at(__tail).__emptied.arrive();
        __tail = __after(__tail);
    }
    __NO_CLOCKS bool consumer_wait_for(...);
    __NO_CLOCKS bool consumer_wait_until(...);
};

// That of one thread is the __pipeline primitives, with a count of the stages in flight.
template <> struct pipeline<thread_scope_thread> {
    unsigned __pending = 0;
    bool quit() { return true; }
    void producer_acquire() {}
    void producer_commit() { __pipeline_commit(), __pending++; }
    void consumer_wait() { if (__pending) __pipeline_wait_prior(--__pending); }
    void consumer_release() {}
    __NO_CLOCKS bool consumer_wait_for(...);
    __NO_CLOCKS bool consumer_wait_until(...);
};
inline pipeline<thread_scope_thread> make_pipeline() { return {}; }
template <unsigned char __Prior> void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &__pipe) {
    __pipeline_wait_prior(__Prior);
    if (__pipe.__pending > __Prior) __pipe.__pending = __Prior;
}
template <thread_scope __Scope> void pipeline_producer_commit(pipeline<thread_scope_thread> &, barrier<__Scope> &__barrier) {
    __barrier.__await_copies();
}

template <class __G, thread_scope __Scope, unsigned char __Count>
pipeline<__Scope> __start_pipeline(const __G &__group, pipeline_shared_state<__Scope, __Count> *__state, size_t __producers, size_t __consumers) {
    if (__group.thread_rank() == 0) {
        for (__stage<__Scope> &__each : __state->__stages) init(&__each.__filled, __producers), init(&__each.__emptied, __consumers);
        __state->__members = __group.size();
    }
    __group.sync();
    return {__state->__stages, __Count, &__state->__members, (unsigned)__producers};
}
template <class __G, thread_scope __Scope, unsigned char __Count>
pipeline<__Scope> make_pipeline(const __G &__group, pipeline_shared_state<__Scope, __Count> *__state) {
    return __start_pipeline(__group, __state, __group.size(), __group.size());
}
template <class __G, thread_scope __Scope, unsigned char __Count>
pipeline<__Scope> make_pipeline(const __G &__group, pipeline_shared_state<__Scope, __Count> *__state, size_t __producers) {
    return __start_pipeline(__group, __state, __producers, __group.size() - __producers);
}
template <class __G, thread_scope __Scope, unsigned char __Count>
pipeline<__Scope> make_pipeline(const __G &__group, pipeline_shared_state<__Scope, __Count> *__state, pipeline_role __role) {
    if (__group.thread_rank() == 0) __state->__members = 0;
    __group.sync();
    if (__role == pipeline_role::producer) atomicAdd(&__state->__members, 1u);
    __group.sync();
    size_t __producers = __state->__members;
    __group.sync();
    return cuda::make_pipeline(__group, __state, __producers);
}

// NVIDIA's makes no bulk copy for a pipeline, so a program has no proxy fence of its own before one.
template <class __G, class __T, class __U, class __Size, thread_scope __Scope>
async_contract_fulfillment memcpy_async(const __G &__group, __T *__to, const __U *__from, __Size __bytes, pipeline<__Scope> &__pipe) {
    constexpr size_t __alignment = __promised_alignment<__T, __U, __Size>;
    if constexpr (__Scope == thread_scope_block && !__is_same(__G, __one_thread))
        if (__pipe.__may_copy_in_bulk(__group.size()) &&
            __copy_in_bulk<__alignment, true>(__group, __to, __from, __bytes, &__pipe.__at(__pipe.__head).__filled.__word)) {
            __pipe.__in_bulk |= 1u << __pipe.__head;
            return async_contract_fulfillment::async;
        }
    return __copy_words<__alignment>(__group, __to, __from, __bytes);
}
template <class __T, class __U, class __Size, thread_scope __Scope>
async_contract_fulfillment memcpy_async(__T *__to, const __U *__from, __Size __bytes, pipeline<__Scope> &__pipe) {
    return cuda::memcpy_async(__one_thread(), __to, __from, __bytes, __pipe);
}
}
