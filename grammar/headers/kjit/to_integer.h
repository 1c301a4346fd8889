#pragma once
// The nearest value that an 8- or 16-bit type has.
template <class __T> static __forceinline__ __T __kjit_saturate(int __value) {
    constexpr int __most = (1 << (8 * sizeof(__T) - __is_signed(__T))) - 1;
    constexpr int __least = __is_signed(__T) ? -__most - 1 : 0;
    return __value < __least ? __least : __value > __most ? __most : __value;
}

// Rounds toward zero and saturates, where a cast would be undefined.
template <class __T> static __forceinline__ __T __kjit_to_integer(float __value) {
    if constexpr (sizeof(__T) < 4) return __kjit_saturate<__T>(__float2int_rz(__value));
    else if constexpr (sizeof(__T) == 4 && __is_signed(__T)) return __float2int_rz(__value);
    else if constexpr (sizeof(__T) == 4) return __float2uint_rz(__value);
    else if constexpr (__is_signed(__T)) return __float2ll_rz(__value);
    else return __float2ull_rz(__value);
}
