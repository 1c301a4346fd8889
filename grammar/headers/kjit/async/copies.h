// What the forms of cuda::memcpy_async share.
#pragma once
#include <kjit/aligned_size.h>
namespace cuda {
enum class async_contract_fulfillment { none, async };

struct __one_thread {
    static constexpr unsigned size() { return 1; }
    static constexpr unsigned thread_rank() { return 0; }
};

// What the types of the arguments promise of both addresses and of the size.
template <class __T, class __U> constexpr size_t __element_alignment = 1;
template <class __T> constexpr size_t __element_alignment<__T, __T> = alignof(__T);
template <> inline constexpr size_t __element_alignment<void, void> = 1;
template <class __T, class __U, class __Size> constexpr size_t __promised_alignment = __element_alignment<__T, __U>;
template <class __T, class __U, size_t __Alignment> constexpr size_t __promised_alignment<__T, __U, aligned_size_t<__Alignment>> = __Alignment;

inline bool __is_inward(const void *__to, const void *__from) { return __isShared(__to) && __isGlobal(__from); }

// The group's threads take a word each in turn. The copy is asynchronous where __pipeline_memcpy_async can make it.
template <size_t __Alignment, class __G>
async_contract_fulfillment __copy_words(const __G &__group, void *__to, const void *__from, size_t __bytes) {
    constexpr size_t __width = __Alignment < 16 ? __Alignment : 16;
    struct __align__(__width) __word { char __bytes[__width]; };
    bool __is_async = __width >= 4 && __is_inward(__to, __from);
    if (__is_same(__G, __one_thread) && !__is_async) return __builtin_memcpy(__to, __from, __bytes), async_contract_fulfillment::none;
    for (size_t __at = __group.thread_rank() * __width; __at < __bytes; __at += __group.size() * __width) {
        char *__here = (char *)__to + __at;
        const char *__there = (const char *)__from + __at;
        if (__is_async) __pipeline_memcpy_async(__here, __there, __width);
        else *(__word *)__here = *(const __word *)__there;
    }
    return __is_async && KJIT_HAS(async_copy_hardware) ? async_contract_fulfillment::async : async_contract_fulfillment::none;
}

// Has the group's first thread make one bulk copy that completes on `__barrier`, if that can be done.
template <size_t __Alignment, bool __Fences, class __G>
bool __copy_in_bulk(const __G &__group, void *__to, const void *__from, size_t __bytes, unsigned long *__barrier) {
#if KJIT_HAS(bulk_copies)
    if constexpr (__Alignment >= 16) {
        if (!__is_inward(__to, __from) || !__isShared(__barrier)) return false;
        if (__group.thread_rank() == 0) {
            if constexpr (__Fences) __kjit_bulk_fence();
            __kjit_barrier_expect<0>(__barrier, __bytes);
            __kjit_bulk_load(__to, __from, __bytes, __barrier);
        }
        return true;
    }
#endif
    return false;
}
}
