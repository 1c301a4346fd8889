// The formats with a sign, an exponent and a fraction. `Number` is the format's among the builtins, and `Largest` the
// bits of its largest finite value.
#pragma once
#include "common.h"

template <int __Number, int __ExponentBits, int __FractionBits, unsigned __Largest> struct __kjit_small_number {
    static constexpr int __width = 1 + __ExponentBits + __FractionBits;
    static constexpr int __stride = __width == 4 ? 4 : 8;
    static constexpr int __bias = (1 << (__ExponentBits - 1)) - 1;
    static constexpr unsigned __sign = 1 << (__width - 1);
    static constexpr bool __is_fp8 = __width == 8;
    static constexpr bool __has_infinity = __ExponentBits == 5;
    static constexpr bool __has_instructions = __is_fp8 ? __CONVERTS_FP8 : __CONVERTS_MICROSCALING;

    __FUNCTION unsigned __gated(unsigned __bits) {
        if constexpr (__is_fp8) return __kjit_fp8(__bits);
        else return __kjit_microscaling(__bits);
    }

    __FUNCTION unsigned __narrow_one(float __value, bool __saturates, bool __is_nearest) {
        constexpr int __least_normal = 128 - __bias; // as a float's exponent field
        unsigned __bits = __float_as_uint(__value);
        unsigned __size = __bits & 0x7fffffff;
        int __field = (min)((int)(__size >> 23), __least_normal);
        // A normal number gets the format's bias. A subnormal one is left with a leading 1, and is shifted further.
        unsigned __rebiased = __size - ((unsigned)(__field - 1) << 23);
        int __shift = (min)(23 - __FractionBits + __least_normal - __field, 25);
        unsigned __increment = __is_nearest ? (1u << (__shift - 1)) - 1 + (__rebiased >> __shift & 1) : 0;
        // What follows the largest value is infinity, or else NaN.
        unsigned __rounded = (min)((__rebiased + __increment) >> __shift, __Largest + !__saturates);
        return __size > 0x7f800000 ? __sign - 1 : (__bits >> 31) * __sign | __rounded;
    }

    // From a double, an 8-bit NaN keeps its sign, and e5m2 the second bit of its fraction.
    __FUNCTION unsigned __keep_nan(double __value, unsigned __narrowed) {
        unsigned __high = __double2hiint(__value);
        unsigned __nan = (__high >> 31) * __sign | 0x7e | (__has_infinity ? __high >> 18 & 1 : 1);
        return __value != __value ? __nan : __narrowed;
    }

    template <class __T>
    __FUNCTION unsigned __narrow(__T __low, __T __high, bool __saturates = true, bool __is_nearest = true) {
        unsigned __pair = __narrow_floats(__low, __high, __saturates, __is_nearest);
        if constexpr (__is_fp8 && __is_same(__T, double))
            __pair = __keep_nan(__low, __pair & 0xff) | __keep_nan(__high, __pair >> 8) << 8;
        return __gated(__pair);
    }

    template <class __T>
    __FUNCTION unsigned __narrow_floats(__T __low, __T __high, bool __saturates, bool __is_nearest) {
        if constexpr (__has_instructions) {
            if (__saturates && __is_nearest) {
                if constexpr (__is_fp8 && __is_same(__T, __half))
                    return __kjit_small_narrow<__Number>(__low.__x | (unsigned)__high.__x << 16);
                else return __kjit_small_narrow<__Number>(__kjit_as_float(__low), __kjit_as_float(__high));
            }
        }
        return __narrow_one(__kjit_as_float(__low), __saturates, __is_nearest) |
               __narrow_one(__kjit_as_float(__high), __saturates, __is_nearest) << __stride;
    }

    // The bits of a half, which holds every value.
    __FUNCTION unsigned __widen_one(unsigned __bits) {
        unsigned __size = __bits & (__sign - 1);
        // A subnormal number's leading bit moves up to be the half's hidden one. e5m2's stay subnormal.
        int __leading = __has_infinity ? __FractionBits : (min)(31 - __clz(__size | 1), __FractionBits);
        unsigned __wide = (__size << (10 - __leading)) + ((15 - __bias - __FractionBits + __leading) << 10);
        unsigned __with_sign = (__bits & __sign) << (16 - __width) | (__size ? __wide : 0);
        return __size > __Largest + __has_infinity ? 0x7fff : __with_sign;
    }

    __FUNCTION __half2 __to_halves(unsigned __pair) {
        unsigned __wide;
        if constexpr (!__has_instructions) __wide = __widen_one(__pair) | __widen_one(__pair >> __stride) << 16;
        else if constexpr (__width == 6) __wide = __kjit_small_widen<__Number>(__pair & 0x3f3f);
        else __wide = __kjit_small_widen<__Number>(__pair);
        __wide = __gated(__wide);
        return __half2(__ushort_as_half(__wide), __ushort_as_half(__wide >> 16));
    }

    __FUNCTION float2 __to_floats(unsigned __pair) { return __half22float2(__to_halves(__pair)); }
    __FUNCTION __nv_bfloat162 __to_bfloats(unsigned __pair) { return __float22bfloat162_rn(__to_floats(__pair)); }
    __FUNCTION double __to_double(unsigned __bits) { return __to_floats(__bits).x; }
    __FUNCTION bool __to_bool(unsigned __bits) { return __gated(__bits) & (__sign - 1); }
    // An integer that a float cannot hold is out of range anyway.
    template <class __T> __FUNCTION unsigned __from_integer(__T __value) { return __narrow((float)__value, 0.0f); }
};
