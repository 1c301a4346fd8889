/* The machinery of KJIT_LAUNCH and KJIT_PREPARE. Include kjit.h, which documents them. */
#ifndef KJIT_LAUNCH_H
#define KJIT_LAUNCH_H

/* The C types that a raw pointer is checked against. Plain char is left untyped, since C uses it for any bytes. */
// clang-format off
#define KJIT_POINTER_TARGETS_(X) \
    X(bool, KJIT_BOOL) X(signed char, KJIT_I8) X(unsigned char, KJIT_U8) X(short, KJIT_I16) \
    X(unsigned short, KJIT_U16) X(int, KJIT_I32) X(unsigned, KJIT_U32) X(long, KJIT_I64) X(unsigned long, KJIT_U64) \
    X(long long, KJIT_I64) X(unsigned long long, KJIT_U64) X(float, KJIT_F32) X(double, KJIT_F64)
// clang-format on

#if defined(__cplusplus) && __cplusplus >= 201103L

#include <type_traits>

namespace kjit_detail {

template <class T> using when = typename std::enable_if<T::value, kjit_arg>::type;

inline kjit_type target_type(const volatile void *) { return KJIT_UNTYPED; }
#define KJIT_TARGET_(type, tag) \
    inline kjit_type target_type(const volatile type *) { return tag; }
KJIT_POINTER_TARGETS_(KJIT_TARGET_)

inline kjit_arg tag(const kjit_arg &arg) { return arg; }
inline kjit_arg tag(kjit_array *array) { return kjit_arg_array(array); }
inline kjit_arg tag(kjit_texture *texture) { return kjit_arg_texture(texture); }
inline kjit_arg tag(decltype(nullptr)) { return kjit_arg_pointer(nullptr); }
template <class T> kjit_arg tag(T *pointer) { return kjit_arg_typed_pointer(pointer, target_type(pointer)); }
template <class T> when<std::is_floating_point<T>> tag(T value) { return kjit_arg_float(static_cast<double>(value)); }
template <class T> when<std::is_integral<T>> tag(T value) {
    return value > T() ? kjit_arg_uint(static_cast<uint64_t>(value)) : kjit_arg_int(static_cast<int64_t>(value));
}
template <class T> when<std::is_enum<T>> tag(T value) {
    return tag(static_cast<typename std::underlying_type<T>::type>(value));
}
template <class T>
when<std::integral_constant<bool, std::is_class<T>::value || std::is_union<T>::value>> tag(const T &value) {
    return kjit_arg_struct(&value, sizeof value);
}

template <class Function, class... Ts>
kjit_status call(Function function, kjit_kernel *kernel, const kjit_config &config, const Ts &...values) {
    const kjit_arg args[] = {tag(values)..., kjit_arg_int(0)};
    return function(kernel, &config, args, sizeof...(values));
}

template <class... Ts>
kjit_status update(kjit_graph *graph, size_t launch, const kjit_config &config, const Ts &...values) {
    const kjit_arg args[] = {tag(values)..., kjit_arg_int(0)};
    return kjit_graph_update(graph, launch, &config, args, sizeof...(values));
}

} // namespace kjit_detail

#define KJIT_LAUNCH(...) kjit_detail::call(kjit_launch, __VA_ARGS__)
#define KJIT_PREPARE(...) kjit_detail::call(kjit_kernel_prepare, __VA_ARGS__)
#define KJIT_UPDATE(...) kjit_detail::update(__VA_ARGS__)

#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L

/* _Generic cannot tell a struct from a pointer or a bit-field, so the compiler's type classes do that. Every branch
 * must compile for every type: KJIT_ONLY_ puts a harmless value in the branches that are not taken. */
#define KJIT_CLASS_(x) __builtin_classify_type(x)
#define KJIT_IS_INTEGER_(x) (KJIT_CLASS_(x) >= 1 && KJIT_CLASS_(x) <= 4)
#define KJIT_IS_FLOAT_(x) (KJIT_CLASS_(x) == 8)
/* A complex number is passed as the struct of its two parts. */
#define KJIT_IS_STRUCT_(x) (KJIT_CLASS_(x) == 9 || KJIT_CLASS_(x) == 12 || KJIT_CLASS_(x) == 13)
#define KJIT_ONLY_(test, x, otherwise) __builtin_choose_expr(test, x, otherwise)

