// Part of ../narrow.h: conversions with a stated rounding.
#define __CONVERSION(name, __T, mode, result) \
    __FUNCTION __T __NAMED(__, 2##name##_##mode)(__ONE __a) { return result; } \
    __FUNCTION __ONE __NAMED(__##name##2, _##mode)(__T __a) { \
        return __NAMED(__float2, _##mode)(__kjit_odd_float(__a)); \
    }
#define __SATURATING(name, __T, mode) \
    __CONVERSION(name, __T, mode, __kjit_saturate<__T>(__float2int_##mode(__WIDE(__a))))
#define __AS_FLOAT_DOES(name, __T, mode) __CONVERSION(name, __T, mode, __float2##name##_##mode(__WIDE(__a)))
#define __CONVERSIONS(mode, way) \
    __FUNCTION __ONE __NAMED(__float2, _##mode)(float __a) { \
        return __FROM_BITS(__kjit_narrow<4 * __FORMAT + way>(__a)); \
    } \
    __SATURATING(short, short, mode) \
    __SATURATING(ushort, unsigned short, mode) \
    __AS_FLOAT_DOES(int, int, mode) \
    __AS_FLOAT_DOES(uint, unsigned, mode) \
    __AS_FLOAT_DOES(ll, long long, mode) \
    __AS_FLOAT_DOES(ull, unsigned long long, mode)
// For the prelude to declare: __float2int_rn __float2int_rz __float2int_ru __float2int_rd __float2uint_rn __float2uint_rz
// __float2uint_ru __float2uint_rd __float2ll_rn __float2ll_rz __float2ll_ru __float2ll_rd __float2ull_rn __float2ull_rz
// __float2ull_ru __float2ull_rd
__CONVERSIONS(rn, 0)
__CONVERSIONS(rz, 1)
__CONVERSIONS(ru, 2)
__CONVERSIONS(rd, 3)

__FUNCTION __ONE __NAMED(__double2, )(double __a) { return __NEAREST(__kjit_odd_float(__a)); }
__FUNCTION signed char __NAMED(__, 2char_rz)(__ONE __a) { return __kjit_to_integer<signed char>(__WIDE(__a)); }
__FUNCTION unsigned char __NAMED(__, 2uchar_rz)(__ONE __a) { return __kjit_to_integer<unsigned char>(__WIDE(__a)); }
