// Inside namespace cooperative_groups: the scans of a large tile, within the warps and then across them.
// The operands are in NVIDIA's order, which shows in a sum of floats.
#define __ON_LARGE_TILE(...) template <__VA_ARGS__, class __Op, unsigned __Size, class __P, class = __if_large<__Size>> __T
#define __TILE const thread_block_tile<__Size, __P> &

// `__offsets` turns the warps' totals into what comes before each. The first warp's counts only if `__Has_start`.
template <unsigned __Size, bool __Is_exclusive, bool __Has_start, class __T, class __Op, class __F>
__forceinline__ __T __scan_warps(__T __value, __Op &__op, __F __offsets) {
    auto __warp = tiled_partition<32>(this_thread_block());
    __value = inclusive_scan(__warp, __value, __op);
    __T __offset = __tile_barrier<__Size>::__exchange(__warp.shfl(__value, 31), __offsets);
    if constexpr (__Is_exclusive) {
        __value = __warp.shfl_up(__value, 1);
        if (__warp.thread_rank() == 0) return __offset;
    }
    if (!__Has_start && thread_block::thread_rank() % __Size < 32) return __value;
    return __op(__value, __offset);
}

#define __SCAN(name, is_exclusive) \
    __ON_LARGE_TILE(class __T) name(__TILE, __T __value, __Op &&__op) { \
        return __scan_warps<__Size, is_exclusive, false>( \
            __value, __op, [&](auto __warps, __T __total) { return exclusive_scan(__warps, __total, __op); }); \
    }
__SCAN(inclusive_scan, false)
__SCAN(exclusive_scan, true)

__ON_LARGE_TILE(bool __Is_exclusive, class __Atomic, class __T)
__scan_and_update(__TILE, __Atomic &__target, __T __value, __Op &__op) {
    return __scan_warps<__Size, __Is_exclusive, true>(__value, __op, [&](auto __warps, __T __total) -> __T {
        __T __inclusive = inclusive_scan(__warps, __total, __op);
        __T __old = __update_from_last(__warps, __target, __inclusive, __op);
        __T __earlier = __to_exclusive<__Op>(__warps, __inclusive, __total);
        if (__warps.thread_rank() == 0) return __old;
        return __op(__earlier, __old);
    });
}

#undef __SCAN
#undef __TILE
#undef __ON_LARGE_TILE
