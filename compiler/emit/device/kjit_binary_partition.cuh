template <class Group> static __device__ __forceinline__ kjit_coalesced kjit_binary_partition(Group parent, bool predicate) {
    unsigned votes = __ballot_sync(parent.mask(), predicate), members = (predicate ? votes : ~votes) & parent.mask();
    bool is_split = members != parent.mask();
    return {{}, members, (unsigned)(is_split && predicate), 1u + is_split};
}
