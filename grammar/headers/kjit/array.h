// An array with its shape, as a kernel's parameter. Strides count elements. compiler/passes/arrays.c knows these members.
#pragma once
namespace kjit {
template <class __T, int __Rank> struct array {
    static_assert(__Rank >= 1 && __Rank <= 6, "a kjit::array has 1 to 6 axes");
    __T *__data;
    long long __shape[__Rank], __strides[__Rank];

    __T *data() const { return __data; }
    long long shape(int __axis) const { return __shape[__axis]; }
    long long stride(int __axis) const { return __strides[__axis]; }
    long long size() const {
        long long __count = 1;
        for (int __axis = 0; __axis < __Rank; __axis++) __count *= __shape[__axis];
        return __count;
    }
    operator array<const __T, __Rank>() const { return *(const array<const __T, __Rank> *)this; }
#define __AT(count, offset, ...) \
    __T &operator()(__VA_ARGS__) const { static_assert(__Rank == count, "a kjit::array takes one index for each of its axes"); return __data[offset]; }
#define __I(n) long long __i##n
#define __S(n) __i##n * __strides[n]
    __AT(1, __S(0), __I(0))
    __AT(2, __S(0) + __S(1), __I(0), __I(1))
    __AT(3, __S(0) + __S(1) + __S(2), __I(0), __I(1), __I(2))
    __AT(4, __S(0) + __S(1) + __S(2) + __S(3), __I(0), __I(1), __I(2), __I(3))
    __AT(5, __S(0) + __S(1) + __S(2) + __S(3) + __S(4), __I(0), __I(1), __I(2), __I(3), __I(4))
    __AT(6, __S(0) + __S(1) + __S(2) + __S(3) + __S(4) + __S(5), __I(0), __I(1), __I(2), __I(3), __I(4), __I(5))
#undef __AT
#undef __I
#undef __S
};
}
