struct kjit_coalesced : kjit_lanes<kjit_coalesced> {
    unsigned members, number, siblings;
    __device__ __forceinline__ unsigned mask() const { return members; }
    __device__ __forceinline__ unsigned size() const { return __popc(members); }
    __device__ __forceinline__ unsigned thread_rank() const { return __popc(members & ((1u << lane()) - 1)); }
    __device__ __forceinline__ unsigned meta_group_rank() const { return number; }
    __device__ __forceinline__ unsigned meta_group_size() const { return siblings; }
    __device__ __forceinline__ unsigned ranks_of(unsigned lanes) const {
        unsigned ranks = 0;
        for (unsigned left = members, bit = 1; left; left &= left - 1, bit *= 2) ranks |= lanes & left & -left ? bit : 0;
        return ranks;
    }
    // A rank outside the group reads the caller's own value.
    template <class T> __device__ __forceinline__ T shfl(T value, int rank) const {
        return __shfl_sync(members, value, (unsigned)rank >= size() ? lane() : rank ? __fns(members, 0, rank + 1) : __ffs(members) - 1);
    }
    template <class T> __device__ __forceinline__ T shfl_up(T value, unsigned by) const { return shfl(value, thread_rank() - by); }
    template <class T> __device__ __forceinline__ T shfl_down(T value, unsigned by) const { return shfl(value, thread_rank() + by); }
};
