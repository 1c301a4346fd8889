#define __BINARY_FUNCTOR(name, result, symbol) \
    template <class __T = void> struct name { \
        constexpr result operator()(const __T &__x, const __T &__y) const { return __x symbol __y; } \
    }; \
    template <> struct name<void> { \
        template <class __T, class __U> \
        constexpr auto operator()(__T &&__x, __U &&__y) const -> decltype(static_cast<__T &&>(__x) symbol static_cast<__U &&>(__y)) { \
            return static_cast<__T &&>(__x) symbol static_cast<__U &&>(__y); \
        } \
    };
#define __UNARY_FUNCTOR(name, result, symbol) \
    template <class __T = void> struct name { \
        constexpr result operator()(const __T &__x) const { return symbol __x; } \
    }; \
    template <> struct name<void> { \
        template <class __T> constexpr auto operator()(__T &&__x) const -> decltype(symbol static_cast<__T &&>(__x)) { \
            return symbol static_cast<__T &&>(__x); \
        } \
    };
__BINARY_FUNCTOR(plus, __T, +) __BINARY_FUNCTOR(minus, __T, -) __BINARY_FUNCTOR(multiplies, __T, *)
__BINARY_FUNCTOR(divides, __T, /) __BINARY_FUNCTOR(modulus, __T, %)
__BINARY_FUNCTOR(bit_and, __T, &) __BINARY_FUNCTOR(bit_or, __T, |) __BINARY_FUNCTOR(bit_xor, __T, ^)
__BINARY_FUNCTOR(equal_to, bool, ==) __BINARY_FUNCTOR(not_equal_to, bool, !=)
__BINARY_FUNCTOR(less, bool, <) __BINARY_FUNCTOR(less_equal, bool, <=)
__BINARY_FUNCTOR(greater, bool, >) __BINARY_FUNCTOR(greater_equal, bool, >=)
__BINARY_FUNCTOR(logical_and, bool, &&) __BINARY_FUNCTOR(logical_or, bool, ||)
__UNARY_FUNCTOR(negate, __T, -) __UNARY_FUNCTOR(bit_not, __T, ~) __UNARY_FUNCTOR(logical_not, bool, !)
#undef __UNARY_FUNCTOR
#undef __BINARY_FUNCTOR

#if defined(__LIBCUDACXX) || __cplusplus >= 202002L
struct identity {
    template <class __T> constexpr __T &&operator()(__T &&__x) const noexcept { return static_cast<__T &&>(__x); }
};
#endif
