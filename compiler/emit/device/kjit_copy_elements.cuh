template <class Group, class Element>
static __device__ __forceinline__ void kjit_copy_elements(Group group, Element *destination, size_t room,
                                                          const volatile void *source, size_t count) {
    kjit_copy_async<alignof(Element)>(group, destination, source, (room < count ? room : count) * sizeof(Element));
}
