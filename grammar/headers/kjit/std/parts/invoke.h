// What a call gives. Of pointers to members, only the types are of use in a kernel.
template <class __F, class... __A>
constexpr auto __invoke(__F &&__f, __A &&...__arguments)
    -> decltype(static_cast<__F &&>(__f)(static_cast<__A &&>(__arguments)...)) {
    return static_cast<__F &&>(__f)(static_cast<__A &&>(__arguments)...);
}
template <class __C, class __T> using __object = typename __either<__is_base_of(__C, __decay(__T)), __T &&, __remove_pointer(__decay(__T)) &>::type;
template <class __M, class __C, class __T, class... __A>
auto __invoke(__M __C::*__member, __T &&, __A &&...)
    -> decltype((std::declval<__object<__C, __T>>().*__member)(std::declval<__A>()...));
template <class __M, class __C, class __T, __KJIT_IF(!__is_function(__M))>
auto __invoke(__M __C::*__member, __T &&) -> decltype(std::declval<__object<__C, __T>>().*__member);

template <class __F, class... __A> using __invoke_result = decltype(std::__invoke(std::declval<__F>(), std::declval<__A>()...));
template <class, class __F, class... __A> struct __invocation {};
template <class __F, class... __A> struct __invocation<void_t<__invoke_result<__F, __A...>>, __F, __A...> {
    using type = __invoke_result<__F, __A...>;
};
template <class __F, class... __A> struct invoke_result : __invocation<void, __F, __A...> {};
template <class __F, class... __A> using invoke_result_t = typename invoke_result<__F, __A...>::type;
template <class> struct result_of;
template <class __F, class... __A> struct result_of<__F(__A...)> : __invocation<void, __F, __A...> {};
template <class __T> using result_of_t = typename result_of<__T>::type;

template <class __R, class __Call, class = void> struct __gives : false_type {};
template <class __R, class __Call>
struct __gives<__R, __Call, void_t<typename __Call::type>>
    : bool_constant<__is_void(__R) || __is_convertible(typename __Call::type, __R)> {};
template <class __F, class... __A> struct is_invocable : __gives<void, invoke_result<__F, __A...>> {};
template <class __F, class... __A> inline constexpr bool is_invocable_v = is_invocable<__F, __A...>::value;
template <class __R, class __F, class... __A> struct is_invocable_r : __gives<__R, invoke_result<__F, __A...>> {};
template <class __R, class __F, class... __A>
inline constexpr bool is_invocable_r_v = is_invocable_r<__R, __F, __A...>::value;
