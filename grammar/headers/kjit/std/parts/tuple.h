#include "order.h"

// The elements lie as in the library that is stood in for, and an empty one takes no room.
template <size_t __I, class __T> struct __element {
    [[no_unique_address]] __T __value;
    constexpr __element() : __value() {}
    template <class __U> constexpr __element(int, __U &&__x) : __value(static_cast<__U &&>(__x)) {}
};
template <size_t __I, class __T> struct __element<__I, __T &> {
    __T &__value;
    constexpr __element(int, __T &__x) : __value(__x) {}
    __element(const __element &) = default;
    constexpr __element &operator=(const __element &__x) {
        __value = __x.__value;
        return *this;
    }
};
template <size_t __I, class __T> constexpr __T &__value_of(__element<__I, __T> &__x) { return __x.__value; }
template <size_t __I, class __T> constexpr const __T &__value_of(const __element<__I, __T> &__x) { return __x.__value; }

template <class __Indices, class... __T> struct __elements {
    constexpr __elements(int = 0) {}
};
#ifdef __LIBCUDACXX
template <size_t... __I, class... __T> struct __elements<index_sequence<__I...>, __T...> : __element<__I, __T>... {
    __elements() = default;
    template <class... __U> constexpr __elements(int, __U &&...__x) : __element<__I, __T>(0, static_cast<__U &&>(__x))... {}
};
#else
// The last comes first.
template <size_t __I, size_t... __J, class __T, class... __Rest>
struct __elements<index_sequence<__I, __J...>, __T, __Rest...> : __elements<index_sequence<__J...>, __Rest...>,
                                                                 __element<__I, __T> {
    __elements() = default;
    template <class __U, class... __V>
    constexpr __elements(int, __U &&__x, __V &&...__rest)
        : __elements<index_sequence<__J...>, __Rest...>(0, static_cast<__V &&>(__rest)...),
          __element<__I, __T>(0, static_cast<__U &&>(__x)) {}
};
#endif

template <class... __T> class tuple;
template <class... __T> struct tuple_size<tuple<__T...>> : integral_constant<size_t, sizeof...(__T)> {};
template <size_t __I, class... __T> struct tuple_element<__I, tuple<__T...>> { using type = __type_pack_element<__I, __T...>; };

// What a tuple can be made from or given. Its elements are passed on as they would be by get.
template <class> struct __parts {};
template <class... __U> struct __parts<tuple<__U...>> { using type = tuple<__U...>; };
template <class __A, class __B> struct __parts<pair<__A, __B>> { using type = tuple<__A, __B>; };
template <class __From, class __U>
using __passed = typename __either<__is_lvalue_reference(__From) || __is_const(__From), const __U &, __U &&>::type;

template <class... __T> class tuple : public __elements<index_sequence_for<__T...>, __T...> {
    using __indices = index_sequence_for<__T...>;
    using __base = __elements<__indices, __T...>;

    // 0 if they do not make one, 1 if they do when asked, and 2 if they convert.
    template <class... __U> static constexpr int __fit() {
        if constexpr (sizeof...(__U) != sizeof...(__T) || !sizeof...(__U)) return 0;
        else if constexpr (sizeof...(__U) == 1 && (__is_same(__remove_cvref(__U), tuple) && ...)) return 0;
        else return (__is_constructible(__T, __U) && ...) + (__is_convertible(__U, __T) && ...);
    }
    template <class __From, class... __U> static constexpr int __fit_of(tuple<__U...> *) {
        if constexpr (__is_same(__remove_cvref(__From), tuple)) return 0;
        else if constexpr (__fit<__From>()) return 0;
        else return __fit<__passed<__From, __U>...>();
    }
    template <class __From, class... __U> static constexpr bool __takes(tuple<__U...> *) {
        if constexpr (sizeof...(__U) != sizeof...(__T)) return false;
        else return (__is_assignable(__T &, __passed<__From, __U>) && ...);
    }
    template <class __From> using __parts_of = typename __parts<__remove_cvref(__From)>::type *;

    template <class __From, size_t... __I>
    constexpr tuple(index_sequence<__I...>, __parts<void>, __From &&__x) : __base(0, get<__I>(static_cast<__From &&>(__x))...) {}
    template <class __From, size_t... __I> constexpr tuple &__assign(index_sequence<__I...>, __From &&__x) {
        (void(std::__value_of<__I>(*this) = get<__I>(static_cast<__From &&>(__x))), ...);
        return *this;
    }
    template <size_t... __I> constexpr void __swap_each(index_sequence<__I...>, tuple &__x) {
        (__swap(std::__value_of<__I>(*this), std::__value_of<__I>(__x)), ...);
    }

  public:
    tuple() = default;
    tuple(const tuple &) = default;
    tuple(tuple &&) = default;
#define __CONSTRUCTORS(specifier, fit) \
    template <int __Never = 0, __KJIT_IF(__fit<const __T &...>() + __Never == fit)> \
    specifier constexpr tuple(const __T &...__x) : __base(0, __x...) {} \
    template <class... __U, __KJIT_IF(__fit<__U...>() == fit)> \
    specifier constexpr tuple(__U &&...__x) : __base(0, static_cast<__U &&>(__x)...) {} \
    template <class __From, __KJIT_IF(__fit_of<__From>(__parts_of<__From>()) == fit)> \
    specifier constexpr tuple(__From &&__x) : tuple(__indices(), __parts<void>(), static_cast<__From &&>(__x)) {}
    __CONSTRUCTORS(explicit, 1) __CONSTRUCTORS(, 2)
#undef __CONSTRUCTORS

#ifdef __LIBCUDACXX
    tuple &operator=(const tuple &) = default;
    tuple &operator=(tuple &&) = default;
#else
    // libstdc++'s tuple is not trivially copyable.
    struct __never;
    using __copied = typename __either<(__is_assignable(__T &, const __T &) && ...), const tuple &, const __never &>::type;
    constexpr tuple &operator=(__copied __x) { return __assign(__indices(), __x); }
#endif
    template <class __From = tuple, __KJIT_IF(__takes<__From>(__parts_of<__From>()))>
    constexpr tuple &operator=(__From &&__x) { return __assign(__indices(), static_cast<__From &&>(__x)); }

    constexpr void swap(tuple &__x) { __swap_each(__indices(), __x); }
};
template <class... __T> tuple(__T...) -> tuple<__T...>;
template <class __A, class __B> tuple(pair<__A, __B>) -> tuple<__A, __B>;

