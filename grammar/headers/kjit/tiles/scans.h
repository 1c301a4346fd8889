// Inside namespace cooperative_groups.
template <class __G, class __T, class __Op> __T inclusive_scan(const __G &__group, __T __value, __Op &&__op) {
#pragma unroll
    for (unsigned __step = 1; __step < 32 && __step < __group.size(); __step *= 2) {
        __T __earlier = __group.shfl_up(__value, __step);
        if (__group.thread_rank() >= __step) __value = __op(__value, __earlier);
    }
    return __value;
}
template <class __Op, class __G, class __T>
__forceinline__ __T __to_exclusive(const __G &__group, __T __inclusive, __T __value) {
    if constexpr (__is_integral(__T) && __is_same(__remove_cvref(__Op), plus<__T>)) {
        return __inclusive - __value;
    } else {
        __value = __group.shfl_up(__inclusive, 1);
        return __group.thread_rank() ? __value : __T{};
    }
}
template <class __G, class __T, class __Op> __T exclusive_scan(const __G &__group, __T __value, __Op &&__op) {
    return __to_exclusive<__Op>(__group, inclusive_scan(__group, __value, __op), __value);
}
template <class __G, class __T> __T inclusive_scan(const __G &__group, __T __value) {
    return inclusive_scan(__group, __value, plus<__T>());
}
template <class __G, class __T> __T exclusive_scan(const __G &__group, __T __value) {
    return exclusive_scan(__group, __value, plus<__T>());
}

// A whole warp combines its values in a tile's order, which shows in a sum of floats.
template <class __T, class __Op> __T reduce(coalesced_group __group, __T __value, __Op &&__op) {
    if constexpr (__has_instruction<__T, __remove_cvref(__Op)>) {
        return __reduce_at_once(__kjit_lane_mask(__group), __value, __op);
    } else {
        if (__group.size() < 32) return __group.shfl(inclusive_scan(__group, __value, __op), __group.size() - 1);
#pragma unroll
        for (unsigned __step = 16; __step; __step /= 2)
            __value = __op(__value, __group.shfl(__value, __group.thread_rank() ^ __step));
        return __value;
    }
}
