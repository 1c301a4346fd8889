// Inside namespace cooperative_groups. A struct is shuffled a word at a time.
#define __STRUCT_SHUFFLE(name) \
    template <class __T, class = typename __kjit_if<__is_class(__T), int>::type> __T name(__T __value, unsigned __by) const { \
        unsigned __words[(sizeof(__T) + 3) / 4] = {}; \
        __builtin_memcpy(__words, &__value, sizeof __value); \
        _Pragma("unroll") for (unsigned __i = 0; __i < sizeof __words / 4; __i++) __words[__i] = name(__words[__i], __by); \
        __builtin_memcpy(&__value, __words, sizeof __value); \
        return __value; \
    }
#define __WARP_GROUP_MEMBERS \
    __STRUCT_SHUFFLE(shfl) __STRUCT_SHUFFLE(shfl_up) __STRUCT_SHUFFLE(shfl_down) \
    template <class __T> unsigned match_all(__T __value, int &__agree) const { \
        __agree = __popc(match_any(__value)) == size(); \
        return __agree ? ~0u >> (32 - size()) : 0; \
    }

template <unsigned __Size, class __Parent> class __KJIT_MARK("kjit.opaque.thread_block_tile") thread_block_tile {
    static_assert(__Size && __Size <= 32 && !(__Size & (__Size - 1)), "a tile has 1, 2, 4, 8, 16 or 32 threads");
    thread_block_tile();
  public:
    template <class __Other> thread_block_tile(thread_block_tile<__Size, __Other>);
    static constexpr unsigned size() { return __Size; }
    static constexpr unsigned num_threads() { return __Size; }
#include "scope/thread_block_tile"
    __WARP_GROUP_MEMBERS
    __STRUCT_SHUFFLE(shfl_xor)
};

class __KJIT_MARK("kjit.opaque.coalesced_group") coalesced_group {
    coalesced_group();
  public:
#include "scope/coalesced_group"
    unsigned num_threads() const { return size(); }
    __WARP_GROUP_MEMBERS
};



// A block, or a tile of one whose size is known only at run time.
class thread_group {
    unsigned __tile; // 0 for the block
    explicit thread_group(unsigned __size) : __tile(__size) {}
    friend thread_group tiled_partition(thread_group, unsigned);
  public:
    thread_group(thread_block) : __tile(0) {}
    template <unsigned __Size, class __Parent> thread_group(thread_block_tile<__Size, __Parent>) : __tile(__Size) {}
    unsigned size() const { return __tile ? __tile : this_thread_block().size(); }
    unsigned num_threads() const { return size(); }
    unsigned thread_rank() const { return this_thread_block().thread_rank() % size(); }
    void sync() const {
        if (__tile) __syncwarp(~0u >> (32 - __tile) << (this_thread_block().thread_rank() % 32 & -__tile));
        else this_thread_block().sync();
    }
};
inline thread_group tiled_partition(thread_group, unsigned __size) {
    if (!__size || __size > 32 || __size & (__size - 1)) __trap();
    return thread_group(__size);
}
inline void sync(thread_group __group) { __group.sync(); }
