// The headers use these builtins of clang 19, which an editor's older clang may lack.
#if !__has_builtin(__is_nothrow_convertible)
template <class __T> void __kjit_take(__T) noexcept;
template <class __T> __T &&__kjit_give() noexcept;
template <class __T, class __U, class = void> constexpr bool __kjit_converts_quietly = __is_void(__T) && __is_void(__U);
template <class __T, class __U>
constexpr bool __kjit_converts_quietly<__T, __U, decltype(__kjit_take<__U>(__kjit_give<__T>()))> =
    noexcept(__kjit_take<__U>(__kjit_give<__T>()));
#define __is_nothrow_convertible(...) __kjit_converts_quietly<__VA_ARGS__>
#endif

#if !__has_builtin(__decay)
namespace __kjit_traits {
#define __ANY(name) template <class __T, class = void> struct name { using type = __T; };
#define __CASE(name, from, ...) template <class __T> struct name<from> { using type = __VA_ARGS__; };
#define __WHERE(name, is_valid, ...) template <class __T> struct name<__T, __void<is_valid>> { using type = __VA_ARGS__; };
template <class> using __void = void;
template <bool> struct __holds;
template <> struct __holds<true> { using type = void; };

__ANY(__no_const) __CASE(__no_const, const __T, __T)
__ANY(__no_volatile) __CASE(__no_volatile, volatile __T, __T)
__ANY(__no_reference) __CASE(__no_reference, __T &, __T) __CASE(__no_reference, __T &&, __T)
__ANY(__lvalue) __WHERE(__lvalue, __T &, __T &)
__ANY(__rvalue) __WHERE(__rvalue, __T &, __T &&)
__ANY(__pointer) __WHERE(__pointer, typename __no_reference<__T>::type *, typename __no_reference<__T>::type *)
__ANY(__no_pointer) __CASE(__no_pointer, __T *, __T) __CASE(__no_pointer, __T *const, __T)
__CASE(__no_pointer, __T *volatile, __T) __CASE(__no_pointer, __T *const volatile, __T)
__ANY(__element) __CASE(__element, __T[], __T)
template <class __T, unsigned long __N> struct __element<__T[__N]> { using type = __T; };
__ANY(__innermost) __WHERE(__innermost, typename __holds<__is_array(__T)>::type, typename __innermost<typename __element<__T>::type>::type)

template <class __T> using __no_cv = typename __no_const<typename __no_volatile<__T>::type>::type;
template <class __T, class = void> struct __decayed { using type = __no_cv<__T>; };
__WHERE(__decayed, typename __holds<__is_array(__T) || __is_function(__T)>::type, typename __element<__T>::type *)

template <class __T> struct __signs : __signs<__underlying_type(__T)> {};
#define __SIGNS(integer) \
    template <> struct __signs<signed integer> { using __with = signed integer; using __without = unsigned integer; }; \
    template <> struct __signs<unsigned integer> : __signs<signed integer> {};
__SIGNS(char) __SIGNS(short) __SIGNS(int) __SIGNS(long) __SIGNS(long long) __SIGNS(__int128)
template <> struct __signs<char> : __signs<signed char> {};
#undef __SIGNS
#undef __WHERE
#undef __CASE
#undef __ANY
}
#define __KJIT_TRAIT(name, ...) typename ::__kjit_traits::name<__VA_ARGS__>::type
#define __remove_const(...) __KJIT_TRAIT(__no_const, __VA_ARGS__)
#define __remove_volatile(...) __KJIT_TRAIT(__no_volatile, __VA_ARGS__)
#define __remove_cv(...) ::__kjit_traits::__no_cv<__VA_ARGS__>
#define __remove_reference_t(...) __KJIT_TRAIT(__no_reference, __VA_ARGS__)
#define __remove_cvref(...) __remove_cv(__remove_reference_t(__VA_ARGS__))
#define __remove_pointer(...) __KJIT_TRAIT(__no_pointer, __VA_ARGS__)
#define __remove_extent(...) __KJIT_TRAIT(__element, __VA_ARGS__)
#define __remove_all_extents(...) __KJIT_TRAIT(__innermost, __VA_ARGS__)
#define __add_lvalue_reference(...) __KJIT_TRAIT(__lvalue, __VA_ARGS__)
#define __add_rvalue_reference(...) __KJIT_TRAIT(__rvalue, __VA_ARGS__)
#define __add_pointer(...) __KJIT_TRAIT(__pointer, __VA_ARGS__)
#define __decay(...) __KJIT_TRAIT(__decayed, __remove_reference_t(__VA_ARGS__))
#define __make_signed(...) typename ::__kjit_traits::__signs<__remove_cv(__VA_ARGS__)>::__with
#define __make_unsigned(...) typename ::__kjit_traits::__signs<__remove_cv(__VA_ARGS__)>::__without
#define __is_bounded_array(...) (__is_array(__VA_ARGS__) && __array_extent(__VA_ARGS__, 0) > 0)
#define __is_unbounded_array(...) (__is_array(__VA_ARGS__) && __array_extent(__VA_ARGS__, 0) == 0)
// Kernels have no exceptions.
#define __is_nothrow_destructible(...) (!__is_void(__VA_ARGS__) && !__is_function(__VA_ARGS__))
#define __is_destructible(...) __is_nothrow_destructible(__VA_ARGS__)
#endif
