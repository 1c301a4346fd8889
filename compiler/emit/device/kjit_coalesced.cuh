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
    // A whole warp wraps its ranks, and a smaller group reads lane 31 for a rank that it lacks. If it
    // lacks that lane too, CUDA defines nothing, and the caller keeps its own value.
    template <class T> __device__ __forceinline__ T shfl(T value, int rank) const {
        unsigned source = (size() == 32 ? rank : rank ? __fns(members, 0, rank + 1) : __ffs(members) - 1) & 31;
        return __shfl_sync(members, value, members >> source & 1 ? source : lane());
    }
    // `nth` counts members from the caller, which is the first in either direction.
    template <class T> __device__ __forceinline__ T from_member(T value, int nth) const {
        unsigned source = __fns(members, lane(), nth);
        return __shfl_sync(members, value, source < 32 ? source : lane());
    }
    template <class T> __device__ __forceinline__ T shfl_up(T value, unsigned by) const {
        return size() == 32 ? (T)__shfl_up_sync(~0u, value, by) : from_member(value, -(by + 1));
    }
    template <class T> __device__ __forceinline__ T shfl_down(T value, unsigned by) const {
        return size() == 32 ? (T)__shfl_down_sync(~0u, value, by) : from_member(value, by + 1);
    }
};
