// Inside namespace cooperative_groups.
template <class __G, class __T, class __Op> __T inclusive_scan(const __G &__group, __T __value, __Op __op) {
#pragma unroll
    for (unsigned __step = 1; __step < 32 && __step < __group.size(); __step *= 2) {
        __T __earlier = __group.shfl_up(__value, __step);
        if (__group.thread_rank() >= __step) __value = __op(__value, __earlier);
    }
    return __value;
}
template <class __G, class __T, class __Op> __T exclusive_scan(const __G &__group, __T __value, __Op __op) {
    __value = __group.shfl_up(inclusive_scan(__group, __value, __op), 1);
    return __group.thread_rank() ? __value : __T{};
}
template <class __G, class __T> __T inclusive_scan(const __G &__group, __T __value) { return inclusive_scan(__group, __value, plus<__T>()); }
template <class __G, class __T> __T exclusive_scan(const __G &__group, __T __value) { return exclusive_scan(__group, __value, plus<__T>()); }

#ifdef __KJIT_COALESCED
template <class __T, class __Op> __T reduce(coalesced_group __group, __T __value, __Op __op) {
    return __group.shfl(inclusive_scan(__group, __value, __op), __group.size() - 1);
}
#endif