#define KJIT_INTEGER_(x) _Generic((x) + 0LL, unsigned long long: kjit_arg_uint, default: kjit_arg_int)(x)
#define KJIT_TARGET_(type, tag) type * : tag, const type * : tag,
#define KJIT_POINTER_(x)                                                  \
    _Generic((x),                                                         \
        kjit_array *: kjit_arg_array((kjit_array *)(uintptr_t)(x)),       \
        const kjit_array *: kjit_arg_array((kjit_array *)(uintptr_t)(x)), \
        kjit_texture *: kjit_arg_texture((kjit_texture *)(uintptr_t)(x)), \
        default: kjit_arg_typed_pointer((x),                              \
                                        _Generic((x), KJIT_POINTER_TARGETS_(KJIT_TARGET_) default: KJIT_UNTYPED)))
#define KJIT_STRUCT_(x) _Generic((x), kjit_arg: (x), default: kjit_arg_struct((__typeof__(x)[1]){x}, sizeof(x)))

#define KJIT_ARG_(x)                                                                                                   \
    KJIT_ONLY_(                                                                                                        \
        KJIT_IS_INTEGER_(x), KJIT_INTEGER_(KJIT_ONLY_(KJIT_IS_INTEGER_(x), x, 0)),                                     \
        KJIT_ONLY_(KJIT_IS_FLOAT_(x), kjit_arg_float(KJIT_ONLY_(KJIT_IS_FLOAT_(x), x, 0)),                             \
                   KJIT_ONLY_(KJIT_IS_STRUCT_(x), KJIT_STRUCT_(KJIT_ONLY_(KJIT_IS_STRUCT_(x), x, 0)),                  \
                              KJIT_POINTER_(KJIT_ONLY_(KJIT_IS_INTEGER_(x) || KJIT_IS_FLOAT_(x) || KJIT_IS_STRUCT_(x), \
                                                       (void *)0, x)))))

/* The list ends in a filler, so that no variadic macro is ever given an empty tail. */
#define KJIT_LAUNCH(kernel, ...) KJIT_CALL_(kjit_launch_by_value_, kernel, __VA_ARGS__, ~)
#define KJIT_PREPARE(kernel, ...) KJIT_CALL_(kjit_prepare_by_value_, kernel, __VA_ARGS__, ~)
#define KJIT_UPDATE(graph, launch, ...) \
    KJIT_CALL_(kjit_update_by_value_, ((kjit_graph_launch_){graph, (size_t)(launch)}), __VA_ARGS__, ~)
#define KJIT_CALL_(call, kernel, config, ...) \
    KJIT_CALL_COUNTED_(call, kernel, config, KJIT_COUNT_(__VA_ARGS__), __VA_ARGS__)
#define KJIT_CALL_COUNTED_(call, kernel, config, count, ...) \
    call(kernel, config, (const kjit_arg[]){KJIT_PASTE_(KJIT_ARGS_, count)(__VA_ARGS__)}, count)
#define KJIT_PASTE_(a, b) a##b

#define KJIT_COUNT_(...)                                                                                               \
    KJIT_PICK_(__VA_ARGS__, 64, 63, 62, 61, 60, 59, 58, 57, 56, 55, 54, 53, 52, 51, 50, 49, 48, 47, 46, 45, 44, 43,    \
               42, 41, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, \
               16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~)
#define KJIT_PICK_(_0, _1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17, _18, _19, _20, _21, \
                   _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32, _33, _34, _35, _36, _37, _38, _39, _40, _41, \
                   _42, _43, _44, _45, _46, _47, _48, _49, _50, _51, _52, _53, _54, _55, _56, _57, _58, _59, _60, _61, \
                   _62, _63, _64, count, ...)                                                                          \
    count
