// Inside namespace cooperative_groups.
template <class __G, __KJIT_IF(__is_written<__G>)> void sync(const __G &__group) { __group.sync(); }
template <class __G> auto thread_rank(const __G &__group) -> decltype(__group.thread_rank()) {
    return __group.thread_rank();
}
template <class __G> auto group_size(const __G &__group) -> decltype(__group.num_threads()) {
    return __group.num_threads();
}
