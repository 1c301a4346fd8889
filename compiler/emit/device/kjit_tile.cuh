template <unsigned Size> struct kjit_tile : kjit_lanes<kjit_tile<Size>> {
    unsigned number, siblings;
    template <class Parent> static __device__ __forceinline__ kjit_tile of(Parent parent) {
        return {{}, parent.thread_rank() / Size, (parent.size() + Size - 1) / Size};
    }
    static __device__ __forceinline__ unsigned size() { return Size; }
    __device__ __forceinline__ unsigned first() const { return Size == 32 ? 0 : this->lane() & -Size; }
    __device__ __forceinline__ unsigned mask() const { return ~0u >> (32 - Size) << first(); }
    __device__ __forceinline__ unsigned ranks_of(unsigned lanes) const { return lanes >> first(); }
    __device__ __forceinline__ unsigned thread_rank() const { return kjit_block::thread_rank() % Size; }
    __device__ __forceinline__ unsigned meta_group_rank() const { return number; }
    __device__ __forceinline__ unsigned meta_group_size() const { return siblings; }
    template <class T> __device__ __forceinline__ T shfl(T value, int rank) const { return __shfl_sync(mask(), value, rank, Size); }
    template <class T> __device__ __forceinline__ T shfl_up(T value, unsigned by) const { return __shfl_up_sync(mask(), value, by, Size); }
    template <class T> __device__ __forceinline__ T shfl_down(T value, unsigned by) const { return __shfl_down_sync(mask(), value, by, Size); }
    template <class T> __device__ __forceinline__ T shfl_xor(T value, unsigned by) const { return __shfl_xor_sync(mask(), value, by, Size); }
};
