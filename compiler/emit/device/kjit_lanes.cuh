// What every group within a warp can do, given its mask.
template <class Group> struct kjit_lanes {
    __device__ __forceinline__ unsigned lanes() const { return static_cast<const Group *>(this)->mask(); }
    __device__ __forceinline__ void sync() const { __syncwarp(lanes()); }
    __device__ __forceinline__ int any(int predicate) const { return __ballot_sync(lanes(), predicate) & lanes() ? 1 : 0; }
    __device__ __forceinline__ int all(int predicate) const { return (__ballot_sync(lanes(), predicate) & lanes()) == lanes(); }
    __device__ __forceinline__ unsigned ballot(int predicate) const {
        return static_cast<const Group *>(this)->ranks_of(__ballot_sync(lanes(), predicate) & lanes());
    }
    template <class T> __device__ __forceinline__ unsigned match_any(T value) const {
        return static_cast<const Group *>(this)->ranks_of(__match_any_sync(lanes(), value) & lanes());
    }
    static __device__ __forceinline__ unsigned lane() {
        unsigned id;
        asm("mov.u32 %0, %%laneid;" : "=r"(id));
        return id;
    }
};