#define __PARAMETERS class... __T
#define __WHOLE tuple<__T...>
#define __PART std::__value_of<__I>(__x)
#define __OTHERS , class... __U
#define __OTHER tuple<__U...>
#include "tuple_like.h"

template <class __T, size_t __I> constexpr __T &get(__element<__I, __T> &__x) noexcept { return __x.__value; }
template <class __T, size_t __I> constexpr const __T &get(const __element<__I, __T> &__x) noexcept { return __x.__value; }
template <class __T, size_t __I> constexpr __T &&get(__element<__I, __T> &&__x) noexcept {
    return static_cast<__T &&>(__x.__value);
}

template <class __X, class __Y, size_t... __I>
constexpr bool __all_equal(const __X &__x, const __Y &__y, index_sequence<__I...>) {
    return (bool(std::get<__I>(__x) == std::get<__I>(__y)) && ...);
}
template <class... __T, class... __U> constexpr bool operator==(const tuple<__T...> &__x, const tuple<__U...> &__y) {
    static_assert(sizeof...(__T) == sizeof...(__U), "tuples of different sizes cannot be compared");
    return std::__all_equal(__x, __y, index_sequence_for<__T...>());
}
template <class __Order, size_t __I, class __X, class __Y> constexpr __Order __order_from(const __X &__x, const __Y &__y) {
    if constexpr (__I == tuple_size<__X>::value) {
        return __TIED;
    } else {
        __DECIDE(std::get<__I>(__x), std::get<__I>(__y));
        return std::__order_from<__Order, __I + 1>(__x, __y);
    }
}
template <class... __T, class... __U>
constexpr __ORDER(__order_of<__T, __U>...) operator __BY(const tuple<__T...> &__x, const tuple<__U...> &__y) {
    static_assert(sizeof...(__T) == sizeof...(__U), "tuples of different sizes cannot be compared");
    return std::__order_from<__ORDER(__order_of<__T, __U>...), 0>(__x, __y);
}

template <class... __T> constexpr tuple<decay_t<__T>...> make_tuple(__T &&...__x) {
    return tuple<decay_t<__T>...>(static_cast<__T &&>(__x)...);
}
template <class... __T> constexpr tuple<__T &...> tie(__T &...__x) noexcept { return tuple<__T &...>(__x...); }
template <class... __T> constexpr tuple<__T &&...> forward_as_tuple(__T &&...__x) noexcept {
    return tuple<__T &&...>(static_cast<__T &&>(__x)...);
}
struct __ignored {
    template <class __T> constexpr const __ignored &operator=(const __T &) const { return *this; }
};
inline constexpr __ignored ignore{};

template <class __F, class __X, size_t... __I> constexpr decltype(auto) __apply(__F &&__f, __X &&__x, index_sequence<__I...>) {
    return static_cast<__F &&>(__f)(get<__I>(static_cast<__X &&>(__x))...);
}
template <class __F, class __X> constexpr decltype(auto) apply(__F &&__f, __X &&__x) {
    return std::__apply(static_cast<__F &&>(__f), static_cast<__X &&>(__x),
                        make_index_sequence<tuple_size<__remove_cvref(__X)>::value>());
}
