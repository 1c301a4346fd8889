#pragma once
namespace cuda {
template <size_t Alignment> struct aligned_size_t {
    static_assert(Alignment && !(Alignment & (Alignment - 1)), "the alignment of cuda::aligned_size_t must be a power of two");
    static constexpr size_t align = Alignment;
    size_t value;
    __KJIT_MARK("kjit.aggregate") explicit constexpr aligned_size_t(size_t size) : value(size) {}
    constexpr operator size_t() const { return value; }
};
}
