// Inside namespace cooperative_groups: how the warps of a large tile wait for each other. A block can have 30 such
// tiles at once and the hardware has 16 barriers, so these are in shared memory.
//
// Each warp waits at a flag of its own. If all polled one counter, a slow warp could acquire what a fast one released
// at its next barrier, and --check would miss a race between the two.

// Tiles of every size share these, since a warp is in one barrier at a time. Each is written before it is read.
struct __warp_mailboxes {
    unsigned long long __value[32];
    unsigned __is_waiting[32];
};
__forceinline__ __warp_mailboxes &__mailboxes() {
    __shared__ __attribute__((aligned(16))) __warp_mailboxes __tile_mailboxes;
    return __tile_mailboxes;
}

template <unsigned __Size> class __tile_barrier {
    // As grammar/builtins/atomics.def numbers them.
    enum { __add = 0, __relaxed = 0, __acquire = 2, __release = 3, __acq_rel = 4, __block = 1 };
    static constexpr unsigned __warps = __Size / 32;

    static __forceinline__ unsigned __warp() { return thread_block::thread_rank() / 32; }
    static __forceinline__ unsigned __lane() { return thread_block::thread_rank() % 32; }
    static __forceinline__ unsigned *__flag(unsigned __of_warp) { return &__mailboxes().__is_waiting[__of_warp]; }

    // It is zero between barriers.
    static __forceinline__ unsigned *__arrivals() {
        __shared__ __attribute__((aligned(16))) unsigned __tile_arrivals[__Size < 256 ? 1024 / __Size : 4];
        return &__tile_arrivals[__warp() / __warps];
    }

    // Returns whether this warp is the last.
    static __forceinline__ bool __arrive() {
        __kjit_atomic_store(__flag(__warp()), 1u, __relaxed, __block);
        if (__kjit_atomic_update<__add>(__arrivals(), 1u, __acq_rel, __block) != __warps - 1) return false;
        __kjit_atomic_store(__arrivals(), 0u, __relaxed, __block);
        return true;
    }

  public:
    // The parent must synchronise next. It does no harm to a warp that is still leaving an earlier barrier.
    static __forceinline__ void __reset() {
        if (thread_block::thread_rank() % __Size == 0) __kjit_atomic_store(__arrivals(), 0u, __relaxed, __block);
    }

    // Once all have arrived, one lane of the last warp calls `__serve` for each warp, with that warp's number.
    template <class __F> static __forceinline__ void __meet(__F __serve) {
        __syncwarp();
        bool __is_last = __any_sync(~0u, __lane() == 0 && __arrive());
        if (__is_last) {
            // A vote orders no access.
            __syncwarp();
            if (__lane() < __warps) {
                unsigned __served = __warp() / __warps * __warps + __lane();
                __serve(__served);
                __kjit_atomic_store(__flag(__served), 0u, __release, __block);
            }
        } else if (__lane() == 0) {
            const unsigned *__own_flag = __flag(__warp());
            while (__kjit_atomic_load(__own_flag, __acquire, __block)) __kjit_yield();
        }
        __syncwarp();
    }

    // Each warp gives its first lane's value. `__combine` takes a small tile that holds these, one in each lane, and
    // each warp gets back the result in its lane.
    template <class __T, class __F> static __forceinline__ __T __exchange(__T __value, __F __combine) {
        static_assert(sizeof(__T) <= 8, "the threads of a tile of more than 32 can exchange at most 8 bytes");
        static_assert(__is_trivially_copyable(__T), "what a tile's threads exchange must be trivially copyable");
        // Other lanes may still be reading the last result.
        __syncwarp();
        if (__lane() == 0) __post(__warp(), __value);
        __meet([&](unsigned __served) {
            auto __lanes = tiled_partition<__warps>(this_thread_block());
            __post(__served, __combine(__lanes, __collect(__served, __value)));
        });
        return __collect(__warp(), __value);
    }

  private:
    template <class __T> static __forceinline__ void __post(unsigned __to_warp, __T __value) {
        unsigned long long __bits = 0;
        __builtin_memcpy(&__bits, &__value, sizeof __value);
        __mailboxes().__value[__to_warp] = __bits;
    }

    // A __T may have no default constructor, so it overwrites a copy of one.
    template <class __T> static __forceinline__ __T __collect(unsigned __of_warp, __T __copy) {
        unsigned long long __bits = __mailboxes().__value[__of_warp];
        __builtin_memcpy(&__copy, &__bits, sizeof __copy);
        return __copy;
    }
};
