// Inside namespace cooperative_groups: tiles of several warps.
#include "barrier.h"

#if KJIT_HAS(large_tiles)
#define __GATE
#else
#define __GATE __KJIT_REFUSED("a tile of more than 32 threads needs CUDA 11.8 or newer and sm_70 or newer (feature 'large_tiles')")
#endif

// It has the size of NVIDIA's, and is never used: the barriers bring their own memory.
template <unsigned __Threads = 1024> struct __attribute__((aligned(8))) block_tile_memory {
#if __CUDA_ARCH__ < 800
  private:
    char __unused[32 + __Threads / 32 * 8];
#endif
};

// A kernel may count on the barrier, which NVIDIA's has before sm_80.
template <unsigned __Threads> __GATE thread_block this_thread_block(block_tile_memory<__Threads> &) {
#if __CUDA_ARCH__ < 800
    thread_block::sync();
#endif
    return this_thread_block();
}

template <unsigned __Size> class thread_block_tile<__Size, __if_large<__Size>> {
    static_assert(__Size <= 512 && !(__Size & (__Size - 1)), "a tile of several warps has 64, 128, 256 or 512 threads");
    const unsigned __number, __siblings;

    thread_block_tile(unsigned __rank_in_parent, unsigned __parent_size)
        : __number(__rank_in_parent / __Size), __siblings((__parent_size + __Size - 1) / __Size) {}

  public:
    template <class __Parent> static __forceinline__ thread_block_tile __cut_from(const __Parent &__parent) {
        __tile_barrier<__Size>::__reset();
        __parent.sync();
        return thread_block_tile(__parent.thread_rank(), __parent.size());
    }

    static constexpr cuda::thread_scope thread_scope = cuda::thread_scope_block;
    static constexpr unsigned size() { return __Size; }
    static constexpr unsigned num_threads() { return __Size; }
    static unsigned thread_rank() { return thread_block::thread_rank() % __Size; }
    unsigned meta_group_rank() const { return __number; }
    unsigned meta_group_size() const { return __siblings; }
    void sync() const { __tile_barrier<__Size>::__meet([](unsigned) {}); }

    // All threads must name the same rank.
    template <class __T> __T shfl(__T __value, unsigned __rank) const {
        __value = tiled_partition<32>(this_thread_block()).shfl(__value, __rank % 32);
        return __tile_barrier<__Size>::__exchange(
            __value, [=](auto __warps, __T __of_warp) { return __warps.shfl(__of_warp, __rank / 32); });
    }
    int any(int __predicate) const {
        return __tile_barrier<__Size>::__exchange(
            __any_sync(~0u, __predicate), [](auto __warps, int __of_warp) { return __warps.any(__of_warp); });
    }
    int all(int __predicate) const { return !any(!__predicate); }
};

// The second parameter of each is for a call that spells out the type of the parent.
template <unsigned __Size, class = void, class = __if_large<__Size>>
__GATE thread_block_tile<__Size, thread_block> tiled_partition(const thread_block &__parent) {
    return thread_block_tile<__Size>::__cut_from(__parent);
}

template <unsigned __Size, class = void, unsigned __Whole, class __P, class = __if_large<__Whole>>
thread_block_tile<__Size, thread_block_tile<__Whole, __P>> tiled_partition(const thread_block_tile<__Whole, __P> &__parent) {
    static_assert(__Size < __Whole, "a tile must be smaller than the tile that it is cut from");
    if constexpr (__Size > 32) {
        return thread_block_tile<__Size>::__cut_from(__parent);
    } else {
        thread_block_tile<__Size> __tile = tiled_partition<__Size>(this_thread_block());
        return __kjit_renumber(__tile, __parent.thread_rank() / __Size, __Whole / __Size);
    }
}
#undef __GATE
