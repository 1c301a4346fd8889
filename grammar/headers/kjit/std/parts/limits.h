enum float_round_style {
    round_indeterminate = -1,
    round_toward_zero,
    round_to_nearest,
    round_toward_infinity,
    round_toward_neg_infinity
};
enum float_denorm_style { denorm_indeterminate = -1, denorm_absent, denorm_present };

// What a type that is no number has. The others hide some of it.
template <class __T> struct __no_limits {
    static constexpr bool is_specialized = false, is_signed = false, is_integer = false, is_exact = false,
                          has_infinity = false, has_quiet_NaN = false, has_signaling_NaN = false,
                          has_denorm_loss = false, is_iec559 = false, is_bounded = false, is_modulo = false,
                          traps = false, tinyness_before = false;
    static constexpr int digits = 0, digits10 = 0, max_digits10 = 0, radix = 0, min_exponent = 0, min_exponent10 = 0,
                         max_exponent = 0, max_exponent10 = 0;
    static constexpr float_denorm_style has_denorm = denorm_absent;
    static constexpr float_round_style round_style = round_toward_zero;
#define __LIMIT(name, ...) static constexpr __T name() noexcept { return __VA_ARGS__; }
    __LIMIT(min, __T()) __LIMIT(max, __T()) __LIMIT(lowest, __T()) __LIMIT(epsilon, __T()) __LIMIT(round_error, __T())
    __LIMIT(infinity, __T()) __LIMIT(quiet_NaN, __T()) __LIMIT(signaling_NaN, __T()) __LIMIT(denorm_min, __T())
};

template <class __T> struct __integer_limits : __no_limits<__T> {
    static constexpr bool is_specialized = true, is_signed = __is_signed(__T), is_integer = true, is_exact = true,
                          is_bounded = true, is_modulo = !__is_signed(__T) && !__is_same(__T, bool);
#ifndef __LIBCUDACXX
    static constexpr bool traps = true;
#endif
    static constexpr int digits = __is_same(__T, bool) ? 1 : 8 * sizeof(__T) - __is_signed(__T);
    static constexpr int digits10 = digits * 3 / 10, radix = 2;
    static constexpr __T __most = ((__T(1) << (digits - 1)) - 1) * 2 + 1, __least = __is_signed(__T) ? -__most - 1 : 0;
    __LIMIT(min, __least) __LIMIT(max, __most) __LIMIT(lowest, __least)
};

// A binary format, from the widths of its fields. `__Make` turns bits into a value.
template <class __T, int __Exponent, int __Fraction, class __Make> struct __real_limits : __no_limits<__T> {
    static constexpr bool is_specialized = true, is_signed = true, has_infinity = true, has_quiet_NaN = true,
                          has_signaling_NaN = true, is_iec559 = true, is_bounded = true;
    static constexpr int radix = 2, digits = __Fraction + 1, max_exponent = 1 << (__Exponent - 1);
    static constexpr int min_exponent = 3 - max_exponent;
    static constexpr int digits10 = __Fraction * 30103 / 100000, max_digits10 = 2 + digits * 30103 / 100000;
    static constexpr int max_exponent10 = max_exponent * 30103 / 100000;
    static constexpr int min_exponent10 = (min_exponent - 1) * 30103 / 100000;
    static constexpr float_denorm_style has_denorm = denorm_present;
    static constexpr float_round_style round_style = round_to_nearest;

    static constexpr unsigned long __unit = 1ul << __Fraction, __infinite = __unit * (2 * max_exponent - 1);
#define __BITS_LIMIT(name, bits) \
    static constexpr __T name() noexcept { \
        constexpr __T __value = __Make::__from(bits); \
        return __value; \
    }
    __BITS_LIMIT(min, __unit)
    __BITS_LIMIT(max, __infinite - 1)
    __BITS_LIMIT(lowest, (__unit << __Exponent) + __infinite - 1)
    __BITS_LIMIT(epsilon, __unit * (max_exponent - 1 - __Fraction))
    __BITS_LIMIT(round_error, __unit * (max_exponent - 2))
    __BITS_LIMIT(infinity, __infinite)
    __BITS_LIMIT(quiet_NaN, __infinite + __Make::__quiet)
    __BITS_LIMIT(denorm_min, 1)
#undef __BITS_LIMIT
    // As a literal it would be quiet.
    __LIMIT(signaling_NaN, __Make::__from(__infinite + __unit / 4))
#undef __LIMIT
};
template <class __T, class __Bits, int __Fraction> struct __native_format {
    static constexpr unsigned long __quiet = 1ul << (__Fraction - 1);
    static constexpr __T __from(__Bits __bits) { return __builtin_bit_cast(__T, __bits); }
};

template <class __T, class = void>
struct __limits : __either<__is_integral(__T), __integer_limits<__T>, __no_limits<__T>>::type {};
template <> struct __limits<float> : __real_limits<float, 8, 23, __native_format<float, unsigned, 23>> {};
template <> struct __limits<double> : __real_limits<double, 11, 52, __native_format<double, unsigned long, 52>> {};
template <class __T> struct __limits<__T, typename __kjit_if<__is_same(__T, long double), void>::type> {
    static_assert(!sizeof(__T), "long double has other limits on the host than in a kernel; use double's");
};

template <class __T> struct numeric_limits : __limits<__T> {};
template <class __T> struct numeric_limits<const __T> : numeric_limits<__T> {};
template <class __T> struct numeric_limits<volatile __T> : numeric_limits<__T> {};
template <class __T> struct numeric_limits<const volatile __T> : numeric_limits<__T> {};
