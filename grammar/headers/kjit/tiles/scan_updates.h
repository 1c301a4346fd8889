// Inside namespace cooperative_groups: scans that start from the value of an atomic, and apply their total to it.

// Applies the last thread's value, and gives the old one to all.
template <class __G, class __Atomic, class __T, class __Op>
__T __update_from_last(const __G &__group, __Atomic &__target, __T __value, __Op &__op) {
    unsigned __last = __group.size() - 1;
    if (__group.thread_rank() == __last) __value = __fetch_and_apply(__target, __value, __op);
    return __group.shfl(__value, __last);
}

template <bool __Is_exclusive, class __G, class __Atomic, class __T, class __Op>
__T __scan_and_update(const __G &__group, __Atomic &__target, __T __value, __Op &__op) {
    __T __scanned = inclusive_scan(__group, __value, __op);
    __T __old = __update_from_last(__group, __target, __scanned, __op);
    if constexpr (__Is_exclusive) __scanned = __to_exclusive<__Op>(__group, __scanned, __value);
    return __op(__old, __scanned);
}

#define __SCAN_UPDATE(name, is_exclusive) \
    __WITH_ATOMIC(class __Op, ) __T name(const __G &__group, __Atomic &&__target, __T __value, __Op &&__op) { \
        return __scan_and_update<is_exclusive>(__group, __target, __value, __op); \
    } \
    __WITH_ATOMIC() __T name(const __G &__group, __Atomic &&__target, __T __value) { \
        return name(__group, __target, __value, plus<__T>()); \
    }
__SCAN_UPDATE(inclusive_scan_update, false)
__SCAN_UPDATE(exclusive_scan_update, true)
#undef __SCAN_UPDATE
