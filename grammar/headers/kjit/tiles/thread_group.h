// Any group, with its kind known only at run time.
class thread_group {
    unsigned __kind;
    unsigned __lanes; // of a group within a warp

    thread_group(unsigned __its_kind, unsigned __its_lanes) : __kind(__its_kind), __lanes(__its_lanes) {}
    static unsigned __lane() { return thread_block::thread_rank() % 32; }
    friend thread_group tiled_partition(thread_group, unsigned);

  public:
    static constexpr cuda::thread_scope thread_scope = cuda::thread_scope_device;
    template <class __G, class = typename __G::__is_opaque> thread_group(__G __group) : __kind(__G::id), __lanes(0) {
        if constexpr (__G::id == __KIND_WARP) __lanes = __kjit_lane_mask(__group);
    }
    unsigned get_type() const { return __kind; }

    unsigned long long size() const {
#if KJIT_HAS(grid_groups)
        if (__kind == __KIND_GRID) return grid_group::size();
#endif
        return __kind == __KIND_WARP ? __popc(__lanes) : thread_block::size();
    }
    unsigned long long num_threads() const { return size(); }
    unsigned long long thread_rank() const {
#if KJIT_HAS(grid_groups)
        if (__kind == __KIND_GRID) return grid_group::thread_rank();
#endif
        return __kind == __KIND_WARP ? __popc(__lanes & ((1u << __lane()) - 1)) : thread_block::thread_rank();
    }
    void sync() const {
        if (__kind == __KIND_WARP) __syncwarp(__lanes);
        if (__kind == __KIND_BLOCK) thread_block::sync();
#if KJIT_HAS(grid_groups)
        if (__kind == __KIND_GRID) __kjit_grid().sync();
#endif
    }
};

// A tile is a run of ranks, and the last may be short. A grid is cut as its blocks are.
inline thread_group tiled_partition(thread_group __parent, unsigned __size) {
    if (!__size || __size > 32 || __size & (__size - 1)) __trap();
    unsigned __lane = thread_group::__lane(), __lanes = __parent.__lanes;
    if (__parent.__kind != __KIND_WARP) {
        unsigned __from_this_warp = thread_block::size() - (thread_block::thread_rank() - __lane);
        __lanes = __from_this_warp < 32 ? (1u << __from_this_warp) - 1 : ~0u;
        return thread_group(__KIND_WARP, __lanes & ~0u >> (32 - __size) << (__lane & -__size));
    }
    unsigned __first_rank = __parent.thread_rank() & -__size, __tile = 0;
    for (unsigned __rank = 0; __lanes; __lanes &= __lanes - 1, __rank++)
        if (__rank - __first_rank < __size) __tile |= __lanes & -__lanes;
    return thread_group(__KIND_WARP, __tile);
}
