#include "order.h"

// Under C++17 a constructor is explicit or not by being declared twice.
#define __BOTH_WAYS(head, first, second, ...) \
    template <__UNWRAP head, __KJIT_IF(__is_convertible(first, __A) && __is_convertible(second, __B))> \
    constexpr pair __VA_ARGS__ \
    template <__UNWRAP head, __KJIT_IF(__is_constructible(__A, first) && __is_constructible(__B, second) && \
                                       !(__is_convertible(first, __A) && __is_convertible(second, __B)))> \
    explicit constexpr pair __VA_ARGS__
#define __UNWRAP(...) __VA_ARGS__

template <class __A, class __B> struct pair {
    using first_type = __A;
    using second_type = __B;
    __A first;
    __B second;

    template <class __C = __A, __KJIT_IF(__is_constructible(__C) && __is_constructible(__B))>
    constexpr pair() : first(), second() {}
    pair(const pair &) = default;
    pair(pair &&) = default;
    __BOTH_WAYS((class __C = __A), const __C &, const __B &, (const __A &__x, const __B &__y) : first(__x), second(__y) {})
    __BOTH_WAYS((class __C = __A, class __D = __B), __C, __D,
                (__C &&__x, __D &&__y) : first(static_cast<__C &&>(__x)), second(static_cast<__D &&>(__y)) {})
    __BOTH_WAYS((class __C, class __D), const __C &, const __D &,
                (const pair<__C, __D> &__x) : first(__x.first), second(__x.second) {})
    __BOTH_WAYS((class __C, class __D), __C, __D,
                (pair<__C, __D> &&__x) : first(static_cast<__C &&>(__x.first)), second(static_cast<__D &&>(__x.second)) {})

#ifdef __LIBCUDACXX
    pair &operator=(const pair &) = default;
    pair &operator=(pair &&) = default;
#else
    // libstdc++'s pair is not trivially copyable.
    struct __never;
    using __copied = typename __either<__is_assignable(__A &, const __A &) && __is_assignable(__B &, const __B &),
                                       const pair &, const __never &>::type;
    constexpr pair &operator=(__copied __x) { return operator= <__A, __B>(__x); }
#endif
    template <class __C, class __D, __KJIT_IF(__is_assignable(__A &, const __C &) && __is_assignable(__B &, const __D &))>
    constexpr pair &operator=(const pair<__C, __D> &__x) {
        first = __x.first;
        second = __x.second;
        return *this;
    }
    template <class __C, class __D, __KJIT_IF(__is_assignable(__A &, __C) && __is_assignable(__B &, __D))>
    constexpr pair &operator=(pair<__C, __D> &&__x) {
        first = static_cast<__C &&>(__x.first);
        second = static_cast<__D &&>(__x.second);
        return *this;
    }

    constexpr void swap(pair &__x) {
        __swap(first, __x.first);
        __swap(second, __x.second);
    }
};
#undef __UNWRAP
#undef __BOTH_WAYS

template <class __A, class __B> pair(__A, __B) -> pair<__A, __B>;
template <class __A, class __B> constexpr pair<decay_t<__A>, decay_t<__B>> make_pair(__A &&__x, __B &&__y) {
    return {static_cast<__A &&>(__x), static_cast<__B &&>(__y)};
}

template <class __A, class __B> constexpr bool operator==(const pair<__A, __B> &__x, const pair<__A, __B> &__y) {
    return __x.first == __y.first && __x.second == __y.second;
}
template <class __A, class __B>
constexpr __ORDER(__order_of<__A>, __order_of<__B>) operator __BY(const pair<__A, __B> &__x, const pair<__A, __B> &__y) {
    __DECIDE(__x.first, __y.first);
    __DECIDE(__x.second, __y.second);
    return __TIED;
}

template <class __A, class __B> struct tuple_size<pair<__A, __B>> : integral_constant<size_t, 2> {};
template <class __A, class __B> struct tuple_element<0, pair<__A, __B>> { using type = __A; };
template <class __A, class __B> struct tuple_element<1, pair<__A, __B>> { using type = __B; };
template <size_t __I, class __P> constexpr auto &__member(__P &__x) {
    if constexpr (__I) return __x.second;
    else return __x.first;
}

#define __PARAMETERS class __A, class __B
#define __WHOLE pair<__A, __B>
#define __PART std::__member<__I>(__x)
#define __OTHERS
#define __OTHER __WHOLE
#include "tuple_like.h"
