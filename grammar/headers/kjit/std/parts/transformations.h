// The traits that give a type.
#define __ALIAS(name) template <class __T> using name##_t = typename name<__T>::type;
#define __GIVES(name, ...) \
    template <class __T> struct name { using type = __VA_ARGS__; }; \
    __ALIAS(name)
#define __BUILT_IN(name) __GIVES(name, __##name(__T))

__BUILT_IN(remove_const) __BUILT_IN(remove_volatile) __BUILT_IN(remove_cv) __BUILT_IN(remove_pointer)
__BUILT_IN(remove_extent) __BUILT_IN(remove_all_extents) __BUILT_IN(decay)
__BUILT_IN(add_lvalue_reference) __BUILT_IN(add_rvalue_reference) __BUILT_IN(add_pointer)
__BUILT_IN(make_signed) __BUILT_IN(make_unsigned)
__GIVES(remove_reference, __remove_reference_t(__T))
__GIVES(add_const, const __T)
__GIVES(add_volatile, volatile __T)
__GIVES(add_cv, const volatile __T)
#ifdef __SINCE_20
__BUILT_IN(remove_cvref)
__GIVES(type_identity, __T)
#endif

template <class __T, bool = __is_enum(__T)> struct __underlying {};
template <class __T> struct __underlying<__T, true> { using type = __underlying_type(__T); };
template <class __T> struct underlying_type : __underlying<__T> {};
__ALIAS(underlying_type)

template <bool, class __T = void> struct enable_if {};
template <class __T> struct enable_if<true, __T> { using type = __T; };
template <bool __Holds, class __T = void> using enable_if_t = typename enable_if<__Holds, __T>::type;
template <bool, class __T, class __U> struct conditional { using type = __T; };
template <class __T, class __U> struct conditional<false, __T, __U> { using type = __U; };
template <bool __First, class __T, class __U> using conditional_t = typename conditional<__First, __T, __U>::type;

template <class...> struct common_type {};
template <class... __T> using common_type_t = typename common_type<__T...>::type;
template <class __T, class __U, class = void> struct __common {};
template <class __T, class __U>
struct __common<__T, __U, decltype(void(true ? std::declval<__T>() : std::declval<__U>()))> {
    using type = __decay(decltype(true ? std::declval<__T>() : std::declval<__U>()));
};
template <class, class...> struct __common_of_many {};
template <class __T, class __U, class... __Rest>
struct __common_of_many<void_t<common_type_t<__T, __U>>, __T, __U, __Rest...>
    : common_type<common_type_t<__T, __U>, __Rest...> {};
template <class __T> struct common_type<__T> : common_type<__T, __T> {};
// A program's specialisation is for the plain types.
template <class __T, class __U>
struct common_type<__T, __U> : __either<__is_same(__T, __decay(__T)) && __is_same(__U, __decay(__U)),
                                        __common<__T, __U>, common_type<__decay(__T), __decay(__U)>>::type {};
template <class __T, class __U, class __V, class... __Rest>
struct common_type<__T, __U, __V, __Rest...> : __common_of_many<void, __T, __U, __V, __Rest...> {};

// Only the form with an alignment is here, since the two libraries have different defaults.
template <size_t __Size, size_t __Alignment> struct aligned_storage {
    struct __attribute__((aligned(__Alignment))) type { unsigned char __bytes[__Size]; };
};
template <size_t __Size, size_t __Alignment>
using aligned_storage_t = typename aligned_storage<__Size, __Alignment>::type;

#undef __BUILT_IN
#undef __GIVES
#undef __ALIAS
