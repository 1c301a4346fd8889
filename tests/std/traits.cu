// headers: type_traits utility
struct Empty {};
struct Plain { int a; float b; };
struct Derived final : Plain { char c; };
struct Padded { char c; int i; };
struct Counted { BOTH Counted(int) {} BOTH Counted(const Counted &) {} BOTH ~Counted() {} };
struct MoveOnly { MoveOnly() = default; MoveOnly(MoveOnly &&) = default; MoveOnly &operator=(MoveOnly &&) = default; };
struct Abstract { virtual void f() = 0; };
struct Callable { int operator()(float) const; };
union Either { int i; float f; };
enum Loose { ONE };
enum class Tight : signed char { ONE };

template <class... T> struct List {};
using Objects = List<bool, char, signed char, unsigned short, const int, volatile unsigned, long long, float, const double,
                     wchar_t, char16_t, int *, const char *const, decltype(nullptr), int[3], const float[2][5], Empty,
                     Plain, Derived, Padded, Counted, MoveOnly, Either, Loose, Tight, float4, int Plain::*>;
using Others = List<void, const void, int &, const Plain &, Counted &&, int(float), int (&)(), Abstract,
                    int (Callable::*)(float) const>;
using Integers = List<char, signed char, const unsigned char, short, volatile int, unsigned long, long long, Tight>;

// A number for a type, which is the same for both compilers.
template <class T> struct Code { enum { value = 1 + sizeof(T) }; };
template <> struct Code<void> { enum { value = 30 }; };
template <> struct Code<unsigned> { enum { value = 31 }; };
template <> struct Code<float> { enum { value = 32 }; };
template <> struct Code<unsigned char> { enum { value = 33 }; };
template <> struct Code<unsigned long> { enum { value = 34 }; };
template <> struct Code<unsigned long long> { enum { value = 35 }; };
template <class R, class... A> struct Code<R(A...)> { enum { value = 36 }; };
template <class T> struct Code<const T> { enum { value = 3 * Code<T>::value + 100 }; };
template <class T> struct Code<volatile T> { enum { value = 5 * Code<T>::value + 200 }; };
template <class T> struct Code<const volatile T> { enum { value = 7 * Code<T>::value + 300 }; };
template <class T> struct Code<T *> { enum { value = 11 * Code<T>::value + 400 }; };
template <class T> struct Code<T &> { enum { value = 13 * Code<T>::value + 500 }; };
template <class T> struct Code<T &&> { enum { value = 17 * Code<T>::value + 600 }; };

template <template <class> class Trait, class... T> BOTH long long digest(List<T...>) {
    unsigned long long sum = 0;
    ((sum = sum * 3 + Trait<T>::value), ...);
    return sum;
}
#define TESTS(X) X(is_void) X(is_null_pointer) X(is_integral) X(is_floating_point) X(is_array) X(is_enum) X(is_union) \
    X(is_class) X(is_function) X(is_pointer) X(is_lvalue_reference) X(is_rvalue_reference) X(is_reference) \
    X(is_member_object_pointer) X(is_member_function_pointer) X(is_member_pointer) X(is_fundamental) X(is_arithmetic) \
    X(is_scalar) X(is_object) X(is_compound) X(is_const) X(is_volatile) X(is_trivial) X(is_trivially_copyable) \
    X(is_standard_layout) X(is_empty) X(is_polymorphic) X(is_abstract) X(is_final) X(is_signed) X(is_unsigned) \
    X(is_destructible) X(is_trivially_destructible) X(is_nothrow_destructible) X(is_default_constructible) \
    X(is_copy_constructible) X(is_move_constructible) X(is_copy_assignable) X(is_move_assignable) \
    X(is_trivially_default_constructible) X(is_trivially_copy_constructible) X(is_trivially_move_assignable) \
    X(is_nothrow_move_constructible) X(is_nothrow_copy_assignable) X(is_swappable) X(is_aggregate) X(rank) X(extent)
#define DECLARE_TEST(name) \
    template <class T> struct Try_##name { enum { value = S::name<T>::value + S::name##_v<T> }; };
TESTS(DECLARE_TEST)
#define TYPES(X) X(remove_const) X(remove_volatile) X(remove_cv) X(remove_reference) X(remove_pointer) X(remove_extent) \
    X(remove_all_extents) X(decay) X(add_const) X(add_cv) X(add_lvalue_reference) X(add_rvalue_reference) X(add_pointer)
