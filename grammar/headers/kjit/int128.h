// What the front end makes of __int128 and its operators. This file is not preprocessed.
struct __attribute__((aligned(16))) __kjit_int128 { unsigned long long low, high; };
typedef __kjit_int128 __kjit_wide;

inline __kjit_wide __kjit_int128_from_word(unsigned long long a, bool is_signed) {
    return {a, is_signed && (long long)a < 0 ? ~0ull : 0};
}
inline bool __kjit_int128_to_bool(__kjit_wide a) { return a.low | a.high; }
inline __kjit_wide __kjit_int128_complement(__kjit_wide a) { return {~a.low, ~a.high}; }
inline __kjit_wide __kjit_int128_and(__kjit_wide a, __kjit_wide b) { return {a.low & b.low, a.high & b.high}; }
inline __kjit_wide __kjit_int128_or(__kjit_wide a, __kjit_wide b) { return {a.low | b.low, a.high | b.high}; }
inline __kjit_wide __kjit_int128_xor(__kjit_wide a, __kjit_wide b) { return {a.low ^ b.low, a.high ^ b.high}; }

inline __kjit_wide __kjit_int128_add(__kjit_wide a, __kjit_wide b) {
    return {a.low + b.low, a.high + b.high + (a.low + b.low < a.low)};
}
inline __kjit_wide __kjit_int128_subtract(__kjit_wide a, __kjit_wide b) {
    return {a.low - b.low, a.high - b.high - (a.low < b.low)};
}
inline __kjit_wide __kjit_int128_negate(__kjit_wide a) { return __kjit_int128_subtract({}, a); }
inline __kjit_wide __kjit_int128_multiply(__kjit_wide a, __kjit_wide b) {
    return {a.low * b.low, __umul64hi(a.low, b.low) + a.low * b.high + a.high * b.low};
}

inline bool __kjit_int128_equal(__kjit_wide a, __kjit_wide b) { return a.low == b.low && a.high == b.high; }
inline bool __kjit_int128_less(__kjit_wide a, __kjit_wide b, bool is_signed) {
    if (a.high == b.high) return a.low < b.low;
    return is_signed ? (long long)a.high < (long long)b.high : a.high < b.high;
}
inline bool __kjit_int128_greater(__kjit_wide a, __kjit_wide b, bool is_signed) {
    return __kjit_int128_less(b, a, is_signed);
}
inline bool __kjit_int128_is_negative(__kjit_wide a, bool is_signed) { return is_signed && (long long)a.high < 0; }

inline __kjit_wide __kjit_int128_shift_left(__kjit_wide a, unsigned n) {
    if (n >= 64) return {0, n < 128 ? a.low << (n - 64) : 0};
    return {a.low << n, a.high << n | a.low >> 1 >> (63 - n)};
}
inline __kjit_wide __kjit_int128_shift_right(__kjit_wide a, unsigned n, bool is_signed) {
    unsigned long long sign = __kjit_int128_is_negative(a, is_signed) ? ~0ull : 0;
    if (n >= 128) return {sign, sign};
    if (n >= 64) a = {a.high, sign};
    n %= 64;
    return {a.low >> n | a.high << 1 << (63 - n), a.high >> n | sign << 1 << (63 - n)};
}

inline __kjit_wide __kjit_int128_magnitude(__kjit_wide a, bool is_signed) {
    return __kjit_int128_is_negative(a, is_signed) ? __kjit_int128_negate(a) : a;
}
inline int __kjit_int128_leading_zeros(__kjit_wide a) { return a.high ? __clzll(a.high) : 64 + __clzll(a.low); }

// Long division of magnitudes. It leaves the remainder in `a`.
inline __kjit_wide __kjit_int128_long_division(__kjit_wide &a, __kjit_wide b) {
    __kjit_wide quotient = {};
    if (!a.high && !b.high) {
        quotient.low = a.low / b.low;
        a.low %= b.low;
        return quotient;
    }
    for (int n = __kjit_int128_leading_zeros(b) - __kjit_int128_leading_zeros(a); n >= 0; n--) {
        __kjit_wide part = __kjit_int128_shift_left(b, n);
        quotient = __kjit_int128_shift_left(quotient, 1);
        if (__kjit_int128_less(a, part, false)) continue;
        a = __kjit_int128_subtract(a, part);
        quotient.low |= 1;
    }
    return quotient;
}
inline __kjit_wide __kjit_int128_divide(__kjit_wide a, __kjit_wide b, bool is_signed) {
    __kjit_wide rest = __kjit_int128_magnitude(a, is_signed);
    __kjit_wide quotient = __kjit_int128_long_division(rest, __kjit_int128_magnitude(b, is_signed));
    return __kjit_int128_is_negative(__kjit_int128_xor(a, b), is_signed) ? __kjit_int128_negate(quotient) : quotient;
}
inline __kjit_wide __kjit_int128_remainder(__kjit_wide a, __kjit_wide b, bool is_signed) {
    __kjit_wide rest = __kjit_int128_magnitude(a, is_signed);
    __kjit_int128_long_division(rest, __kjit_int128_magnitude(b, is_signed));
    return __kjit_int128_is_negative(a, is_signed) ? __kjit_int128_negate(rest) : rest;
}

// The top 64 bits are converted, with the lowest set if any that are cut off is, so that it is rounded only once.
template <class T> inline T __kjit_int128_to_real(__kjit_wide a, bool is_signed) {
    __kjit_wide size = __kjit_int128_magnitude(a, is_signed);
    int cut = size.high ? 64 - __clzll(size.high) : 0;
    __kjit_wide top = __kjit_int128_shift_right(size, cut, false);
    top.low |= !__kjit_int128_equal(__kjit_int128_shift_left(top, cut), size);
    T real = (T)top.low * (T)(1ull << cut / 2) * (T)(1ull << (cut - cut / 2));
    return __kjit_int128_is_negative(a, is_signed) ? -real : real;
}
inline float __kjit_int128_to_float(__kjit_wide a, bool is_signed) { return __kjit_int128_to_real<float>(a, is_signed); }
inline double __kjit_int128_to_double(__kjit_wide a, bool is_signed) { return __kjit_int128_to_real<double>(a, is_signed); }

inline __kjit_wide __kjit_int128_from_double(double a) {
    double size = a < 0 ? -a : a;
    unsigned long long high = (unsigned long long)(size * 0x1p-64);
    __kjit_wide whole = {(unsigned long long)(size - (double)high * 0x1p64), high};
    return a < 0 ? __kjit_int128_negate(whole) : whole;
}
