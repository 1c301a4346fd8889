// Inside namespace cooperative_groups: reductions whose total goes to a cuda::atomic or a cuda::atomic_ref.

// Those classes are declared only for a source that names them, so this file names neither them nor their orders.
#define __RELAXED {}
#define __WITH_ATOMIC(...) \
    template <class __G, class __Atomic, class __T, __VA_ARGS__ class __Plain = __remove_cvref(__Atomic), \
              __KJIT_IF(__is_same(__T, typename __Plain::value_type))>

// Returns the old value.
template <class __Atomic, class __T, class __Op> __T __fetch_and_apply(__Atomic &__target, __T __value, __Op &__op) {
    using __Plain = __remove_cv(__Op);
    constexpr bool __is_word = __is_integral(__T) && sizeof(__T) >= 4;
    if constexpr (__is_word && __is_same(__Plain, plus<__T>)) return __target.fetch_add(__value, __RELAXED);
    else if constexpr (__is_word && __is_same(__Plain, less<__T>)) return __target.fetch_min(__value, __RELAXED);
    else if constexpr (__is_word && __is_same(__Plain, greater<__T>)) return __target.fetch_max(__value, __RELAXED);
    else if constexpr (__is_word && __is_same(__Plain, bit_and<__T>)) return __target.fetch_and(__value, __RELAXED);
    else if constexpr (__is_word && __is_same(__Plain, bit_or<__T>)) return __target.fetch_or(__value, __RELAXED);
    else if constexpr (__is_word && __is_same(__Plain, bit_xor<__T>)) return __target.fetch_xor(__value, __RELAXED);
    else {
        __T __old = __target.load(__RELAXED);
        while (!__target.compare_exchange_weak(__old, __op(__old, __value), __RELAXED)) {}
        return __old;
    }
}

__WITH_ATOMIC(class __Op, ) void reduce_update_async(const __G &__group, __Atomic &&__target, __T __value, __Op &&__op) {
    __value = reduce(__group, __value, __op);
    if (__group.thread_rank() == 0) __fetch_and_apply(__target, __value, __op);
}

__WITH_ATOMIC(class __Op, ) void reduce_store_async(const __G &__group, __Atomic &&__target, __T __value, __Op &&__op) {
    __value = reduce(__group, __value, __op);
    if (__group.thread_rank() == 0) __target.store(__value, __RELAXED);
}
#undef __RELAXED
