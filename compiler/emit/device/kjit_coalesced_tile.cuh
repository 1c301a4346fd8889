static __device__ __forceinline__ kjit_coalesced kjit_coalesced_tile(kjit_coalesced parent, unsigned size) {
    if (!size || size > 32 || size & (size - 1)) __trap();
    if (parent.size() <= size) return parent;
    unsigned number = parent.thread_rank() / size, members = 0;
    for (unsigned left = parent.mask(), rank = 0; left; left &= left - 1, rank++)
        if (rank - number * size < size) members |= left & -left;
    return {{}, members, number, (parent.size() + size - 1) / size};
}