#define KJIT_ARGS_0(filler) kjit_arg_int(0)
#define KJIT_ARGS_1(x, ...) KJIT_ARG_(x), KJIT_ARGS_0(__VA_ARGS__)
#define KJIT_ARGS_2(x, ...) KJIT_ARG_(x), KJIT_ARGS_1(__VA_ARGS__)
#define KJIT_ARGS_3(x, ...) KJIT_ARG_(x), KJIT_ARGS_2(__VA_ARGS__)
#define KJIT_ARGS_4(x, ...) KJIT_ARG_(x), KJIT_ARGS_3(__VA_ARGS__)
#define KJIT_ARGS_5(x, ...) KJIT_ARG_(x), KJIT_ARGS_4(__VA_ARGS__)
#define KJIT_ARGS_6(x, ...) KJIT_ARG_(x), KJIT_ARGS_5(__VA_ARGS__)
#define KJIT_ARGS_7(x, ...) KJIT_ARG_(x), KJIT_ARGS_6(__VA_ARGS__)
#define KJIT_ARGS_8(x, ...) KJIT_ARG_(x), KJIT_ARGS_7(__VA_ARGS__)
#define KJIT_ARGS_9(x, ...) KJIT_ARG_(x), KJIT_ARGS_8(__VA_ARGS__)
#define KJIT_ARGS_10(x, ...) KJIT_ARG_(x), KJIT_ARGS_9(__VA_ARGS__)
#define KJIT_ARGS_11(x, ...) KJIT_ARG_(x), KJIT_ARGS_10(__VA_ARGS__)
#define KJIT_ARGS_12(x, ...) KJIT_ARG_(x), KJIT_ARGS_11(__VA_ARGS__)
#define KJIT_ARGS_13(x, ...) KJIT_ARG_(x), KJIT_ARGS_12(__VA_ARGS__)
#define KJIT_ARGS_14(x, ...) KJIT_ARG_(x), KJIT_ARGS_13(__VA_ARGS__)
#define KJIT_ARGS_15(x, ...) KJIT_ARG_(x), KJIT_ARGS_14(__VA_ARGS__)
#define KJIT_ARGS_16(x, ...) KJIT_ARG_(x), KJIT_ARGS_15(__VA_ARGS__)
#define KJIT_ARGS_17(x, ...) KJIT_ARG_(x), KJIT_ARGS_16(__VA_ARGS__)
#define KJIT_ARGS_18(x, ...) KJIT_ARG_(x), KJIT_ARGS_17(__VA_ARGS__)
#define KJIT_ARGS_19(x, ...) KJIT_ARG_(x), KJIT_ARGS_18(__VA_ARGS__)
#define KJIT_ARGS_20(x, ...) KJIT_ARG_(x), KJIT_ARGS_19(__VA_ARGS__)
#define KJIT_ARGS_21(x, ...) KJIT_ARG_(x), KJIT_ARGS_20(__VA_ARGS__)
#define KJIT_ARGS_22(x, ...) KJIT_ARG_(x), KJIT_ARGS_21(__VA_ARGS__)
#define KJIT_ARGS_23(x, ...) KJIT_ARG_(x), KJIT_ARGS_22(__VA_ARGS__)
#define KJIT_ARGS_24(x, ...) KJIT_ARG_(x), KJIT_ARGS_23(__VA_ARGS__)
#define KJIT_ARGS_25(x, ...) KJIT_ARG_(x), KJIT_ARGS_24(__VA_ARGS__)
#define KJIT_ARGS_26(x, ...) KJIT_ARG_(x), KJIT_ARGS_25(__VA_ARGS__)
#define KJIT_ARGS_27(x, ...) KJIT_ARG_(x), KJIT_ARGS_26(__VA_ARGS__)
#define KJIT_ARGS_28(x, ...) KJIT_ARG_(x), KJIT_ARGS_27(__VA_ARGS__)
#define KJIT_ARGS_29(x, ...) KJIT_ARG_(x), KJIT_ARGS_28(__VA_ARGS__)
#define KJIT_ARGS_30(x, ...) KJIT_ARG_(x), KJIT_ARGS_29(__VA_ARGS__)
#define KJIT_ARGS_31(x, ...) KJIT_ARG_(x), KJIT_ARGS_30(__VA_ARGS__)
#define KJIT_ARGS_32(x, ...) KJIT_ARG_(x), KJIT_ARGS_31(__VA_ARGS__)
#define KJIT_ARGS_33(x, ...) KJIT_ARG_(x), KJIT_ARGS_32(__VA_ARGS__)
#define KJIT_ARGS_34(x, ...) KJIT_ARG_(x), KJIT_ARGS_33(__VA_ARGS__)
#define KJIT_ARGS_35(x, ...) KJIT_ARG_(x), KJIT_ARGS_34(__VA_ARGS__)
#define KJIT_ARGS_36(x, ...) KJIT_ARG_(x), KJIT_ARGS_35(__VA_ARGS__)
#define KJIT_ARGS_37(x, ...) KJIT_ARG_(x), KJIT_ARGS_36(__VA_ARGS__)
#define KJIT_ARGS_38(x, ...) KJIT_ARG_(x), KJIT_ARGS_37(__VA_ARGS__)
#define KJIT_ARGS_39(x, ...) KJIT_ARG_(x), KJIT_ARGS_38(__VA_ARGS__)
#define KJIT_ARGS_40(x, ...) KJIT_ARG_(x), KJIT_ARGS_39(__VA_ARGS__)
#define KJIT_ARGS_41(x, ...) KJIT_ARG_(x), KJIT_ARGS_40(__VA_ARGS__)
#define KJIT_ARGS_42(x, ...) KJIT_ARG_(x), KJIT_ARGS_41(__VA_ARGS__)
#define KJIT_ARGS_43(x, ...) KJIT_ARG_(x), KJIT_ARGS_42(__VA_ARGS__)
#define KJIT_ARGS_44(x, ...) KJIT_ARG_(x), KJIT_ARGS_43(__VA_ARGS__)
#define KJIT_ARGS_45(x, ...) KJIT_ARG_(x), KJIT_ARGS_44(__VA_ARGS__)
#define KJIT_ARGS_46(x, ...) KJIT_ARG_(x), KJIT_ARGS_45(__VA_ARGS__)
#define KJIT_ARGS_47(x, ...) KJIT_ARG_(x), KJIT_ARGS_46(__VA_ARGS__)
#define KJIT_ARGS_48(x, ...) KJIT_ARG_(x), KJIT_ARGS_47(__VA_ARGS__)
#define KJIT_ARGS_49(x, ...) KJIT_ARG_(x), KJIT_ARGS_48(__VA_ARGS__)
#define KJIT_ARGS_50(x, ...) KJIT_ARG_(x), KJIT_ARGS_49(__VA_ARGS__)
#define KJIT_ARGS_51(x, ...) KJIT_ARG_(x), KJIT_ARGS_50(__VA_ARGS__)
#define KJIT_ARGS_52(x, ...) KJIT_ARG_(x), KJIT_ARGS_51(__VA_ARGS__)
#define KJIT_ARGS_53(x, ...) KJIT_ARG_(x), KJIT_ARGS_52(__VA_ARGS__)
#define KJIT_ARGS_54(x, ...) KJIT_ARG_(x), KJIT_ARGS_53(__VA_ARGS__)
#define KJIT_ARGS_55(x, ...) KJIT_ARG_(x), KJIT_ARGS_54(__VA_ARGS__)
#define KJIT_ARGS_56(x, ...) KJIT_ARG_(x), KJIT_ARGS_55(__VA_ARGS__)
#define KJIT_ARGS_57(x, ...) KJIT_ARG_(x), KJIT_ARGS_56(__VA_ARGS__)
#define KJIT_ARGS_58(x, ...) KJIT_ARG_(x), KJIT_ARGS_57(__VA_ARGS__)
#define KJIT_ARGS_59(x, ...) KJIT_ARG_(x), KJIT_ARGS_58(__VA_ARGS__)
#define KJIT_ARGS_60(x, ...) KJIT_ARG_(x), KJIT_ARGS_59(__VA_ARGS__)
#define KJIT_ARGS_61(x, ...) KJIT_ARG_(x), KJIT_ARGS_60(__VA_ARGS__)
#define KJIT_ARGS_62(x, ...) KJIT_ARG_(x), KJIT_ARGS_61(__VA_ARGS__)
#define KJIT_ARGS_63(x, ...) KJIT_ARG_(x), KJIT_ARGS_62(__VA_ARGS__)
#define KJIT_ARGS_64(x, ...) KJIT_ARG_(x), KJIT_ARGS_63(__VA_ARGS__)

#endif

#endif
