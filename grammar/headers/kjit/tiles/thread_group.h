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
