template <class Group> static __device__ __forceinline__ Group kjit_renumbered(Group group, unsigned number, unsigned siblings) {
    group.number = number;
    group.siblings = siblings;
    return group;
}
