#pragma once
#include <cooperative_groups.h>
namespace cooperative_groups {
#define __FUNCTOR(name, result) template <class __T> struct name { __T operator()(__T __a, __T __b) const { return result; } };
__FUNCTOR(plus, __a + __b) __FUNCTOR(less, __b < __a ? __b : __a) __FUNCTOR(greater, __a < __b ? __b : __a)
__FUNCTOR(bit_and, __a & __b) __FUNCTOR(bit_or, __a | __b) __FUNCTOR(bit_xor, __a ^ __b)

#include "kjit/tiles/scans.h"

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
