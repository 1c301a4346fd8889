template <unsigned Pending, class Group> static __device__ __forceinline__ void kjit_wait_prior(Group group) {
    kjit_pipeline_wait<(Pending < 8 ? Pending : 8)>(Pending);
    group.sync();
}
