#pragma once
// The float nearest zero, with an odd last bit if that lost anything. Narrowing it gives what one rounding would.
template <class __T> static __forceinline__ float __kjit_odd_float(__T __value) {
    float __near;
    if constexpr (sizeof(__T) <= 2 || __is_same(__T, float)) return __value;
    else if constexpr (__is_floating_point(__T)) __near = __double2float_rz(__value);
    else if constexpr (__is_signed(__T)) __near = __ll2float_rz(__value);
    else __near = __ull2float_rz(__value);
    return __uint_as_float(__float_as_uint(__near) | ((__T)__near != __value));
}
