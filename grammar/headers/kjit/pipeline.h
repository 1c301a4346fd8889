// A cuda::pipeline of one thread, which is the __pipeline primitives with a count of the stages in flight.
#pragma once
namespace cuda {
template <thread_scope __Scope> struct pipeline {
    static_assert(__Scope == thread_scope_thread, "only a cuda::pipeline of thread scope is supported");
    unsigned __pending = 0;
    void producer_acquire() {}
    void producer_commit() { __pipeline_commit(), __pending++; }
    void consumer_wait() { if (__pending) __pipeline_wait_prior(--__pending); }
    void consumer_release() {}
};
inline pipeline<thread_scope_thread> make_pipeline() { return {}; }
template <unsigned char __Prior> void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &__pipe) {
    __pipeline_wait_prior(__Prior);
    if (__pipe.__pending > __Prior) __pipe.__pending = __Prior;
}
template <size_t __Alignment> void __copy_in_stage(char *__to, const char *__from, size_t __bytes) {
    constexpr size_t __word = __Alignment < 16 ? __Alignment : 16;
    if (__word >= 4 && __isShared(__to) && __isGlobal(__from))
        for (size_t __at = 0; __at < __bytes; __at += __word) __pipeline_memcpy_async(__to + __at, __from + __at, __word);
    else __builtin_memcpy(__to, __from, __bytes);
}
template <class __T> constexpr size_t __alignment_of(const __T *) { return alignof(__T); }
constexpr size_t __alignment_of(const void *) { return 1; }
template <class __T, class __U> void memcpy_async(__T *__to, const __U *__from, size_t __bytes, pipeline<thread_scope_thread> &) {
    __copy_in_stage<__is_same(__T, __U) ? __alignment_of((__T *)0) : 1>((char *)__to, (const char *)__from, __bytes);
}
template <class __T, class __U, size_t __Alignment>
void memcpy_async(__T *__to, const __U *__from, aligned_size_t<__Alignment> __bytes, pipeline<thread_scope_thread> &) {
    __copy_in_stage<__Alignment>((char *)__to, (const char *)__from, __bytes.value);
}
}
