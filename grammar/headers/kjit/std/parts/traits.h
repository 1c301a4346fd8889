// The traits that answer a question.
template <class __T, __T __Value> struct integral_constant {
    static constexpr __T value = __Value;
    using value_type = __T;
    using type = integral_constant;
    constexpr operator __T() const noexcept { return __Value; }
    constexpr __T operator()() const noexcept { return __Value; }
};
template <bool __Value> using bool_constant = integral_constant<bool, __Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
template <class...> using void_t = void;
template <class __T> __add_rvalue_reference(__T) declval() noexcept;

// The variable asks the struct, which programs specialise for their own types.
#define __BUILT_IN(name) __TEST(name, __##name(__T))
#define __TEST(name, ...) \
    template <class __T> struct name : bool_constant<__VA_ARGS__> {}; \
    template <class __T> inline constexpr bool name##_v = name<__T>::value;
#define __SIZE(name, ...) \
    template <class __T> struct name : integral_constant<size_t, __VA_ARGS__> {}; \
    template <class __T> inline constexpr size_t name##_v = name<__T>::value;
#define __RELATION(name, ...) \
    template <class __T, class __U> struct name : bool_constant<__VA_ARGS__> {}; \
    template <class __T, class __U> inline constexpr bool name##_v = name<__T, __U>::value;

__BUILT_IN(is_void) __BUILT_IN(is_integral) __BUILT_IN(is_floating_point) __BUILT_IN(is_array) __BUILT_IN(is_enum)
__BUILT_IN(is_union) __BUILT_IN(is_class) __BUILT_IN(is_function) __BUILT_IN(is_pointer)
__BUILT_IN(is_lvalue_reference) __BUILT_IN(is_rvalue_reference) __BUILT_IN(is_reference)
__BUILT_IN(is_member_object_pointer) __BUILT_IN(is_member_function_pointer) __BUILT_IN(is_member_pointer)
__BUILT_IN(is_object) __BUILT_IN(is_const) __BUILT_IN(is_volatile)
__BUILT_IN(is_trivial) __BUILT_IN(is_trivially_copyable) __BUILT_IN(is_standard_layout) __BUILT_IN(is_pod)
__BUILT_IN(is_empty) __BUILT_IN(is_polymorphic) __BUILT_IN(is_abstract) __BUILT_IN(is_final) __BUILT_IN(is_aggregate)
__BUILT_IN(is_destructible) __BUILT_IN(is_trivially_destructible) __BUILT_IN(is_nothrow_destructible)
__BUILT_IN(has_virtual_destructor) __BUILT_IN(has_unique_object_representations)
__TEST(is_null_pointer, __is_same(__remove_cv(__T), decltype(nullptr)))

// Programs make half a floating-point type by specialising one trait, and these follow it.
__TEST(is_arithmetic, is_integral<__T>::value || is_floating_point<__T>::value)
__TEST(is_scalar, __is_scalar(__T) || is_arithmetic<__T>::value)
__TEST(is_fundamental, __is_fundamental(__T) || is_arithmetic<__T>::value)
__TEST(is_compound, !is_fundamental<__T>::value)
__TEST(is_signed, __is_arithmetic(__T) ? __is_signed(__T) : is_floating_point<__T>::value)
__TEST(is_unsigned, __is_arithmetic(__T) && !__is_signed(__T))

__SIZE(alignment_of, alignof(__T))
__SIZE(rank, __array_rank(__T))
template <class __T, unsigned __Axis = 0> struct extent : integral_constant<size_t, 0> {};
template <class __T, size_t __N> struct extent<__T[__N], 0> : integral_constant<size_t, __N> {};
template <class __T, size_t __N, unsigned __Axis> struct extent<__T[__N], __Axis> : extent<__T, __Axis - 1> {};
template <class __T> struct extent<__T[], 0> : integral_constant<size_t, 0> {};
template <class __T, unsigned __Axis> struct extent<__T[], __Axis> : extent<__T, __Axis - 1> {};
template <class __T, unsigned __Axis = 0> inline constexpr size_t extent_v = extent<__T, __Axis>::value;

__RELATION(is_same, __is_same(__T, __U))
__RELATION(is_base_of, __is_base_of(__T, __U))
__RELATION(is_convertible, __is_convertible(__T, __U))

#define __LIFE(how) \
    template <class __T, class... __A> \
    struct is_##how##constructible : bool_constant<__is_##how##constructible(__T, __A...)> {}; \
    template <class __T, class... __A> \
    inline constexpr bool is_##how##constructible_v = is_##how##constructible<__T, __A...>::value; \
    __RELATION(is_##how##assignable, __is_##how##assignable(__T, __U)) \
    __TEST(is_##how##default_constructible, __is_##how##constructible(__T)) \
    __TEST(is_##how##copy_constructible, __is_##how##constructible(__T, __add_lvalue_reference(const __T))) \
    __TEST(is_##how##move_constructible, __is_##how##constructible(__T, __add_rvalue_reference(__T))) \
    __TEST(is_##how##copy_assignable, \
           __is_##how##assignable(__add_lvalue_reference(__T), __add_lvalue_reference(const __T))) \
    __TEST(is_##how##move_assignable, __is_##how##assignable(__add_lvalue_reference(__T), __add_rvalue_reference(__T)))
__LIFE() __LIFE(trivially_) __LIFE(nothrow_)

template <bool __First, class __T, class __U> struct __either { using type = __T; };
template <class __T, class __U> struct __either<false, __T, __U> { using type = __U; };
template <class...> struct conjunction : true_type {};
template <class __B> struct conjunction<__B> : __B {};
template <class __B, class... __Rest>
struct conjunction<__B, __Rest...> : __either<bool(__B::value), conjunction<__Rest...>, __B>::type {};
template <class... __B> inline constexpr bool conjunction_v = conjunction<__B...>::value;
template <class...> struct disjunction : false_type {};
template <class __B> struct disjunction<__B> : __B {};
template <class __B, class... __Rest>
struct disjunction<__B, __Rest...> : __either<bool(__B::value), __B, disjunction<__Rest...>>::type {};
template <class... __B> inline constexpr bool disjunction_v = disjunction<__B...>::value;
__TEST(negation, !bool(__T::value))

#ifdef __SINCE_20
__BUILT_IN(is_bounded_array) __BUILT_IN(is_unbounded_array)
__RELATION(is_nothrow_convertible, __is_nothrow_convertible(__T, __U))
constexpr bool is_constant_evaluated() noexcept { return __builtin_is_constant_evaluated(); }
#endif

#undef __LIFE
#undef __RELATION
#undef __SIZE
#undef __TEST
#undef __BUILT_IN
