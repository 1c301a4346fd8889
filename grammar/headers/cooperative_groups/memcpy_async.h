// The builtins serve every group but a large tile. There each warp copies one slice, which may be empty, so that all
// count the same stages for wait_prior.
#pragma once
#include <cooperative_groups.h>
namespace cooperative_groups {
struct __slice {
    size_t __start, __count;
};

// Slices start at multiples of 16 and of what was promised, so each is as well aligned as the whole.
template <unsigned __Size, size_t __Promised> __forceinline__ __slice __slice_of_warp(size_t __count) {
    constexpr size_t __grain = __Promised > 16 ? __Promised : 16, __round = __Size / 32 * __grain;
    size_t __each = (__count + __round - 1) / __round * __grain;
    size_t __start = thread_block::thread_rank() % __Size / 32 * __each;
    if (__start >= __count) return {0, 0};
    return {__start, __count - __start < __each ? __count - __start : __each};
}

// A count is a number or a cuda::aligned_size_t.
template <class __Count> constexpr size_t __promised = 1;
template <size_t __Alignment> constexpr size_t __promised<cuda::aligned_size_t<__Alignment>> = __Alignment;

template <unsigned __Size, class __Count, class __D, class __S>
__forceinline__ void __copy_bytes(__D *__to, __S *__from, size_t __bytes) {
    __slice __own = __slice_of_warp<__Size, __promised<__Count>>(__bytes);
    memcpy_async(tiled_partition<32>(this_thread_block()), (char *)static_cast<volatile void *>(__to) + __own.__start,
                 (const char *)__from + __own.__start, __Count(__own.__count));
}

template <unsigned __Size, class __Count, class __D, class __S>
__forceinline__ void __copy_elements(__D *__to, size_t __room, __S *__from, size_t __count) {
    __slice __own = __slice_of_warp<__Size, __promised<__Count>>(__room < __count ? __room : __count);
    memcpy_async(tiled_partition<32>(this_thread_block()), __to + __own.__start, __Count(__own.__count),
                 __from + __own.__start, __Count(__own.__count));
}

#define __ON_LARGE_TILE(...) template <__VA_ARGS__, unsigned __Size, class __P, class = __if_large<__Size>> void
#define __TILE const thread_block_tile<__Size, __P> &
#define __ALIGNED cuda::aligned_size_t<__Alignment>

__ON_LARGE_TILE(class __D, class __S) memcpy_async(__TILE, __D *__to, __S *__from, size_t __bytes) {
    __copy_bytes<__Size, size_t>(__to, __from, __bytes);
}
__ON_LARGE_TILE(class __D, class __S, size_t __Alignment) memcpy_async(__TILE, __D *__to, __S *__from, __ALIGNED __bytes) {
    __copy_bytes<__Size, __ALIGNED>(__to, __from, __bytes);
}
__ON_LARGE_TILE(class __D, class __S) memcpy_async(__TILE, __D *__to, size_t __room, __S *__from, size_t __count) {
    __copy_elements<__Size, size_t>(__to, __room, __from, __count);
}
__ON_LARGE_TILE(class __D, class __S, size_t __Alignment)
memcpy_async(__TILE, __D *__to, __ALIGNED __room, __S *__from, __ALIGNED __count) {
    __copy_elements<__Size, __ALIGNED>(__to, __room, __from, __count);
}

__ON_LARGE_TILE(unsigned __Pending) wait_prior(__TILE __tile) {
    wait_prior<__Pending>(tiled_partition<32>(this_thread_block()));
    __tile.sync();
}
template <unsigned __Size, class __P, class = __if_large<__Size>> void wait(__TILE __tile) { wait_prior<0>(__tile); }

#undef __ALIGNED
#undef __TILE
#undef __ON_LARGE_TILE
}
