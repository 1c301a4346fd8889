// <utility>, less the pair.
#define __CAST __KJIT_MARK("kjit.identity") constexpr
template <class __T> __CAST remove_reference_t<__T> &&move(__T &&__x) noexcept {
    return static_cast<remove_reference_t<__T> &&>(__x);
}
template <class __T> __CAST __T &&forward(remove_reference_t<__T> &__x) noexcept { return static_cast<__T &&>(__x); }
template <class __T> __CAST __T &&forward(remove_reference_t<__T> &&__x) noexcept { return static_cast<__T &&>(__x); }
template <class __T> __CAST const __T &as_const(__T &__x) noexcept { return __x; }
#undef __CAST
template <class __T> constexpr __T *addressof(__T &__x) noexcept { return __builtin_addressof(__x); }

template <class __T, class __U = __T> constexpr __T exchange(__T &__x, __U &&__value) {
    __T __old = static_cast<__T &&>(__x);
    __x = static_cast<__U &&>(__value);
    return __old;
}

template <class __T, __KJIT_IF(__is_constructible(__T, __T) && __is_assignable(__T &, __T))>
constexpr void swap(__T &__x, __T &__y) noexcept(__is_nothrow_constructible(__T, __T) &&
                                                 __is_nothrow_assignable(__T &, __T)) {
    __T __held = static_cast<__T &&>(__x);
    __x = static_cast<__T &&>(__y);
    __y = static_cast<__T &&>(__held);
}
template <class __T, size_t __N, __KJIT_IF(__is_assignable(__remove_all_extents(__T) &, __remove_all_extents(__T)))>
constexpr void swap(__T (&__x)[__N], __T (&__y)[__N]) {
    for (size_t __i = 0; __i < __N; __i++) swap(__x[__i], __y[__i]);
}
// For a class, whose own method would hide the name.
template <class __T> constexpr void __swap(__T &__x, __T &__y) { swap(__x, __y); }
template <class __T, class = void> struct __swappable : false_type {};
template <class __T>
struct __swappable<__T, decltype(void(swap(std::declval<__T &>(), std::declval<__T &>())))> : true_type {};
template <class __T> struct is_swappable : __swappable<__T> {};
template <class __T> inline constexpr bool is_swappable_v = is_swappable<__T>::value;

template <class __T, __T... __Values> struct integer_sequence {
    using value_type = __T;
    static constexpr size_t size() noexcept { return sizeof...(__Values); }
};
template <size_t... __Values> using index_sequence = integer_sequence<size_t, __Values...>;
template <class __T, __T __N> using make_integer_sequence = __make_integer_seq<integer_sequence, __T, __N>;
template <size_t __N> using make_index_sequence = make_integer_sequence<size_t, __N>;
template <class... __T> using index_sequence_for = make_index_sequence<sizeof...(__T)>;

template <class> struct tuple_size;
template <class __T, class = void> struct __size_if_tuple {};
template <class __T>
struct __size_if_tuple<__T, decltype(void(tuple_size<__T>::value))> : integral_constant<size_t, tuple_size<__T>::value> {};
template <class __T> struct tuple_size<const __T> : __size_if_tuple<__T> {};
template <class __T> inline constexpr size_t tuple_size_v = tuple_size<__T>::value;
template <size_t, class> struct tuple_element;
template <size_t __I, class __T> using tuple_element_t = typename tuple_element<__I, __T>::type;
template <size_t __I, class __T> struct tuple_element<__I, const __T> { using type = const tuple_element_t<__I, __T>; };

#ifdef __SINCE_20
template <class __T, class __U> constexpr bool cmp_equal(__T __x, __U __y) noexcept {
    return (__x < 0) == (__y < 0) && __x == __y;
}
template <class __T, class __U> constexpr bool cmp_less(__T __x, __U __y) noexcept {
    return (__x < 0) != (__y < 0) ? __x < 0 : __x < __y;
}
template <class __T, class __U> constexpr bool cmp_not_equal(__T __x, __U __y) noexcept { return !std::cmp_equal(__x, __y); }
template <class __T, class __U> constexpr bool cmp_greater(__T __x, __U __y) noexcept { return std::cmp_less(__y, __x); }
template <class __T, class __U> constexpr bool cmp_less_equal(__T __x, __U __y) noexcept { return !std::cmp_less(__y, __x); }
template <class __T, class __U> constexpr bool cmp_greater_equal(__T __x, __U __y) noexcept { return !std::cmp_less(__x, __y); }
template <class __T, class __U> constexpr bool in_range(__U __x) noexcept { return std::cmp_equal(__T(__x), __x); }
#endif
