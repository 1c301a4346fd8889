#ifndef __KJIT__
template <class Group> static __device__ __forceinline__ Group __kjit_renumber(Group group, unsigned number, unsigned siblings) {
    cg::details::_coalesced_group_data_access::modify_meta_group(group, number, siblings);
    return group;
}
#endif
