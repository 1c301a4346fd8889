// Each is built of the same parts as the standard's, so that the same ones are more constrained than others.
template <class __T, class __U> concept __same = __is_same(__T, __U);
template <class __T, class __U> concept same_as = __same<__T, __U> && __same<__U, __T>;
template <class __T, class __Base>
concept derived_from = __is_base_of(__Base, __T) && __is_convertible(const volatile __T *, const volatile __Base *);
template <class __T, class __U>
concept convertible_to = __is_convertible(__T, __U) && requires { static_cast<__U>(std::declval<__T>()); };
template <class __T> concept integral = is_integral_v<__T>;
template <class __T> concept signed_integral = integral<__T> && is_signed_v<__T>;
template <class __T> concept unsigned_integral = integral<__T> && !signed_integral<__T>;
template <class __T> concept floating_point = is_floating_point_v<__T>;

template <class __T, class __U>
concept assignable_from = __is_lvalue_reference(__T) && requires(__T __x, __U &&__y) {
    { __x = static_cast<__U &&>(__y) } -> same_as<__T>;
};
template <class __T> concept swappable = is_swappable_v<__T>;
template <class __T> concept destructible = __is_nothrow_destructible(__T);
template <class __T, class... __A> concept constructible_from = destructible<__T> && __is_constructible(__T, __A...);
template <class __T> concept default_initializable = constructible_from<__T> && !__is_const(__T) && requires { __T{}; };
template <class __T> concept move_constructible = constructible_from<__T, __T> && convertible_to<__T, __T>;
template <class __T, class __From> concept __copies_from = constructible_from<__T, __From> && convertible_to<__From, __T>;
template <class __T>
concept copy_constructible = move_constructible<__T> && __copies_from<__T, __T &> && __copies_from<__T, const __T &> &&
                             __copies_from<__T, const __T>;
template <class __T>
concept movable = __is_object(__T) && move_constructible<__T> && assignable_from<__T &, __T> && swappable<__T>;
template <class __T>
concept copyable = copy_constructible<__T> && movable<__T> && assignable_from<__T &, __T &> &&
                   assignable_from<__T &, const __T &> && assignable_from<__T &, const __T>;
template <class __T> concept semiregular = copyable<__T> && default_initializable<__T>;

template <class __T>
concept equality_comparable = requires(const __remove_reference_t(__T) &__x) {
    { __x == __x } -> convertible_to<bool>;
    { __x != __x } -> convertible_to<bool>;
};
template <class __T>
concept totally_ordered = equality_comparable<__T> && requires(const __remove_reference_t(__T) &__x) {
    { __x < __x } -> convertible_to<bool>;
    { __x > __x } -> convertible_to<bool>;
    { __x <= __x } -> convertible_to<bool>;
    { __x >= __x } -> convertible_to<bool>;
};
template <class __T> concept regular = semiregular<__T> && equality_comparable<__T>;

template <class __F, class... __A> concept invocable = is_invocable_v<__F, __A...>;
template <class __F, class... __A> concept regular_invocable = invocable<__F, __A...>;
template <class __F, class... __A>
concept predicate = regular_invocable<__F, __A...> && convertible_to<invoke_result_t<__F, __A...>, bool>;