#define DECLARE_TYPE(name) template <class T> struct Try_##name : Code<S::name##_t<T>> {};
TYPES(DECLARE_TYPE) DECLARE_TYPE(make_signed) DECLARE_TYPE(make_unsigned)
template <class T> struct ToInt { enum { value = S::is_convertible_v<T, int> + S::is_constructible_v<int, T> }; };
template <class T> struct FromInt { enum { value = S::is_constructible_v<T, int> + S::is_assignable_v<T, int> }; };
template <class T> struct Unique : S::has_unique_object_representations<T> {};
template <class T> struct Aligned : S::alignment_of<T> {};

template <class, class = void> struct HasType : S::false_type {};
template <class T> struct HasType<T, S::void_t<typename T::type>> : S::true_type {};
BOTH int dispatch(S::true_type) { return 1; }
BOTH int dispatch(S::false_type) { return 2; }
template <int... N> BOTH int weighted(S::integer_sequence<int, N...>) { return ((N * N) + ... + 0); }

BOTH void compute(const int *in, long long *&out) {
#define PUT_BOTH(name) PUT(digest<Try_##name>(Objects())); PUT(digest<Try_##name>(Others()));
    TESTS(PUT_BOTH)
    TYPES(PUT_BOTH)
    PUT(digest<Try_make_signed>(Integers()));
    PUT(digest<Try_make_unsigned>(Integers()));
    PUT(digest<ToInt>(Objects()));
    PUT(digest<FromInt>(Objects()));
    PUT(digest<Unique>(Objects()));
    PUT(digest<Aligned>(Objects()));
    PUT(S::is_base_of_v<Plain, Derived> + 2 * S::is_base_of_v<Derived, Plain> + 4 * S::is_base_of_v<int, int>);
    PUT(S::extent_v<int[2][5], 1> + 10 * S::extent_v<int[][7], 1> + 100 * S::extent_v<int[2], 3>);
    PUT(Code<S::common_type_t<char, short>>::value);
    PUT(Code<S::common_type_t<const int &, unsigned, float>>::value);
    PUT(Code<S::common_type_t<Derived *, const Plain *>>::value);
    PUT(HasType<S::common_type<Plain, int>>::value + 2 * HasType<S::common_type<int, Plain, int>>::value);
    PUT(HasType<S::underlying_type<int>>::value + 2 * HasType<S::enable_if<false>>::value);
    PUT(Code<S::underlying_type_t<Tight>>::value + Code<S::conditional_t<false, int, float>>::value);
    PUT(Code<S::invoke_result_t<Callable, int>>::value + Code<S::invoke_result_t<int Plain::*, const Plain *>>::value);
    PUT(S::is_invocable_v<Callable, int *> + 2 * S::is_invocable_r_v<long, Callable, int>);
    PUT(S::is_invocable_v<int (Callable::*)(float) const, Callable &, int>);
    PUT(S::conjunction<S::true_type, S::integral_constant<int, 7>>::value + S::disjunction_v<> + S::conjunction_v<>);
    PUT(S::disjunction<S::integral_constant<int, 5>, void>::value + S::negation_v<S::false_type>);
    PUT(dispatch(S::is_same<int, int>()) * 10 + dispatch(S::is_signed<unsigned>()));
    PUT(S::integral_constant<short, 9>{}() + S::bool_constant<true>{});
    PUT(weighted(S::make_integer_sequence<int, 5>()) + S::index_sequence_for<int, int>::size());
    PUT(sizeof(S::aligned_storage_t<20, 8>) * 100 + alignof(S::aligned_storage_t<20, 8>));
#if __cplusplus >= 202002L
    PUT(Code<S::remove_cvref_t<const float &>>::value + Code<S::type_identity_t<int &>>::value);
    PUT(S::is_bounded_array_v<int[2]> + 2 * S::is_unbounded_array_v<int[2]>);
    PUT(S::is_constant_evaluated() + 2 * S::bool_constant<S::is_constant_evaluated()>::value);
    PUT(S::cmp_less(-in[1], 0u) + 2 * S::cmp_equal(-in[1], ~0u) + 4 * S::cmp_greater_equal(~0ul, -in[2]));
    PUT(S::in_range<unsigned char>(in[256]) + 2 * S::in_range<unsigned>(-in[1]) + 4 * S::in_range<short>(in[9]));
#endif
}
