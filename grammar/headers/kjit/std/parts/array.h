#include "order.h"

template <class __T> struct __no_elements {
    constexpr operator __T *() const noexcept { return nullptr; }
};

template <class __T, size_t __N> struct array {
    using value_type = __T;
    using size_type = size_t;
    using difference_type = ptrdiff_t;
    using reference = __T &;
    using const_reference = const __T &;
    using pointer = __T *;
    using const_pointer = const __T *;
    using iterator = __T *;
    using const_iterator = const __T *;

    typename __either<(__N > 0), __T[__N + !__N], __no_elements<__T>>::type __elements;

    constexpr size_t size() const noexcept { return __N; }
    constexpr size_t max_size() const noexcept { return __N; }
    constexpr bool empty() const noexcept { return !__N; }
#define __ACCESSORS(qualifier) \
    constexpr qualifier __T &operator[](size_t __i) qualifier noexcept { return __elements[__i]; } \
    constexpr qualifier __T &at(size_t __i) qualifier { \
        if (__i >= __N) __trap(); \
        return __elements[__i]; \
    } \
    constexpr qualifier __T &front() qualifier noexcept { return __elements[0]; } \
    constexpr qualifier __T &back() qualifier noexcept { return __elements[__N - !!__N]; } \
    constexpr qualifier __T *data() qualifier noexcept { return __elements; } \
    constexpr qualifier __T *begin() qualifier noexcept { return __elements; } \
    constexpr qualifier __T *end() qualifier noexcept { return __elements + __N; }
    __ACCESSORS() __ACCESSORS(const)
#undef __ACCESSORS
    constexpr const __T *cbegin() const noexcept { return __elements; }
    constexpr const __T *cend() const noexcept { return __elements + __N; }

    constexpr void fill(const __T &__value) {
        for (size_t __i = 0; __i < __N; __i++) __elements[__i] = __value;
    }
    constexpr void swap(array &__x) {
        for (size_t __i = 0; __i < __N; __i++) __swap(__elements[__i], __x[__i]);
    }
};
template <class __T, class... __U, __KJIT_IF((__is_same(__T, __U) && ...))>
array(__T, __U...) -> array<__T, 1 + sizeof...(__U)>;

template <class __T, size_t __N> constexpr bool operator==(const array<__T, __N> &__x, const array<__T, __N> &__y) {
    for (size_t __i = 0; __i < __N; __i++)
        if (!(__x[__i] == __y[__i])) return false;
    return true;
}
template <class __T, size_t __N>
constexpr __ORDER(__order_of<__T>) operator __BY(const array<__T, __N> &__x, const array<__T, __N> &__y) {
    for (size_t __i = 0; __i < __N; __i++) __DECIDE(__x[__i], __y[__i]);
    return __TIED;
}

template <class __T, size_t __N> struct tuple_size<array<__T, __N>> : integral_constant<size_t, __N> {};
template <size_t __I, class __T, size_t __N> struct tuple_element<__I, array<__T, __N>> {
    static_assert(__I < __N, "the index is past the end of the array");
    using type = __T;
};

#if defined(__LIBCUDACXX) || __cplusplus >= 202002L
template <class __T, size_t... __I> constexpr auto __to_array(__T *__x, index_sequence<__I...>) {
    return array<__remove_cv(__T), sizeof...(__I)>{{__x[__I]...}};
}
template <class __T, size_t __N> constexpr array<__T, __N> to_array(const __T (&__x)[__N]) {
    return std::__to_array(__x, make_index_sequence<__N>());
}
#endif

#define __PARAMETERS class __T, size_t __N
#define __WHOLE array<__T, __N>
#define __PART __x.__elements[__I]
#define __OTHERS
#define __OTHER __WHOLE
#include "tuple_like.h"
