// e8m0, the power of two that scales a block of small numbers. It has no sign and no zero, and 0xff is NaN.
#pragma once
#include "common.h"

struct __kjit_e8m0 {
    static constexpr int __number = 5; // among the builtins
    static constexpr int __stride = 8;
    static constexpr unsigned __least = 0x00400000; // 2^-127, as a float's bits

    template <class __T> __FUNCTION float __as_float(__T __value) {
        // Fast maths would flush these to zero, though they round up to 2^-126.
        if constexpr (__is_same(__T, double))
            if (fabs(__value) > 0x1p-127 && fabs(__value) < 0x1p-126) return __uint_as_float(__least + 1);
        return __kjit_as_float(__value);
    }

    __FUNCTION unsigned __narrow_one(float __value, bool __saturates, bool __is_up) {
        unsigned __size = __float_as_uint(__value) & 0x7fffffff;
        unsigned __increment = __is_up && __size > __least ? 0x7fffff : 0;
        return __size > 0x7f800000 ? 0xff : (min)((__size + __increment) >> 23, 0xffu - __saturates);
    }

    __FUNCTION unsigned __narrow_floats(float __low, float __high, bool __saturates, bool __is_up) {
#if __CONVERTS_MICROSCALING
        if (__is_up && __saturates) return __kjit_small_narrow<__number + 3>(__low, __high);
        if (__is_up) return __kjit_small_narrow<__number + 2>(__low, __high);
        if (__saturates) return __kjit_small_narrow<__number + 1>(__low, __high);
        return __kjit_small_narrow<__number>(__low, __high);
#else
        return __narrow_one(__low, __saturates, __is_up) | __narrow_one(__high, __saturates, __is_up) << __stride;
#endif
    }

    template <class __T>
    __FUNCTION unsigned __narrow(__T __low, __T __high, bool __saturates = true, bool __is_up = true) {
        return __kjit_microscaling(__narrow_floats(__as_float(__low), __as_float(__high), __saturates, __is_up));
    }

    // The bits of a bfloat16, which holds every value.
    __FUNCTION unsigned __widen_one(unsigned char __bits) {
        return __bits == 0xff ? 0x7fff : __bits == 0 ? __least >> 16 : __bits << 7;
    }

    __FUNCTION __nv_bfloat162 __to_bfloats(unsigned __pair) {
#if __CONVERTS_MICROSCALING
        unsigned __wide = __kjit_small_widen<__number>(__pair);
#else
        unsigned __wide = __widen_one(__pair) | __widen_one(__pair >> __stride) << 16;
#endif
        __wide = __kjit_microscaling(__wide);
        return __nv_bfloat162(__ushort_as_bfloat16(__wide), __ushort_as_bfloat16(__wide >> 16));
    }

    __FUNCTION float2 __to_floats(unsigned __pair) { return __bfloat1622float2(__to_bfloats(__pair)); }
    __FUNCTION __half2 __to_halves(unsigned __pair) { return __float22half2_rn(__to_floats(__pair)); }
    // The least value is subnormal as a float, so fast maths would flush it.
    __FUNCTION double __to_double(unsigned __bits) { return __bits ? __to_floats(__bits).x : 0x1p-127; }
    __FUNCTION bool __to_bool(unsigned) { return __kjit_microscaling(1); }
    template <class __T> __FUNCTION unsigned __from_integer(__T __value) {
        return __narrow(__kjit_odd_float(__value), 0.0f);
    }
};
