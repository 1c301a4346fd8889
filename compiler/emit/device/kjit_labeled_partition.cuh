// The groups are numbered in the order of their first lanes.
template <class Group> static __device__ __forceinline__ kjit_coalesced kjit_labeled_partition(Group parent, unsigned long long label) {
    unsigned members = __match_any_sync(parent.mask(), label), first = members & -members;
    unsigned firsts = __ballot_sync(parent.mask(), first == 1u << parent.lane()) & parent.mask();
    return {{}, members, (unsigned)__popc(firsts & (first - 1)), (unsigned)__popc(firsts)};
}
