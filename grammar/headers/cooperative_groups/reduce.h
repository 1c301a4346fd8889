#pragma once
#include <cooperative_groups.h>
namespace cooperative_groups {
#define __FUNCTOR(name, result) \
    template <class __T> struct name { \
        constexpr __T operator()(__T __a, __T __b) const { return result; } \
    };
__FUNCTOR(plus, __a + __b)
__FUNCTOR(less, __b < __a ? __b : __a)
__FUNCTOR(greater, __a < __b ? __b : __a)
__FUNCTOR(bit_and, __a & __b)
__FUNCTOR(bit_or, __a | __b)
__FUNCTOR(bit_xor, __a ^ __b)

// Whether the hardware reduces a __T with this operator.
template <class __T, class __Op>
constexpr bool __has_instruction =
    KJIT_HAS(warp_reduce) && __is_integral(__T) && sizeof(__T) <= 4 &&
    (__is_same(__Op, plus<__T>) || __is_same(__Op, less<__T>) || __is_same(__Op, greater<__T>) ||
     __is_same(__Op, bit_and<__T>) || __is_same(__Op, bit_or<__T>) || __is_same(__Op, bit_xor<__T>));

template <class __T, class __Op> __T __reduce_at_once(unsigned __lanes, __T __value, __Op) {
    if constexpr (__is_same(__Op, plus<__T>)) return __reduce_add_sync(__lanes, +__value);
    else if constexpr (__is_same(__Op, less<__T>)) return __reduce_min_sync(__lanes, +__value);
    else if constexpr (__is_same(__Op, greater<__T>)) return __reduce_max_sync(__lanes, +__value);
    else if constexpr (__is_same(__Op, bit_and<__T>)) return __reduce_and_sync(__lanes, __value);
    else if constexpr (__is_same(__Op, bit_or<__T>)) return __reduce_or_sync(__lanes, __value);
    else return __reduce_xor_sync(__lanes, __value);
}

#include "kjit/tiles/scans.h"

// The instruction passes over the threads that a block's last tile lacks, so it is used just where NVIDIA's is.
template <unsigned __Size, class __T, class __Op, __KJIT_IF(__Size <= 32)>
__T reduce(thread_block_tile<__Size> __group, __T __value, __Op &&__op) {
    if constexpr (__Size >= 16 && __has_instruction<__T, __remove_cvref(__Op)>) {
        return __reduce_at_once(__kjit_lane_mask(__group), __value, __op);
    } else {
#pragma unroll
        for (unsigned __step = __Size / 2; __step; __step /= 2)
            __value = __op(__value, __group.shfl_xor(__value, __step));
        return __value;
    }
}

template <unsigned __Size, class __P, class __T, class __Op, class = __if_large<__Size>>
__T reduce(const thread_block_tile<__Size, __P> &, __T __value, __Op &&__op) {
    __value = reduce(tiled_partition<32>(this_thread_block()), __value, __op);
    return __tile_barrier<__Size>::__exchange(
        __value, [&](auto __warps, __T __of_warp) { return reduce(__warps, __of_warp, __op); });
}

#include "kjit/tiles/updates.h"

template <class __G, class __T, class __U, class __Op>
void reduce_store_async(const __G &__group, __T *__destination, __U __value, __Op &&__op) {
    __value = reduce(__group, __value, __op);
    if (__group.thread_rank() == 0) *__destination = __value;
}
}
