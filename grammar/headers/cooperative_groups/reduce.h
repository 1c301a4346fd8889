#pragma once
#include <cooperative_groups.h>
namespace cooperative_groups {
#define __FUNCTOR(name, result) template <class __T> struct name { __T operator()(__T __a, __T __b) const { return result; } };
__FUNCTOR(plus, __a + __b) __FUNCTOR(less, __b < __a ? __b : __a) __FUNCTOR(greater, __a < __b ? __b : __a)
__FUNCTOR(bit_and, __a & __b) __FUNCTOR(bit_or, __a | __b) __FUNCTOR(bit_xor, __a ^ __b)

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

template <class __T, class __Op> __T reduce(coalesced_group __group, __T __value, __Op __op) {
    return __group.shfl(inclusive_scan(__group, __value, __op), __group.size() - 1);
}
template <unsigned __Size, class __P, class __T, class __Op> __T reduce(thread_block_tile<__Size, __P> __group, __T __value, __Op __op) {
#if KJIT_HAS(warp_reduce)
    if constexpr (__Size == 32 && (__is_same(__T, int) || __is_same(__T, unsigned))) {
        if constexpr (__is_same(__Op, plus<__T>)) return __reduce_add_sync(~0u, __value);
        if constexpr (__is_same(__Op, less<__T>)) return __reduce_min_sync(~0u, __value);
        if constexpr (__is_same(__Op, greater<__T>)) return __reduce_max_sync(~0u, __value);
    }
#endif
#pragma unroll
    for (unsigned __step = __Size / 2; __step; __step /= 2) __value = __op(__value, __group.shfl_xor(__value, __step));
    return __value;
}
}
