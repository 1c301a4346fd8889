#ifndef __KJIT__
template <class Group> static __device__ __forceinline__ unsigned __kjit_lane_mask(const Group &group) {
    return cg::details::_coalesced_group_data_access::get_mask(group);
}
#endif
