// Inside namespace cooperative_groups.
template <class __G, __KJIT_IF(__is_written<__G>)> void sync(const __G &__group) { __group.sync(); }
template <class __G> auto thread_rank(const __G &__group) -> decltype(__group.thread_rank()) {
    return __group.thread_rank();
}
template <class __G> auto group_size(const __G &__group) -> decltype(__group.num_threads()) {
    return __group.num_threads();
}

#if KJIT_HAS(invoke_one)
#define __GATE(name)
#else
#define __GATE(name) __KJIT_REFUSED("cg::" #name " needs CUDA 12.1 or newer (feature 'invoke_one')")
#endif
#define __INVOCATION static_cast<__F &&>(__function)(static_cast<__A &&>(__arguments)...)

// CUDA leaves open which thread is chosen. Here it is the first.
template <class __G, class __F, class... __A>
__GATE(invoke_one) void invoke_one(const __G &__group, __F &&__function, __A &&...__arguments) {
    if (__group.thread_rank() == 0) __INVOCATION;
}

template <class __G, class = void> constexpr bool __can_shuffle = false;
template <class __G> constexpr bool __can_shuffle<__G, decltype(void(((__G *)0)->shfl(0, 0)))> = true;

template <class __G, class __F, class... __A>
__GATE(invoke_one_broadcast) auto invoke_one_broadcast(const __G &__group, __F &&__function, __A &&...__arguments)
    -> __remove_reference_t(decltype(__INVOCATION)) {
    using __Result = __remove_cvref(decltype(__INVOCATION));
    static_assert(__can_shuffle<__G>, "cg::invoke_one_broadcast takes a tile or a coalesced group");
    static_assert(!__is_void(__Result), "cg::invoke_one_broadcast needs a result; use cg::invoke_one");
    __Result __result = __Result();
    if (__group.thread_rank() == 0) __result = __INVOCATION;
    return __group.shfl(__result, 0);
}
#undef __INVOCATION
#undef __GATE
